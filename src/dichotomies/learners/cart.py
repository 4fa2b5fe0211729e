"""CART as scikit-learn grows it: Gini gain, no binning, min_impurity_decrease = 1e-4."""

import numpy as np

from dichotomies.learners import growing
from dichotomies.learners.base import CompiledModel, Fit, Learner
from dichotomies.learners.lanes import aligned
from dichotomies.learners.routing import TREE

# Within these limits, counting rows below every threshold beats walking sorted columns.
MAX_THRESHOLDS_PER_COLUMN = 128
MAX_INDICATOR_BYTES = 2**28


class Cart(Learner):
    def __init__(self, X: np.ndarray, starts: np.ndarray) -> None:
        super().__init__(X, starts)
        if np.abs(X).max() > np.finfo(np.float32).max:
            raise ValueError("CART works in single precision, and a value is too large for it.")
        columns = np.ascontiguousarray(X.T, dtype=np.float32)
        levels = [np.unique(column) for column in columns]
        thresholds = sum(map(len, levels))
        counting = (
            thresholds <= MAX_THRESHOLDS_PER_COLUMN * len(columns)
            and max(thresholds, growing.BLOCK) * len(X) <= MAX_INDICATOR_BYTES
            and all((values[1:] > values[:-1] + growing.EQUAL).all() for values in levels)
        )
        if counting:
            self.problem = (
                columns,
                starts,
                np.empty((0, 0), np.uint32),
                *self._counts(columns, levels),
            )
        else:
            order = np.argsort(columns, axis=1).astype(np.uint32)
            self.problem = (columns, starts, order, *self._counts(columns, []))

    def _counts(self, columns: np.ndarray, levels: list[np.ndarray]) -> tuple[np.ndarray, ...]:
        """Per threshold: its column, its value and the next, which rows and how many lie below."""
        count = sum(len(values) - 1 for values in levels)
        width = -(-count // growing.BLOCK) * growing.BLOCK
        column_of = np.full(width + 1, -1)
        value, above = np.zeros((2, width), np.float32)
        below = np.zeros((len(self.X), width), np.uint8)
        at = 0
        for column, values in enumerate(levels):
            span = slice(at, at := at + len(values) - 1)
            column_of[span], value[span], above[span] = column, values[:-1], values[1:]
            below[:, span] = columns[column, :, None] <= values[:-1]
        by_class = [
            rows.sum(axis=0, dtype=np.uint32) for rows in np.split(below, self.starts[1:-1])
        ]
        return column_of, value, above, aligned(below, np.uint8), np.array(by_class, np.float32)

    def fit(self, first: np.ndarray, second: np.ndarray, seed: int) -> Fit:
        classes = np.concatenate([first, second])
        nodes, fitted = growing.grow(*self.problem, classes, len(first), seed)
        model = CompiledModel(TREE, nodes)
        return Fit(model, model, fitted)
