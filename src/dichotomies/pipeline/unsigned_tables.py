"""The first release recorded no checksums, so its tables are checked by their shape."""

from math import prod
from pathlib import Path
from typing import Any

import pandas as pd

from dichotomies.report.stored import read_bytes, read_table, stored_file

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


def check(folder: Path, facts: dict[str, Any]) -> None:
    """Raise a ValueError that names the first table that is missing, cut short or garbled."""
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
