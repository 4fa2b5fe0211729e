"""The only way into results/reference, from which docs/replication is then drawn."""

import gzip
import json
import shutil
from pathlib import Path
from typing import Any

from dichotomies.errors import InputError
from dichotomies.files import FORMAT_VERSION, replacing, write_text
from dichotomies.pipeline.origin import origin
from dichotomies.pipeline.provenance import (
    PROVENANCE,
    checksums,
    dataset_hashes,
    time_per_rule,
)
from dichotomies.pipeline.records import BENCHMARKS
from dichotomies.pipeline.redrawing import draw_stored
from dichotomies.pipeline.report_settings import DOCS, REFERENCE, without_paths
from dichotomies.pipeline.stored_run import open_matching_run, open_run
from dichotomies.report.outputs import SECTION
from dichotomies.studies.registry import STUDIES
from dichotomies.studies.study import PROJECT

MOST_BYTES = 10_000_000  # in each of the two folders
_COMPRESS_ABOVE = 200_000
Facts = dict[str, Any]


def publish(
    folder: Path,
    config: Facts,
    parts: list[str],
    measuring: list[str],
    root: Path = Path(),
    jobs: int = 1,
    made: Facts | None = None,
) -> None:
    """Replace the `parts` of the reference, with the run's, and the times of the jobs `measuring`.

    A whole study has its own record of its origin. A single table's is `made`, by default the
    present code and machine. Both folders under `root` change only once their successors are
    known to be good.
    """
    base = root / REFERENCE if (root / REFERENCE).exists() else PROJECT / REFERENCE
    facts = open_run(base)
    if (base / BENCHMARKS).exists():
        raise InputError(f"{base} holds an ordinary run, not a reference. Move it elsewhere.")
    with replacing(root / DOCS) as docs, replacing(root / REFERENCE) as reference:
        shutil.copytree(base, reference, dirs_exist_ok=True)
        if parts:
            for part in parts:
                _take(part, folder, without_paths(config), reference, facts, made or origin())
            studies = [STUDIES[part.partition("/")[0]] for part in parts]
            steps = tuple(f"{step.name}/" for study in studies for step in study.steps)
            timed = time_per_rule(folder, [job for job in measuring if job.startswith(steps)])
            _record(reference, facts | origin(), timed)
        open_matching_run(reference)
        draw_stored(reference, docs, config["style"], jobs)
        (docs / "report.md").rename(docs / "README.md")
        for file in [docs / "report.html", *docs.glob(f"*/{SECTION}"), *docs.glob("*/.*")]:
            file.unlink()
        for name, staged in ((DOCS, docs), (REFERENCE, reference)):
            size = sum(file.stat().st_size for file in staged.rglob("*") if file.is_file())
            if size > MOST_BYTES:
                raise InputError(f"{name} would hold {size:,} bytes; the limit is {MOST_BYTES:,}.")


def _take(
    part: str, folder: Path, config: Facts, reference: Path, facts: Facts, made: Facts
) -> None:
    """Copy a study or one of its tables, and note in `facts` what measured it."""
    name, _, table = part.partition("/")
    study = STUDIES[name]
    settings = {"settings": config.get(study.target, {})}
    if not table:
        shutil.rmtree(reference / name, ignore_errors=True)
        facts["studies"][name] = json.loads((folder / name / "origin.json").read_bytes()) | settings
    elif name in facts["studies"]:
        facts["studies"][name].setdefault("tables", {})[table] = made | settings
    else:
        raise InputError(f"The reference has no study {name} yet. Publish all of it first.")
    facts["config"] |= {key: config[key] for key in config.keys() & {study.target}}
    for kind in ("learners", "heuristics", "methods"):
        facts["config"][kind] = facts["config"].get(kind, {}) | config[kind]
    write_text(reference / name / "origin.json", json.dumps(facts["studies"][name], indent=2))
    for stem in [table] if table else study.inputs:
        content = (folder / name / f"{stem}.csv").read_bytes()
        plain, compressed = (reference / name / f"{stem}{end}" for end in (".csv", ".csv.gz"))
        plain.unlink(missing_ok=True)
        compressed.unlink(missing_ok=True)
        if len(content) > _COMPRESS_ABOVE:
            compressed.write_bytes(gzip.compress(content, mtime=0))
        else:
            plain.write_bytes(content)


def _record(reference: Path, facts: Facts, timed: Facts) -> None:
    rules = sorted((facts["rules"] | timed).items(), key=lambda rule: -rule[1]["seconds"])
    facts |= {
        "format_version": FORMAT_VERSION,
        "checksums": checksums(reference, facts["studies"]),
        "datasets": dataset_hashes(reference, facts["studies"]),
        "cpu_seconds": round(sum(time["cpu_seconds"] for _, time in rules), 1),
        "rules": dict(rules),
    }
    write_text(reference / PROVENANCE, json.dumps(facts, indent=2) + "\n")
