"""Dual coordinate descent for logistic regression on sparse rows.

The objective is that of `plain_newton`. At its optimum the weights are Σ sign · cost · p · row,
where p is the row's probability of the wrong side. So each row keeps its own p, and in turn moves
it until it agrees with the weights that result.
"""

import numpy as np

from dichotomies.jit import REORDER, inner, kernel

MAX_STIFFNESS = 1e4  # of cost × squared length: on longer rows the descent would crawl
SKIPPED = 0.3  # a row that moves less than this part of the tolerance waits for the next full sweep

u = np.uint64  # an unsigned index needs no check for wrap-around


@kernel
def gather(
    starts: np.ndarray, columns: np.ndarray, values: np.ndarray, rows: np.ndarray, width: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The given rows in CSR form over only the columns that they use, and those columns."""
    place_of, own_starts = np.empty(width, np.int32), np.empty(len(rows) + 1, np.int64)
    own_starts[0] = 0
    for i in range(len(rows)):
        own_starts[i + 1] = own_starts[i] + starts[rows[i] + 1] - starts[rows[i]]
        for entry in range(u(starts[rows[i]]), u(starts[rows[i] + 1])):
            place_of[u(columns[entry])] = -1
    size = own_starts[len(rows)]
    places, own_values = np.empty(size, np.uint32), np.empty(size)
    used, count, at = np.empty(size + 1, np.int32), 0, u(0)
    for row in rows:
        for entry in range(u(starts[row]), u(starts[row + 1])):
            column = columns[entry]
            known = place_of[u(column)]
            place = count if known < 0 else known
            place_of[u(column)], used[u(count)] = place, column
            places[at], own_values[at] = place, values[entry]
            count, at = count + (known < 0), at + u(1)
    kept = np.empty(count, np.int32)
    for i in range(count):
        kept[i] = used[i]
    return own_starts, places, own_values, kept


@inner(forceinline=True, fastmath=REORDER)
def _dot(places: np.ndarray, values: np.ndarray, start: int, stop: int, w: np.ndarray) -> float:
    total = 0.0
    for entry in range(u(start), u(stop)):
        total += values[entry] * w[places[entry]]
    return total


@inner(forceinline=True)
def _settle(margin: float, stiffness: float, own: float, p: float) -> tuple[float, float]:
    """Roughly solve t = margin + stiffness · (q − p) with q = 1 / (1 + eᵗ), from t = `own`."""
    t, q = own, p
    for _ in range(50):
        step = (margin + stiffness * (q - p) - t) / (1 + stiffness * q * (1 - q))
        # The equation bends the other way beyond 0, where Newton's steps could start to swing.
        t = 0.0 if t * (t + step) < 0 and abs(step) > 1 else t + step
        q = 1 / (1 + np.exp(t))
        if abs(step) < 0.5:
            break
    return t, q


@kernel
def solve(
    starts: np.ndarray,
    places: np.ndarray,
    values: np.ndarray,
    width: int,
    border: int,
    costs: np.ndarray,
    seed: int,
    tolerance: float,
    sweeps: int,
) -> tuple[np.ndarray, np.ndarray, bool]:
    """The weights with the intercept last, the rows' probabilities, and whether it converged.

    It has converged when a sweep over all rows moves no row's own logit or p by the tolerance.
    """
    count = len(costs)
    w, stiffness, fitted = np.empty(width + 1), np.empty(count), np.empty(count)
    own, p, order = np.empty(count), np.empty(count), np.empty(count, np.uint32)
    for j in range(width + 1):
        w[j] = 0
    for i in range(count):
        length = 1.0
        for entry in range(u(starts[i]), u(starts[i + 1])):
            length += values[entry] * values[entry]
        stiffness[i], own[i], p[i], order[i] = costs[i] * length, 50.0, 0.0, i
        if not stiffness[i] < MAX_STIFFNESS:
            return w, fitted, False

    random, intercept, active, work, converged = u(seed), 0.0, count, 0, False
    while work < sweeps * count and not converged:
        for k in range(active - 1, 0, -1):
            random = random * u(6364136223846793005) + u(1442695040888963407)
            other = ((random >> u(32)) * u(k + 1)) >> u(32)
            order[u(k)], order[other] = order[other], order[u(k)]
        largest, kept = 0.0, 0
        for k in range(active):
            i = order[u(k)]
            sign, start, stop = 1.0 if i < border else -1.0, starts[i], starts[i + u(1)]
            margin = sign * (intercept + _dot(places, values, start, stop, w))
            own[i], q = _settle(margin, stiffness[i], own[i], p[i])
            push, moved = sign * costs[i] * (q - p[i]), abs(q - p[i]) * max(stiffness[i], 1.0)
            p[i], intercept, largest = q, intercept + push, max(largest, moved)
            for entry in range(u(start), u(stop)):
                w[places[entry]] += push * values[entry]
            if moved >= SKIPPED * tolerance:
                order[u(k)], order[u(kept)] = order[u(kept)], i
                kept += 1
        work += active
        converged = largest < tolerance and active == count
        active = count if largest < tolerance else kept

    w[width] = intercept
    for row in range(count):
        logit = intercept + _dot(places, values, starts[row], starts[row + 1], w)
        fitted[row] = 1 / (1 + np.exp(-logit))
    return w, fitted, converged
