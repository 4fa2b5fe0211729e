"""Each job's record of what made its outputs. A result stands only while its record holds.

Records go by content, never by date or place, and lie beside the results.
"""

import json
from collections.abc import Iterable, Mapping
from functools import cache
from hashlib import file_digest, sha256
from pathlib import Path
from typing import Any

from dichotomies.pipeline import loaded_code

RECORDS = "records"
RECORD_VERSION = 2
MARKERS = Path(".snakemake/dichotomies/stale")  # inputs that only make a job run
UNRECORDED_RULES = ("download",)  # its file is checked when it is prepared, and may be a user's

Record = dict[str, Any]


def record_path(log: str) -> Path:
    """logs/RUN/JOB.log has results/RUN/records/JOB.json."""
    _, run, *job = Path(log).parts
    return Path("results", run, RECORDS, *job).with_suffix(".json")


def content_hash(path: str | Path) -> str | None:
    path = Path(path)
    if path.is_dir():
        shown = sorted(file for file in path.rglob("[!.]*") if file.is_file())
        return _digest([(f.relative_to(path).as_posix(), content_hash(f)) for f in shown])
    if not path.exists():
        return None
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()[:16]


_hash_once = cache(content_hash)  # planning asks for a file once for each job that reads it


def _digest(value: Any) -> str:
    return sha256(json.dumps(value, default=str).encode()).hexdigest()[:16]


def opening(params: Mapping[str, Any], inputs: Iterable[str], script: Path) -> Record:
    """The part of a record that is known before the job's work."""
    return {
        "format_version": RECORD_VERSION,
        "settings": _digest(dict(params)),
        "inputs": [content_hash(file) for file in inputs],
        "script": [script.name, loaded_code.code_hash(script)],
    }


def holds(
    log: str, params: Mapping[str, Any], inputs: list[str], outputs: list[str], scripts: Path
) -> bool:
    """Whether the job would now make just what is there."""
    try:
        record = json.loads(record_path(log).read_bytes())
        now = opening(params, [], scripts / record["script"][0]) | {
            # An absent input is either a download or about to be made, which reruns this job.
            "inputs": [
                _hash_once(file) or then
                for file, then in zip(inputs, record["inputs"], strict=True)
            ],
            "outputs": {file: _hash_once(file) for file in [*outputs, *record["outputs"]]},
        }
        return record | now == record and loaded_code.is_unchanged(
            record["modules"], record["libraries"], record["used"]
        )
    except (OSError, ValueError, LookupError, TypeError, AttributeError):  # lost or damaged
        return False
