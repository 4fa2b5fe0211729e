"""Where a report's files lie. Rule files import this, so it stays light."""

from collections.abc import Iterable
from pathlib import Path

from dichotomies.files import atomic

ANALYSIS = "analysis"  # a study's folder for all that the papers do not have
SECTION = f"{ANALYSIS}/section.json"
STUDY_PAGE = "README.md"
CURRENT_JOBS = "jobs.txt"


def description(name: str) -> str:
    """The file that describes a numbered table or figure for the pages."""
    return f".{name}.json"


def list_benchmarks(folder: str, logs: Iterable[str]) -> None:
    """Note which benchmarks belong to this config; the folder also keeps those of earlier ones."""
    names = [Path(*Path(log).parts[2:]).with_suffix(".tsv").as_posix() for log in logs]
    with atomic(Path(folder, CURRENT_JOBS)) as scratch:
        scratch.write_text("\n".join(sorted(names)), encoding="utf-8")
