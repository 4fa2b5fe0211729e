"""The compiled search for CART's splits, in two forms that grow the same tree.

Columns with few values are searched by counting. Each row has a bit per threshold that says
whether it lies below, so one vector addition counts many thresholds, and a larger child's counts
are its parent's minus its sibling's. Other data is searched along columns that were sorted once.

A split that sends p of P first-group rows and q of Q others to the left has the score
(p·Q − q·P)² / (rows left · rows right), which is proportional to its Gini gain.
"""

from typing import Any

import numpy as np

from dichotomies.kernels.jit import inner, kernel, u
from dichotomies.kernels.simd import (
    bytes_of,
    if_less,
    largest,
    less_bits,
    load,
    lowest_bit,
    store,
    widen,
    zeros,
)

EQUAL = np.float32(1e-7)  # scikit-learn does not split between values this close
ROUNDING = 2.3e-16  # which scikit-learn allows a decrease in impurity
BLOCK = 64  # thresholds that are counted together
BYTE_LIMIT = 255
STRETCH = 16  # sorted rows that are passed at once if no split among them can be the best
FLAG, ROW = np.uint32(31), np.uint32(2**31 - 1)  # a sorted row's top bit marks the first group

signed: Any = np.int64  # numba makes a float of a signed number plus an unsigned one


@inner
def column_priority(salt: int, column: int) -> np.uint64:
    """A random rank for a column at one node. It decides between equally good columns."""
    x = (u(salt) + u(column) * u(0x9E3779B97F4A7C15)) * u(0xBF58476D1CE4E5B9)
    x = (x ^ (x >> u(29))) * u(0x94D049BB133111EB)
    return (x ^ (x >> u(32))) * u(0xBF58476D1CE4E5B9)


