"""Compiled prediction at a node."""

import numpy as np

from dichotomies.kernels.jit import REORDER, inner, kernel, u
from dichotomies.kernels.simd import at, load, total, zeros

# How to read a model's parameters.
LINEAR = 0  # a weight per column, then the intercept
TREE = 1  # triples: column, threshold, first child's position; or −1, probability, share of rows
TABLE = 2  # a probability per training row

BATCH = 256
LANES = 8
TIE = 1e-9  # probabilities this close, relatively, are equal: products round differently by order


@inner(fastmath=REORDER)
def answers(
    kind: int, model: np.ndarray, X: np.ndarray, rows: np.ndarray, result: np.ndarray
) -> None:
    """Fill in the rows' logits under a linear model, or else their probabilities.

    Rows are handled side by side and without branches, so the processor can overlap them.
    """
    if kind == TABLE:
        for i in range(len(rows)):
            result[i] = model[rows[i]]
    elif kind == LINEAR:
        width, whole = X.shape[1], X.shape[1] // LANES * LANES
        for i in range(len(rows)):
            row, products, logit = at(X, rows[i] * width), zeros(model, LANES), model[width]
            for column in range(0, whole, LANES):
                products = products + load(model, column, LANES) * load(row, column, LANES)
            for column in range(whole, width):
                logit += at(model, 0)[column] * row[column]
            result[i] = logit + total(products)
    else:
        walking, places = np.empty(BATCH, np.uint32), np.empty(BATCH, np.uint32)
        for start in range(0, len(rows), BATCH):
            count = min(BATCH, len(rows) - start)
            for k in range(count):
                walking[k], places[k] = start + k, 0
            while count:
                kept = 0
                for k in range(count):
                    i, to = walking[k], places[k]
                    tested, threshold = int(model[to]), model[u(to + 1)]
                    value = np.float32(X[rows[i], max(tested, 0)])  # as in scikit-learn's trees
                    result[i], walking[u(kept)] = threshold, i
                    places[u(kept)] = np.int32(model[u(to + 2)]) + 3 * (value > threshold)
                    kept += tested >= 0
                count = kept


@inner
def first_side_of_rows(kind: int, model: np.ndarray, X: np.ndarray, rows: np.ndarray) -> np.ndarray:
    result = np.empty(len(rows))
    answers(kind, model, X, rows, result)
    for i in range(len(rows) if kind == LINEAR else 0):
        result[i] = 1 / (1 + np.exp(-result[i]))
    return result


@kernel
def first_side(kind: int, model: np.ndarray, X: np.ndarray) -> np.ndarray:
    rows = np.empty(len(X), np.uint32)
    for row in range(len(X)):
        rows[row] = row
    return first_side_of_rows(kind, model, X, rows)
