"""Opening the folder of a finished run, which may be old, newer than this version, or damaged."""

import json
from pathlib import Path
from typing import Any

import jsonschema

from dichotomies.errors import InputError
from dichotomies.files import FORMAT_VERSION
from dichotomies.pipeline import unsigned_tables
from dichotomies.pipeline.provenance import PROVENANCE, checksums
from dichotomies.studies.registry import STUDIES

_ORIGIN = {"type": "object", "required": ["commit", "modified", "date", "packages", "hardware"]}
_SCHEMA = {
    "required": ["studies", "config", "rules", "cpu_seconds"],
    "properties": {
        "studies": {"type": "object", "minProperties": 1, "additionalProperties": _ORIGIN},
        "config": {"type": "object", "required": ["run", "best_of_k", "mental_images"]},
        "rules": {"type": "object"},
        "checksums": {"type": "object"},
    },
}


def damaged(folder: Path, reason: str) -> InputError:
    return InputError(f"{folder} is damaged: {reason.rstrip('.')}. Nothing was written.")


def open_run(folder: Path) -> dict[str, Any]:
    """The facts of its provenance.json, once its tables are known to be those of that run."""
    facts = _facts(folder)
    try:
        if "checksums" in facts:
            _compare(facts["checksums"], checksums(folder, facts["studies"]))
        else:
            unsigned_tables.check(folder, facts)
    except (OSError, ValueError) as error:
        raise damaged(folder, str(error)) from None
    return facts


def _facts(folder: Path) -> dict[str, Any]:
    if not folder.is_dir():
        raise InputError(f"There is no folder {folder}.")
    if not (folder / PROVENANCE).is_file():
        raise InputError(
            f"{folder} has no {PROVENANCE}. Name the folder of a run that got as far as its "
            "report, such as results/papers."
        )
    try:
        facts = json.loads((folder / PROVENANCE).read_bytes())
    except (OSError, ValueError) as error:
        raise damaged(folder, f"{PROVENANCE} cannot be read ({error})") from None
    version = facts.get("format_version") if isinstance(facts, dict) else None
    if not isinstance(version, int) or version < 1:
        raise damaged(folder, f"{PROVENANCE} has no valid format_version")
    if version > FORMAT_VERSION:
        raise InputError(
            f"{folder} has format {version}, which is newer than this version's format "
            f"{FORMAT_VERSION}. Upgrade dichotomies to open it."
        )
    try:
        jsonschema.validate(facts, _SCHEMA)
    except jsonschema.ValidationError as error:
        raise damaged(folder, f"in {PROVENANCE}, {error.json_path}: {error.message:.200}") from None
    known = {f"{study.name}/{table}" for study in STUDIES.values() for table in study.inputs}
    if unknown := {*facts["studies"], *facts.get("checksums", ())} - {*STUDIES, *known}:
        raise InputError(
            f"{folder} holds {', '.join(sorted(unknown))}, which this version does not know. "
            "Upgrade dichotomies to open this newer folder."
        )
    return facts


def _compare(recorded: dict[str, str], found: dict[str, str]) -> None:
    for name in recorded | found:
        if name not in found:
            raise ValueError(f"{name}.csv is missing")
        if found[name] != recorded.get(name):
            raise ValueError(f"{name}.csv has changed since {PROVENANCE} was written")
