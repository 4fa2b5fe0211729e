"""Compiled prediction at a node, and the count of a tree's training errors."""

import numpy as np

from dichotomies.kernels.jit import REORDER, inner, kernel

# How to read a model's parameters.
LINEAR = 0  # a weight per column, then the intercept
TREE = 1  # triples: column, threshold, first child's position; or −1, probability, share of rows
TABLE = 2  # a probability per training row

BATCH = 256
TIE = 1e-9  # probabilities this close, relatively, are equal: products round differently by order


u = np.uint64  # an unsigned index needs no check for wrap-around


@inner(fastmath=REORDER)
def first_side_of_rows(kind: int, model: np.ndarray, X: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Rows are handled side by side and without branches, so the processor can overlap them."""
    result = np.empty(len(rows))
    if kind == TABLE:
        for i in range(len(rows)):
            result[i] = model[rows[i]]
    elif kind == LINEAR:
        for i in range(len(rows)):
            logit = model[X.shape[1]]
            for column in range(X.shape[1]):
                logit += model[column] * X[rows[i], column]
            result[i] = logit
        for i in range(len(rows)):
            result[i] = 1 / (1 + np.exp(-result[i]))
    else:
        walking, places = np.empty(BATCH, np.uint32), np.empty(BATCH, np.uint32)
        for start in range(0, len(rows), BATCH):
            count = min(BATCH, len(rows) - start)
            for k in range(count):
                walking[k], places[k] = start + k, 0
            while count:
                kept = 0
                for k in range(count):
                    i, at = walking[k], places[k]
                    tested, threshold = int(model[at]), model[u(at + 1)]
                    value = np.float32(X[rows[i], max(tested, 0)])  # as in scikit-learn's trees
                    result[i], walking[u(kept)] = threshold, i
                    places[u(kept)] = np.int32(model[u(at + 2)]) + 3 * (value > threshold)
                    kept += tested >= 0
                count = kept
    return result


@kernel
def first_side(kind: int, model: np.ndarray, X: np.ndarray) -> np.ndarray:
    rows = np.empty(len(X), np.uint32)
    for row in range(len(X)):
        rows[row] = row
    return first_side_of_rows(kind, model, X, rows)


@kernel
def join_subtrees(
    X: np.ndarray,
    y: np.ndarray,
    costs: np.ndarray,
    starts: np.ndarray,
    hard: bool,
    merges: np.ndarray,
    merge: int,
    classes: np.ndarray,
    first_count: int,
    fitted: np.ndarray,
    kind: int,
    parameters: np.ndarray,
    offsets: np.ndarray,
    own: np.ndarray,
) -> int:
    """Add one node above its two subtrees, and sum the costs of the rows that it newly gets wrong.

    `own` holds the probability of each row's class within its subtree, or −1 once another class
    there beats it. Higher nodes multiply both by the same factor, so such a row stays wrong. The
    models of earlier merges stand in `parameters`, from their `offsets`.
    """
    leaves, position, pending = len(starts) - 1, 0, []
    for side in range(2):
        # Only a row that sends enough probability to the other subtree can be beaten from there.
        rows, reaches, count = np.empty(len(fitted), np.uint32), np.empty(len(fitted)), 0
        for label in classes[first_count:] if side else classes[:first_count]:
            for row in range(u(starts[label]), u(starts[label + 1])):
                p, before = fitted[u(position)], own[row]
                if hard:
                    p = 1.0 if p >= 0.5 else 0.0
                mine, other = (1 - p, p) if side else (p, 1 - p)
                rows[u(count)], reaches[u(count)] = row, other
                count += (before >= 0) & (other >= before * mine * (1 - TIE))
                own[row] = before * mine if before >= 0 else -1.0
                position += 1
        pending.append((merges[merge, 1 - side], rows[:count], reaches[:count]))

    errors = 0
    while pending:
        node, rows, reaches = pending.pop()
        if node < leaves:
            for i in range(len(rows)):
                mine = own[rows[i]]  # the earlier class wins a tie
                beaten = (mine >= 0) & ((reaches[i] > mine * (1 + TIE)) | (node < y[rows[i]]))
                own[rows[i]] = -1.0 if beaten else mine
                errors += beaten * costs[rows[i]]
        if node < leaves or len(rows) == 0:
            continue
        first = first_side_of_rows(kind, parameters[offsets[node - leaves] :], X, rows)
        for side in range(2):
            kept, carried, count = np.empty(len(first), np.uint32), np.empty(len(first)), 0
            for i in range(len(first)):
                reach = reaches[i] * (1 - first[i] if side else first[i])
                kept[u(count)], carried[u(count)] = rows[i], reach
                count += (own[rows[i]] >= 0) & (reach >= own[rows[i]] * (1 - TIE)) & (reach > 0)
            pending.append((merges[node - leaves, side], kept[:count], carried[:count]))
    return errors
