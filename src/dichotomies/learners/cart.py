"""CART as scikit-learn grows it: Gini gain, no binning, and a least decrease in impurity."""

import numpy as np

from dichotomies.kernels import cart_dense, cart_sparse
from dichotomies.kernels.node_predict import TREE
from dichotomies.learners.base import CompiledModel, Fit, Learner, Problem, csr_parts
from dichotomies.validation.inputs import Matrix

# Within these limits, counting rows below every threshold beats walking sorted columns.
MAX_THRESHOLDS_PER_COLUMN = 128
MAX_INDICATOR_BYTES = 2**28
SMALL_NODE = 1 / 8  # of all rows: sorting so few is quicker than picking them from sorted columns


def make(
    X: Matrix, starts: np.ndarray, weights: np.ndarray | None, min_impurity_decrease: float = 1e-4
) -> Learner:
    dense = isinstance(X, np.ndarray)
    if np.abs(X if dense else X.data).max(initial=0) > np.finfo(np.float32).max:
        raise ValueError("CART works in single precision, and a value is too large for it.")
    if dense and weights is None and min_impurity_decrease > cart_dense.ROUNDING:
        return Cart(X, starts, float(min_impurity_decrease))
    return SparseCart(X, starts, weights, float(min_impurity_decrease))


class Cart(Learner):
    """For dense rows without weights, where a split must gain something."""

    def __init__(self, X: np.ndarray, starts: np.ndarray, least_decrease: float) -> None:
        super().__init__(X, starts, None)
        self.least_decrease = least_decrease
        self.columns = columns = np.ascontiguousarray(X.T, dtype=np.float32)
        levels = [np.unique(column) for column in columns]
        thresholds = sum(map(len, levels))
        counting = (
            thresholds <= MAX_THRESHOLDS_PER_COLUMN * len(columns)
            and max(thresholds, cart_dense.BLOCK) * len(X) <= MAX_INDICATOR_BYTES
            and all((values[1:] > values[:-1] + cart_dense.EQUAL).all() for values in levels)
        )
        self.order = np.empty((0, 0), np.uint32) if counting else _sorted_rows(columns)
        self.counts = self._counts(columns, levels if counting else [])

    def _counts(self, columns: np.ndarray, levels: list[np.ndarray]) -> tuple[np.ndarray, ...]:
        """Per threshold: its column, its value and the next, which rows and how many lie below."""
        count = sum(len(values) - 1 for values in levels)
        width = -(-count // cart_dense.BLOCK) * cart_dense.BLOCK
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
        bits = np.packbits(below, axis=1, bitorder="little").view("<u8")
        return column_of, value, above, bits, np.array(by_class, np.float32)

    def fit(self, problem: Problem) -> Fit:
        classes, first_count, seed, _ = problem
        columns, starts, order = self.columns, self.starts, self.order
        if len(order) and self.sizes[classes].sum() < SMALL_NODE * len(self.X):
            columns = columns.take(self.rows(classes), axis=1)
            starts, order = np.append(0, self.sizes[classes].cumsum()), _sorted_rows(columns)
            classes = np.arange(len(classes))
        nodes, fitted = cart_dense.grow(
            columns, starts, order, *self.counts, classes, first_count, seed, self.least_decrease
        )
        return Fit(CompiledModel(TREE, nodes), fitted)


def _sorted_rows(columns: np.ndarray) -> np.ndarray:
    """Each column's argsort. Sorting integers that carry their row is several times quicker."""
    bits = columns.view(np.int32)
    keys = (bits ^ (bits >> 31 & 0x7FFFFFFF)).astype(np.int64)  # in the order of the floats
    keys <<= 32
    keys |= np.arange(columns.shape[1])
    keys.sort(axis=1)
    return keys.astype(np.uint32)


class SparseCart(Learner):
    """Grows the same trees from the values that are not 0, and takes weights."""

    def __init__(
        self, X: Matrix, starts: np.ndarray, weights: np.ndarray | None, least_decrease: float
    ) -> None:
        from scipy.sparse import csr_array  # the papers' jobs need no scipy

        super().__init__(X, starts, weights)
        self.least_decrease = least_decrease
        stored = csr_array(X, dtype=np.float32, copy=True)
        stored.eliminate_zeros()
        self.row_starts, self.columns, values = csr_parts(stored)
        self.values = values.astype(np.float32)
        self.ranks = np.empty(len(values), np.int64)  # by column, and within one by value
        self.ranks[np.lexsort((values, self.columns))] = np.arange(len(values))

    def fit(self, problem: Problem) -> Fit:
        rows, border, weights = self.rows_of(problem)
        lengths = self.row_starts[rows + 1] - self.row_starts[rows]
        owners = np.arange(len(rows), dtype=np.int32).repeat(lengths)
        entries = np.arange(len(owners)) + (self.row_starts[rows + 1] - lengths.cumsum())[owners]
        order = np.argsort(self.ranks[entries])
        entries, owners = entries[order], owners[order]
        columns, values = self.columns[entries], self.values[entries]
        weights = np.ldexp(weights, -np.frexp(weights.max())[1])  # exact, and cannot overflow
        nodes, fitted = cart_sparse.grow(
            columns, values, owners, weights, border, problem.seed, self.least_decrease
        )
        return Fit(CompiledModel(TREE, nodes), fitted)
