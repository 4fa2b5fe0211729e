"""Copying a full run's tables, figures, scores and report to the documentation."""

import gzip
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from dichotomies.errors import InputError
from dichotomies.report.outputs import ANALYSIS, SECTION
from dichotomies.studies.protocol import shortfalls
from dichotomies.studies.registry import STUDIES

MOST_BYTES = 10_000_000
_COMPRESS_ABOVE = 200_000


def publish(folder: Path, config: dict[str, Any], studies: list[str], target: Path) -> None:
    """The target is replaced as a whole, and only once its successor is known to be good."""
    reasons = []
    for study in ("best-of-k", "mental-images"):
        paper = study.replace("-", "_")
        found = shortfalls(config, paper) if study in studies else ["datasets is empty"]
        reasons += [f"{paper}.{reason}" for reason in found]
    if reasons:
        raise InputError(f"Only a full run goes to {target}, but {'; '.join(reasons)}.")
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=target.parent, prefix=".") as scratch:
        staged = Path(scratch, "new")
        for study in studies:
            _stage(study, folder / study, staged / study)
        shutil.copyfile(folder / "report.md", staged / "README.md")
        shutil.copyfile(folder / "provenance.json", staged / "provenance.json")
        size = sum(file.stat().st_size for file in staged.rglob("*") if file.is_file())
        if size > MOST_BYTES:
            raise InputError(f"{target} would hold {size:,} bytes; the limit is {MOST_BYTES:,}.")
        if target.exists():
            target.rename(Path(scratch, "old"))
        staged.rename(target)


def _stage(study: str, source: Path, target: Path) -> None:
    internal = shutil.ignore_patterns(".*", Path(SECTION).name)
    shutil.copytree(source / ANALYSIS, target / ANALYSIS, ignore=internal)
    for name in STUDIES[study].drawn():
        shutil.copyfile(source / name, target / name)
    for file in map(Path, STUDIES[study].stored(str(source))):
        content = file.read_bytes()
        if len(content) > _COMPRESS_ABOVE:
            (target / f"{file.name}.gz").write_bytes(gzip.compress(content, mtime=0))
        else:
            (target / file.name).write_bytes(content)
