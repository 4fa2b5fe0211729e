"""Opening the folder of a finished run, which may be old, newer than this version, or damaged."""

import json
from math import prod
from pathlib import Path
from typing import Any

import jsonschema
import pandas as pd

from dichotomies.errors import InputError
from dichotomies.files import FORMAT_VERSION
from dichotomies.pipeline.provenance import PROVENANCE, checksums
from dichotomies.report.stored import read_bytes, read_table, stored_file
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
            _check_by_shape(folder, facts)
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


# Each table of that release, with its columns that hold a number in every row.
_MEASURED = {
    "best-of-k/scores": ["seed", "fold", "accuracy"],
    "best-of-k/times": ["seconds", "cpu_seconds"],
    "best-of-k/density": ["accuracy"],
    "best-of-k/datasets": ["classes", "instances"],
    "mental-images/scores": ["fold", "accuracy", "f1"],
    "mental-images/permutations": ["fold", "f1_flat", "f1_hierarchical"],
    "mental-images/trees": ["f1"],
    "mental-images/splits": ["score"],
    "mental-images/images": ["intensity"],
    "mental-images/datasets": ["classes", "instances"],
    "own/scores": ["fold", "accuracy", "f1"],
    "own/confusion": ["rows"],
    "own/trees": [],
    "own/datasets": ["classes", "instances"],
    "sensitivity/best_of_k": ["fold", "accuracy"],
    "sensitivity/mental_images": ["fold", "f1"],
    "beyond/scores": ["fold", "accuracy", "f1"],
    "beyond/drasiw": ["fold", "f1"],
}


def _check_by_shape(folder: Path, facts: dict[str, Any]) -> None:
    """The first release kept no checksums. Name the first table that is absent or garbled."""
    for name, columns in _MEASURED.items():
        if name.partition("/")[0] in facts["studies"]:
            try:
                _check_table(stored_file(folder, name), columns, name, facts["config"])
            except (LookupError, TypeError) as error:
                raise ValueError(f"{name}.csv does not fit the run's config ({error})") from None
            except ValueError as error:
                raise ValueError(f"{name}.csv: {error}") from None


def _check_table(file: Path, columns: list[str], name: str, config: dict[str, Any]) -> None:
    if not file.exists():
        raise ValueError("the file is missing")
    content = read_bytes(file)
    if not content.endswith(b"\n"):
        raise ValueError("the file is cut short")
    rows = read_table(file) if content.strip() else pd.DataFrame(columns=columns)
    for column in columns:
        if column not in rows or pd.to_numeric(rows[column], errors="coerce").isna().any():
            raise ValueError(f"its column {column} lacks numbers")
        if column.startswith(("accuracy", "f1")) and not rows[column].between(0, 1).all():
            raise ValueError(f"its column {column} has a value outside 0 to 1")
    if len(rows) != (expected := _row_counts(config).get(name, len(rows))):
        raise ValueError(f"it has {len(rows):,} rows, not {expected:,}")
    if "fold" in columns and len(rows):
        per_fold = rows.groupby(["dataset", "fold"]).size().groupby("dataset")
        if (per_fold.nunique() > 1).any():
            raise ValueError("some folds lack rows")
    if name.startswith("mental-images") and name.endswith(("scores", "permutations", "trees")):
        wanted = config["mental_images"]["datasets"]
        if not len(rows) or rows["dataset"].nunique() != len(wanted):
            raise ValueError("it lacks datasets")


def _row_counts(config: dict[str, Any]) -> dict[str, int]:
    first = config["best_of_k"]
    pairs = len(first["datasets"]) * len(first["learners"])
    return {
        "best-of-k/scores": prod([pairs, len(first["k"]) + 1, first["seeds"], first["folds"]]),
        "best-of-k/times": pairs * sum(first["timing"].values()),
        "best-of-k/density": len(first["learners"]) * first["density"]["trees"],
    }
