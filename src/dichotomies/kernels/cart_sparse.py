"""The compiled search for CART's splits among weighted rows, given only the values that are not 0.

It has the scores and ties of `cart_dense`, and so grows the same tree. The entries are sorted by
column and then by value. Every split keeps that order within each child's stretch of them.
"""

import numpy as np

from dichotomies.kernels.cart_dense import EQUAL, ROUNDING, column_priority
from dichotomies.kernels.jit import inner, kernel


@inner
def _best_split(
    columns: np.ndarray,
    values: np.ndarray,
    owners: np.ndarray,
    firsts: np.ndarray,
    seconds: np.ndarray,
    rows: int,
    P: float,
    Q: float,
    salt: int,
) -> tuple[float, int, float]:
    """The best score, or −1 if no column varies, with its column and threshold."""
    best, best_column, threshold, best_priority = -1.0, 0, 0.0, np.uint64(0)
    stop = 0
    while stop < len(columns):
        start, column, zero_p, zero_q = stop, columns[stop], P, Q
        while stop < len(columns) and columns[stop] == column:
            zero_p, zero_q = zero_p - firsts[owners[stop]], zero_q - seconds[owners[stop]]
            stop += 1
        priority, zeros_wait = column_priority(salt, column), stop - start < rows
        p, q, low, i = 0.0, 0.0, np.float32(np.inf), start
        while i < stop or zeros_wait:
            if zeros_wait and (i == stop or values[i] > 0):
                high, more_p, more_q, zeros_wait = np.float32(0), zero_p, zero_q, False
            else:
                high, more_p, more_q = values[i], firsts[owners[i]], seconds[owners[i]]
                i += 1
            sizes = (p + q) * (P + Q - p - q)
            if high > low + EQUAL and sizes > 0:
                score = (p * Q - q * P) ** 2 / sizes
                if score > best or (score == best and priority > best_priority):
                    best, best_column, best_priority = score, column, priority
                    threshold = np.float64(low) / 2 + np.float64(high) / 2
            p, q, low = p + more_p, q + more_q, high
    return best, best_column, threshold


@inner
def _partition(
    items: np.ndarray, owners: np.ndarray, goes_left: np.ndarray, spare: np.ndarray
) -> int:
    """Move the items of the rows that go left to the front, keeping their order. Count them."""
    left = right = np.uint64(0)
    for i in range(len(items)):
        step = np.uint64(goes_left[owners[i]])
        items[left] = spare[right] = items[i]
        left, right = left + step, right + np.uint64(1) - step
    for j in range(right):
        items[left + j] = spare[j]
    return int(np.int64(left))


@kernel
def grow(
    columns: np.ndarray,
    values: np.ndarray,
    owners: np.ndarray,
    weights: np.ndarray,
    border: int,
    seed: int,
    least_decrease: float,
) -> tuple[np.ndarray, np.ndarray]:
    """The tree, as `node_predict.TREE` describes it, and its probabilities for the rows.

    `owners` are the entries' rows, and the rows before `border` are the first group's.
    """
    count, total = len(weights), 0.0
    firsts, seconds, rows = np.empty(count), np.empty(count), np.empty(count, np.int32)
    for row in range(count):
        firsts[row], seconds[row] = weights[row] * (row < border), weights[row] * (row >= border)
        rows[row], total = row, total + weights[row]
    nodes, fitted, goes_left = np.empty(6 * count), np.empty(count), np.empty(count, np.int32)
    spare, bits = np.empty(max(count, len(values)), np.int32), values.view(np.int32)
    least_gain = (least_decrease - ROUNDING) * total / 2
    stack, used = [(0, 0, count, 0, len(values))], 3
    while stack:
        node, first_row, last_row, start, stop = stack.pop()
        own, entries = rows[first_row:last_row], slice(start, stop)
        P, Q, score = 0.0, 0.0, -1.0
        for row in own:
            P, Q = P + firsts[row], Q + seconds[row]
        if P > 0 and Q > 0 and least_gain <= P * Q / (P + Q):
            score, column, threshold = _best_split(
                *(columns[entries], values[entries], owners[entries], firsts, seconds),
                *(len(own), P, Q, (seed << 32) + node),
            )
        if score < 0 or score / (P + Q) < least_gain:
            nodes[node], nodes[node + 1], nodes[node + 2] = -1, P / (P + Q), (P + Q) / total
            for row in own:
                fitted[row] = P / (P + Q)
            continue

        nodes[node], nodes[node + 1], nodes[node + 2] = column, threshold, used
        for row in own:
            goes_left[row] = threshold >= 0
        for i in range(start, stop):
            if columns[i] == column:
                goes_left[owners[i]] = values[i] <= threshold
        for items in (columns, bits, owners):  # the owners last, since they steer the others
            middle = start + _partition(items[entries], owners[entries], goes_left, spare)
        middle_row = first_row + _partition(own, own, goes_left, spare)
        left_size = 0.0
        for row in rows[first_row:middle_row]:
            left_size += weights[row]
        left = (used, first_row, middle_row, start, middle)
        right = (used + 3, middle_row, last_row, middle, stop)
        larger, smaller = (left, right) if 2 * left_size >= P + Q else (right, left)
        stack.append(larger)
        stack.append(smaller)
        used += 6
    return nodes[:used].copy(), fitted
