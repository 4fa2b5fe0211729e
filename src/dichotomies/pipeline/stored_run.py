"""Opening the folder of a finished run, which may be old, newer than this version, or damaged."""

import json
from collections.abc import Collection, Iterable
from importlib import metadata
from pathlib import Path
from typing import Any

import jsonschema
import pandas as pd

from dichotomies.errors import InputError
from dichotomies.files import FORMAT_VERSION
from dichotomies.pipeline.planned_rows import unplanned
from dichotomies.pipeline.provenance import PROVENANCE, checksums
from dichotomies.pipeline.report_settings import with_defaults
from dichotomies.report.stored import read_bytes, read_table, stored_file
from dichotomies.studies.registry import STUDIES
from dichotomies.studies.study import StoredTable

MENDING = "Run the workflow again with that config, which mends the folder."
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
            _check_by_shape(folder, facts)
    except (OSError, ValueError) as error:
        raise damaged(folder, str(error)) from None
    return facts


def older_studies(facts: dict[str, Any]) -> list[str]:
    """Those that another version measured."""
    ours = metadata.version("dichotomies")
    return [n for n, made in facts["studies"].items() if made["packages"]["dichotomies"] != ours]


def spoiled(folder: Path, facts: dict[str, Any], tables: Iterable[str]) -> list[str]:
    """A sentence on each of these tables whose rows are not those of the stored config."""
    try:
        return [*unplanned(folder, with_defaults(facts["config"]), tables, older_studies(facts))]
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise damaged(folder, f"its config plans no run ({error!r:.200})") from None


def open_matching_run(folder: Path, studies: Collection[str] = STUDIES) -> dict[str, Any]:
    """As `open_run`, but only if those studies' tables hold the rows that its config plans."""
    facts = open_run(folder)
    held = [name for name in facts["studies"] if name in studies]
    tables = [f"{name}/{table}" for name in held for table in STUDIES[name].inputs]
    if faults := spoiled(folder, facts, tables):
        raise InputError(f"{folder} does not match its config: {'; '.join(faults)}. {MENDING}")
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


def _check_by_shape(folder: Path, facts: dict[str, Any]) -> None:
    """The first release kept no checksums. Name the first table that is absent or garbled."""
    for study in (STUDIES[name] for name in facts["studies"]):
        for table in [table for table in study.tables if table.is_kept]:
            name = f"{study.name}/{table.name}"
            file = stored_file(folder, name)
            if file.exists() or study.printed or table is study.tables[0]:  # others came later
                try:
                    _check_table(file, table)
                except ValueError as error:
                    raise ValueError(f"{name}.csv: {error}") from None
                if faults := spoiled(folder, facts, [name]):
                    raise ValueError(faults[0])


def _check_table(file: Path, table: StoredTable) -> None:
    if not file.exists():
        raise ValueError("the file is missing")
    content = read_bytes(file)
    if not content.endswith(b"\n"):
        raise ValueError("the file is cut short")
    if not content.strip():
        return
    rows = read_table(file)
    for column in [name for name in table.values if name.startswith(("accuracy", "f1"))]:
        if column not in rows or not pd.to_numeric(rows[column], "coerce").between(0, 1).all():
            raise ValueError(f"its column {column} lacks numbers from 0 to 1")
    if "fold" in table.keys:
        per_fold = rows.groupby(["dataset", "fold"]).size().groupby("dataset")
        if (per_fold.nunique() > 1).any():
            raise ValueError("some folds lack rows")