@inner(forceinline=True)
def _move_counts(
    below: np.ndarray, order: np.ndarray, start: int, stop: int, counts: np.ndarray, line: int
) -> None:
    """Count the given rows below each threshold into line + 2, and take them from `line`."""
    width = counts.shape[1]
    for t in range(0, width, BLOCK):
        moved = zeros(counts, BLOCK)
        for chunk in range(start, stop, BYTE_LIMIT):
            small = bytes_of(u(0))
            for i in range(u(chunk), u(min(chunk + BYTE_LIMIT, stop))):
                small = small + bytes_of(below[order[0, i], u(t // BLOCK)])
            moved = moved + widen(small, counts)
        store(counts, (line + 2) * width + t, moved)
        store(counts, line * width + t, load(counts, line * width + t, BLOCK) - moved)


@inner(forceinline=True)
def _best_counted(
    counts: np.ndarray,
    line: int,
    P: int,
    Q: int,
    column_of: np.ndarray,
    salt: int,
    rough: np.ndarray,
) -> tuple[float, int]:
    """The best score and its threshold. Single precision shortlists, double precision decides."""
    width, top = len(rough), zeros(rough, 32)
    for t in range(0, width, 32):
        ps, qs = load(counts, line * width + t, 32), load(counts, (line + 1) * width + t, 32)
        gaps, sizes = ps * Q - qs * P, (ps + qs) * (P + Q - (ps + qs))
        scores = if_less(0, sizes, gaps * gaps / sizes, 0)
        store(rough, t, scores)
        top = if_less(top, scores, scores, top)
    cut = 0.99 * largest(top)
    best, best_t, best_priority = 0.0, 0, u(0)
    for block in range(0, width, 32):
        shortlist = less_bits(cut, load(rough, block, 32))
        while shortlist:
            t, shortlist = block + lowest_bit(shortlist), shortlist & (shortlist - 1)
            p, q = np.float64(counts[u(line), u(t)]), np.float64(counts[u(line + 1), u(t)])
            score = (p * Q - q * P) ** 2 / ((p + q) * (P + Q - p - q))
            priority = column_priority(salt, column_of[u(t)])
            if (score > best) | ((score == best) & (priority > best_priority)):
                best, best_t, best_priority = score, t, priority
    return best, best_t


@inner
def _best_sorted(
    columns: np.ndarray, order: np.ndarray, start: int, P: int, Q: int, salt: int
) -> tuple[float, int, int]:
    """The best score, its column, and the position of the last row that goes left."""
    best, best_column, best_i, best_priority = 0.0, 0, 0, u(0)
    total = P + Q
    for column in range(u(len(order))):
        priority, gap, bar = column_priority(salt, column), 0, best * (1 - 1e-12)
        for passed in range(0, total - 1, STRETCH):
            at, count = u(start + passed), min(STRETCH, total - 1 - passed)
            if count == STRETCH:
                firsts = 0
                for i in range(u(STRETCH)):
                    firsts += signed(order[column, at + i] >> FLAG)
                # The gap is widest if one group's rows all come before the other's.
                widest = max(gap + firsts * Q, (STRETCH - firsts) * P - gap)
                end = passed + STRETCH
                least = min((passed + 1) * (total - passed - 1), end * (total - end))
                if float(widest) ** 2 <= bar * least or (
                    columns[column, order[column, at + u(STRETCH)] & ROW]
                    <= columns[column, order[column, at] & ROW] + EQUAL
                ):
                    gap += firsts * total - STRETCH * P
                    continue
            left = passed
            for i in range(at, at + u(count)):
                left += 1
                gap += signed(order[column, i] >> FLAG) * total - P
                square, sizes = float(gap) ** 2, float(left * (total - left))
                if square > bar * sizes and (
                    columns[column, order[column, i + u(1)] & ROW]
                    > columns[column, order[column, i] & ROW] + EQUAL
                ):
                    score = square / sizes
                    if score > best or (score == best and priority > best_priority):
                        best, best_column, best_i = score, signed(column), start + left - 1
                        best_priority = priority
                        bar = best * (1 - 1e-12)
    return best, best_column, best_i


@inner(forceinline=True)
def _partition(
    values: np.ndarray,
    last_left: float,
    order: np.ndarray,
    start: int,
    stop: int,
    spare: np.ndarray,
    lines: int,
) -> None:
    """Move the rows that go left to the front of the first lists, keeping their order."""
    for line in range(u(lines)):
        left, right = u(start), u(0)
        for i in range(u(start), u(stop)):
            entry = order[line, i]
            step = u(values[entry & ROW] <= last_left)
            order[line, left] = spare[right] = entry
            left, right = left + step, right + u(1) - step
        for i in range(right):
            order[line, left + i] = spare[i]


@inner(forceinline=True)
def _may_split(P: int, Q: int, least_gain: float) -> bool:
    return P * Q > 0 and least_gain <= P * Q / (P + Q)


@kernel
def grow(
    columns: np.ndarray,
    starts: np.ndarray,
    sorted_rows: np.ndarray,
    column_of: np.ndarray,
    value: np.ndarray,
    above: np.ndarray,
    below: np.ndarray,
    class_counts: np.ndarray,
    classes: np.ndarray,
    first_count: int,
    seed: int,
    least_decrease: float,
) -> tuple[np.ndarray, np.ndarray]:
    """The tree, as `node_predict.TREE` describes it, and its probabilities for its own rows."""
    counting, width = len(sorted_rows) == 0, len(value)
    group = np.empty(0 if counting else columns.shape[1], np.int8)
    group[:] = -1
    counts = np.empty((128, width), np.float32)  # two lines for each node on the stack
    counts[:2] = 0
    total = P = 0
    for index, label in enumerate(classes):
        total += starts[label + 1] - starts[label]
        P = total if index < first_count else P
        group[starts[label] : starts[label + 1]] = index < first_count
        for t in range(width):
            counts[int(index >= first_count), t] += class_counts[label, t]

    # When counting there is one list of rows, and a node's first-group rows lead its part of it.
    order = np.empty((max(len(sorted_rows), 1), total + 1), np.uint32)
    own_rows, at = np.empty(total, np.uint32), u(0)
    for label in classes:
        for row in range(starts[label], starts[label + 1]):
            order[0, at] = own_rows[at] = row
            at += u(1)
    for line in range(len(sorted_rows)):
        at = u(0)
        for i in range(sorted_rows.shape[1]):
            entry = sorted_rows[line, i]
            side = group[entry]
            order[line, at] = entry | np.uint32(side > 0) << FLAG
            at += u(side >= 0)

    spare, rough = np.empty(total + 1, np.uint32), np.empty(width, np.float32)
    probability, nodes = np.empty(columns.shape[1]), np.empty(6 * total)
    least_gain = (least_decrease - ROUNDING) * total / 2
    stack, depth, used = [(0, 0, P, total - P)] * 64, 1, 3  # the smaller child is on top
    while depth:
        depth -= 1
        node, start, P, Q = stack[depth]
        line, salt, score = 2 * depth, (seed << 32) + node, 0.0
        if _may_split(P, Q, least_gain):
            if counting:
                score, t = _best_counted(counts, line, P, Q, column_of, salt, rough)
            else:
                score, column, last = _best_sorted(columns, order, start, P, Q, salt)
        if score / (P + Q) < least_gain:
            nodes[node], nodes[node + 1], nodes[node + 2] = -1, P / (P + Q), (P + Q) / total
            for i in range(u(start), u(start + P + Q)):
                probability[order[0, i] & ROW] = P / (P + Q)
            continue

        if counting:
            column, low = column_of[t], value[t]
            p, q = int(counts[line, t]), int(counts[line + 1, t])
            while (
                column_of[t + 1] == column
                and counts[line, t + 1] + counts[line + 1, t + 1] == p + q
            ):
                t += 1
            high = above[t]
        else:
            low = columns[column, order[column, last] & ROW]
            high = columns[column, order[column, last + 1] & ROW]
            p = 0
            for i in range(start, last + 1):
                p += signed(order[column, i] >> FLAG)
            q = last + 1 - start - p
        nodes[node], nodes[node + 2] = column, used
        nodes[node + 1] = np.float64(low) / 2 + np.float64(high) / 2
        goes_on = _may_split(p, q, least_gain) or _may_split(P - p, Q - q, least_gain)
        lines = len(order) if goes_on else 1  # leaves read only the first list
        _partition(columns[column], low, order, start, start + P + Q, spare, lines)

        left, right = (used, start, p, q), (used + 3, start + p + q, P - p, Q - q)
        larger, smaller = (left, right) if 2 * (p + q) >= P + Q else (right, left)
        stack[depth], stack[depth + 1], depth, used = larger, smaller, depth + 2, used + 6
        if counting and goes_on:
            _, start, p, q = smaller
            _move_counts(below, order, start, start + p, counts, line)
            _move_counts(below, order, start + p, start + p + q, counts, line + 1)

    fitted = np.empty(total)
    for i in range(total):
        fitted[i] = probability[own_rows[i]]
    return nodes[:used].copy(), fitted
