"""The count of a tree's training errors, from the leaves up.

`own` holds the probability of each row's class within its subtree, or NaN once another class there
beats it. Higher nodes multiply both by the same factor, so such a row stays wrong.
"""

import numpy as np

from dichotomies.kernels.jit import kernel, u
from dichotomies.kernels.node_predict import LANES, LINEAR, TIE, answers
from dichotomies.kernels.simd import at, decay, if_less, less_bits, load, lowest_bit, store

SCANNED = 32  # rows that are searched at a time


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

    The models of earlier merges stand in `parameters`, from their `offsets`.
    """
    leaves, position, errors = len(starts) - 1, 0, 0
    spare = np.empty(len(fitted) + SCANNED)
    pending = [(0, np.empty(0, np.uint32), spare)]  # no rows: this entry only gives the type
    for side in range(2):
        # A row is lost if the other subtree gets enough to beat it even in equal shares, and safe
        # if it gets too little to do so in one piece. Only the rest are sent down that subtree.
        enough = (first_count if side else len(classes) - first_count) * (1 + TIE)
        sign, flipped = (-1.0, 1.0) if side else (1.0, 0.0)
        rows, reaches, count = np.empty(len(fitted), np.uint32), np.empty(len(fitted)), 0
        for label in classes[first_count:] if side else classes[:first_count]:
            start, size = starts[label], starts[label + 1] - starts[label]
            ps, owns, cost = at(fitted, position), at(own, start), at(costs, start)
            for i in range(size):
                p = (1.0 if ps[i] >= 0.5 else 0.0) if hard else ps[i]
                mine, other = owns[i] * (flipped + sign * p), (1 - flipped) - sign * p
                lost = other > mine * enough
                errors += cost[i] & -np.int64(lost)
                owns[i] = np.nan if lost else mine
                spare[u(i)] = other if (other >= mine * (1 - TIE)) & ~lost else 0.0
            for i in range(0, size, SCANNED):
                open_rows = less_bits(0, load(spare, i, SCANNED))
                open_rows &= (1 << min(size - i, SCANNED)) - 1
                while open_rows:
                    row, open_rows = i + lowest_bit(open_rows), open_rows & (open_rows - 1)
                    rows[u(count)], reaches[u(count)] = start + row, spare[u(row)]
                    count += 1
            position += size
        pending.append((merges[merge, 1 - side], rows[:count], reaches[:count]))

    while pending:
        node, rows, reaches = pending.pop()
        if node < leaves:
            for i in range(len(rows)):
                mine = own[rows[i]]  # the earlier class wins a tie
                beaten = (mine >= 0) & ((reaches[i] > mine * (1 + TIE)) | (node < y[rows[i]]))
                own[rows[i]] = np.nan if beaten else mine
                errors += beaten * costs[rows[i]]
        if node < leaves or len(rows) == 0:
            continue
        answers(kind, parameters[offsets[node - leaves] :], X, rows, spare)
        for i in range(0, len(rows) if kind == LINEAR else 0, LANES):
            logits = load(spare, i, LANES)
            e = decay(logits, spare)
            store(spare, i, if_less(logits, 0, e, 1) / (1 + e))
        for side in range(2):
            kept, carried, count = np.empty(len(rows), np.uint32), np.empty(len(rows)), 0
            for i in range(len(rows)):
                reach = reaches[i] * (1 - spare[i] if side else spare[i])
                kept[u(count)], carried[u(count)] = rows[i], reach
                count += (reach >= own[rows[i]] * (1 - TIE)) & (reach > 0)
            pending.append((merges[node - leaves, side], kept[:count], carried[:count]))
    return errors
