"""Other readings of the first paper, each beside the default on the same cells."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from dichotomies.files import read_rows

CELL = ("dataset", "learner", "method", "seed", "fold")


def pair_with_default(
    default_scores: str | Path, parts: Sequence[str | Path], names: Sequence[tuple[str, str]]
) -> list[dict[str, Any]]:
    """`names` gives each part's study and variant. The default's cells come from the main run."""
    default = {
        tuple(row[key] for key in CELL): row["accuracy"] for row in read_rows(default_scores)
    }
    scores = {}
    for part, (study, variant) in zip(parts, names, strict=True):
        for row in read_rows(part):
            cell = tuple(row[key] for key in CELL)
            scores[study, "default", *cell] = default[cell]
            scores[study, variant, *cell] = row["accuracy"]
    columns = ("study", "variant", *CELL, "accuracy")
    return [dict(zip(columns, (*key, value), strict=True)) for key, value in scores.items()]
