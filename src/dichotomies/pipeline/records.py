"""A job, and its record of what made its outputs. A result stands only while its record holds.

Records go by content, never by date or by the project's place, and lie beside the results.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from hashlib import file_digest, sha256
from importlib import metadata
from pathlib import Path
from typing import Any

from dichotomies.pipeline import loaded_code

RECORDS, BENCHMARKS = "records", "benchmarks"
RECORD_VERSION = 3
LIBRARIES = ("numba", "numpy", "pandas", "scikit-learn", "scipy")

Record = dict[str, Any]
Hasher = Callable[[str], str | None]
_version = cache(metadata.version)


@dataclass(frozen=True)
class Job:
    log: str  # logs/RUN/RULE/NAME.log
    function: str  # an import path
    arguments: dict[str, Any]
    outputs: Sequence[str]
    inputs: Sequence[str] = ()  # other jobs' outputs
    watched: Sequence[str] = ()  # further files that it opens, wherever they lie
    downloads: Sequence[str] = ()  # like those, but pinned, so they may be deleted
    may_write: Sequence[str] = ()  # files that not every such job makes
    # Folders of the package whose work it checks against a fingerprint, so that an edit there
    # need not repeat it.
    pinned: Sequence[str] = ()
    libraries: Sequence[str] = LIBRARIES  # whose versions stand for their code
    is_alone: bool = False  # no other job may run beside it

    @property
    def name(self) -> str:
        return self.log.split("/", 2)[2].removesuffix(".log")


def _in_results(log: str, folder: str, suffix: str) -> Path:
    """logs/RUN/JOB.log has results/RUN/FOLDER/JOB with the suffix."""
    _, run, job = log.split("/", 2)
    return Path("results", run, folder, job).with_suffix(suffix)


def record_path(log: str) -> Path:
    return _in_results(log, RECORDS, ".json")


def benchmark_path(log: str) -> Path:
    return _in_results(log, BENCHMARKS, ".tsv")


def last_inputs(log: str) -> set[str]:
    try:
        return {*json.loads(record_path(log).read_bytes())["inputs"]}
    except (OSError, ValueError, LookupError, TypeError):  # lost or damaged
        return set()


def content_hash(path: str | Path) -> str | None:
    path = Path(path)
    if path.is_dir():
        shown = sorted(file for file in path.rglob("[!.]*") if file.is_file())
        return _digest([(f.relative_to(path).as_posix(), content_hash(f)) for f in shown])
    if not path.exists():
        return None
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()[:16]


def _digest(value: Any) -> str:
    return sha256(json.dumps(value, default=repr).encode()).hexdigest()[:16]


def _placeless(value: Any, watched: Sequence[str]) -> Any:
    """A watched file counts by its name and content, and not by its folder."""
    if isinstance(value, dict):
        return {key: _placeless(item, watched) for key, item in value.items()}
    return Path(value).name if isinstance(value, str) and value in watched else value


def opening(job: Job, hashed: Hasher = content_hash) -> Record:
    """The part of a record that is known before the job's work."""
    return {
        "format_version": RECORD_VERSION,
        "settings": _digest([job.function, _placeless(job.arguments, job.watched), job.is_alone]),
        "inputs": {file: hashed(file) for file in job.inputs},
        "watched": [[Path(file).name, hashed(file)] for file in job.watched],
        "downloads": {file: hashed(file) for file in job.downloads},
        "libraries": {name: _version(name) for name in job.libraries},
    }


def written(job: Job, hashed: Hasher = content_hash) -> Record:
    return {"outputs": {file: hashed(file) for file in [*job.outputs, *job.may_write]}}


def matches(job: Job, hashed: Hasher = content_hash) -> bool:
    """Whether the job would make just what is there, from its inputs as they are now."""
    try:
        record = json.loads(record_path(job.log).read_bytes())
        now = opening(job, hashed) | written(job, hashed)
        for file, found in now["downloads"].items():
            now["downloads"][file] = found or record["downloads"][file]
        if record | now != record:
            return False
        return loaded_code.is_unchanged(record["modules"], record["used"])
    except (OSError, ValueError, LookupError, TypeError, AttributeError):  # lost or damaged
        return False
