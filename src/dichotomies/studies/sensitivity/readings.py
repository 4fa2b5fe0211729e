"""Other readings of the first paper, each beside the default on the same cells."""

from collections.abc import Sequence
from itertools import product
from typing import Any

from dichotomies.datasets.dataset import Dataset
from dichotomies.files import Row, read_rows
from dichotomies.studies.best_of_k.cells import score_cells
from dichotomies.studies.study import Cells

CELL = ("dataset", "learner", "method", "seed", "fold")


def _row(study: str, variant: str, cell: Row) -> Row:
    return {"study": study, "variant": variant} | {key: cell[key] for key in (*CELL, "accuracy")}


def score_variant(dataset: Dataset, study: str, variant: str, **settings: Any) -> list[Row]:
    return [_row(study, variant, cell) for cell in score_cells(dataset, **settings)]


def copy_default(cells: Cells, scores: Sequence[str]) -> list[Row]:
    """From the files of Table 2's scores."""
    rows = (row for file in scores for row in read_rows(file))
    stored = {tuple(row[key] for key in CELL): row for row in rows}
    wanted = product(*(map(str, cells[key]) for key in CELL))
    return [_row(cells["study"][0], "default", stored[cell]) for cell in wanted]
