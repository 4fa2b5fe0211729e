"""Dual coordinate descent for logistic regression on sparse rows.

The objective is that of `plain_newton`. At its optimum the weights are Σ sign · cost · p · row,
where p is the row's probability of the wrong side. So each row keeps its own p, and in turn moves
it until it agrees with the weights that result.
"""

import numpy as np

from dichotomies.kernels.jit import inner, kernel, u
from dichotomies.kernels.simd import prefetch

PAD = 8  # rows are filled up to a multiple with zeros, in so many spare columns at the front
MAX_STIFFNESS = 1e4  # of cost × squared length: on longer rows the descent would crawl
LEAST_WEIGHT_OF_P = 30.0  # p must also settle, to the tolerance over this
SKIPPED = 0.6  # a row that moves less than this part of the tolerance waits for a full sweep
AHEAD = 3  # rows that are fetched in advance


@kernel
def gather(
    starts: np.ndarray, columns: np.ndarray, values: np.ndarray, rows: np.ndarray, width: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The given rows as padded CSR over only the columns that they use, and those columns."""
    place_of, own_starts = np.empty(width, np.int32), np.empty(len(rows) + 1, np.int64)
    own_starts[0] = 0
    for i in range(len(rows)):
        length = starts[rows[i] + 1] - starts[rows[i]]
        own_starts[i + 1] = own_starts[i] + (length + PAD - 1) // PAD * PAD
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
            places[at], own_values[at] = PAD + place, values[entry]
            count, at = count + (known < 0), at + u(1)
        while at % u(PAD):
            places[at], own_values[at], at = at % u(PAD), 0.0, at + u(1)
    kept = np.empty(count, np.int32)
    for i in range(count):
        kept[i] = used[i]
    return own_starts, places, own_values, kept


@inner(forceinline=True)
def _dot(places: np.ndarray, values: np.ndarray, start: int, stop: int, w: np.ndarray) -> float:
    total = 0.0
    for block in range(u(start), u(stop), u(PAD)):
        even = odd = 0.0
        for j in range(u(0), u(PAD), u(2)):
            even += values[block + j] * w[places[block + j]]
            odd += values[block + j + u(1)] * w[places[block + j + u(1)]]
        total += even + odd
    return total


@inner(forceinline=True)
def _settle(target: float, stiffness: float, t: float, q: float) -> tuple[float, float]:
    """Roughly solve t = target + stiffness · q with q = 1 / (1 + eᵗ), from such a pair."""
    for _ in range(50):
        slope = q * (1 - q)
        step = (target + (stiffness * q - t)) * (1 / (1 + stiffness * slope))
        if abs(step) < 1:
            return t + step, q - slope * step  # the next row need not wait for an exponential
        # The equation bends the other way beyond 0, where Newton's steps could start to swing.
        t = 0.0 if t * (t + step) < 0 else t + step
        q = 1 / (1 + np.exp(t))
    return t, q


@kernel
def solve(
    starts: np.ndarray,
    places: np.ndarray,
    values: np.ndarray,
    width: int,
    border: int,
    costs: np.ndarray,
    earlier: np.ndarray,
    seed: int,
    tolerance: float,
    sweeps: int,
) -> tuple[np.ndarray, np.ndarray, bool]:
    """The weights with the intercept last, the rows' probabilities, and whether it converged.

    It has converged when a sweep over all rows moves no row's own logit by the tolerance. If
    `earlier` holds weights, each row's p starts from its margin under them.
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
        stiffness[i], own[i], p[i], order[i] = costs[i] * length, 4.0, 0.0, i
        if not stiffness[i] < MAX_STIFFNESS:
            return w, fitted, False

    intercept = 0.0
    for row in range(count if len(earlier) else 0):
        sign, start, stop = 1.0 if row < border else -1.0, starts[row], starts[row + 1]
        own[row] = sign * (earlier[width] + _dot(places, values, start, stop, earlier))
        p[row] = 1 / (1 + np.exp(own[row]))
        intercept += sign * costs[row] * p[row]
        for entry in range(u(start), u(stop)):
            w[places[entry]] += sign * costs[row] * p[row] * values[entry]

    random, active, work, converged = u(seed), count, 0, False
    while work < sweeps * count and not converged:
        for k in range(active - 1, 0, -1):
            random = random * u(6364136223846793005) + u(1442695040888963407)
            other = ((random >> u(32)) * u(k + 1)) >> u(32)
            order[u(k)], order[other] = order[other], order[u(k)]
        largest, kept = 0.0, 0
        for k in range(active):
            i = order[u(k)]
            coming = starts[order[u(min(k + AHEAD, active - 1))]]
            for offset in (0, PAD, 2 * PAD):
                prefetch(values, coming + offset)
                prefetch(places, coming + offset)
            sign, start, stop = 1.0 if i < border else -1.0, starts[i], starts[i + u(1)]
            q = 1 / (1 + np.exp(own[i]))
            margin = sign * (intercept + _dot(places, values, start, stop, w))
            own[i], q = _settle(margin - stiffness[i] * p[i], stiffness[i], own[i], q)
            push = sign * costs[i] * (q - p[i])
            moved = abs(q - p[i]) * max(stiffness[i], LEAST_WEIGHT_OF_P)
            p[i], intercept, largest = q, intercept + push, max(largest, moved)
            for block in range(u(start), u(stop), u(PAD)):
                for j in range(u(PAD)):
                    w[places[block + j]] += push * values[block + j]
            stays = moved >= SKIPPED * tolerance
            place = u(kept if stays else k)
            order[u(k)], order[place], kept = order[place], i, kept + stays
        work += active
        converged = largest < tolerance and active == count
        active = count if largest < tolerance else kept

    w[width] = intercept
    for row in range(count):
        logit = intercept + _dot(places, values, starts[row], starts[row + 1], w)
        fitted[row] = 1 / (1 + np.exp(-logit))
    return w, fitted, converged
