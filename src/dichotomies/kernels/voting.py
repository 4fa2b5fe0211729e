"""Compiled prediction of a batch, one node at a time, for the rows whose answer is clear.

A node's model is read once for all rows that reach it, so it stays in the processor's cache.
"""

from typing import NamedTuple

import numpy as np

from dichotomies.kernels.jit import inner, kernel, lean, u
from dichotomies.kernels.node_predict import LANES, TIE, first_side_of_rows
from dichotomies.kernels.simd import decay, if_less, load, store
from dichotomies.kernels.tree_predict import SPARSE, Packed, Rows

BRANCHES = 9  # a row follows the branches that get more than one in so many parts of it


@inner(_nrt=False)
def _sparse_logits(weights: Rows, model: int, X: Rows, rows: np.ndarray, out: np.ndarray) -> None:
    """Without the intercept. `weights` has a row for each model."""
    line, start, stop = weights.dense[0], u(weights.starts[model]), u(weights.starts[model + 1])
    for entry in range(start, stop):
        line[u(weights.columns[entry])] = weights.values[entry]
    for i in range(len(rows)):
        logit = 0.0
        for entry in range(u(X.starts[u(rows[i])]), u(X.starts[u(rows[i] + 1)])):
            logit += X.values[entry] * line[u(X.columns[entry])]
        out[i] = logit
    if 4 * (stop - start) > len(line):
        for column in range(len(line)):
            line[column] = 0
    else:
        for entry in range(start, stop):
            line[u(weights.columns[entry])] = 0


@inner
def _first_sides(f: Packed, weights: Rows, model: int, X: Rows, rows: np.ndarray) -> np.ndarray:
    if f.kind != SPARSE:
        p = first_side_of_rows(f.kind, f.parameters[f.offsets[model] :], X.dense, rows)
    else:
        p = np.empty(len(rows) + LANES)
        _sparse_logits(weights, model, X, rows, p)
        for i in range(0, len(rows), LANES):
            z = load(p, i, LANES) + f.parameters[model]
            e = decay(z, p)
            store(p, i, if_less(z, 0, e, 1) / (1 + e))
    for i in range(len(rows) if f.hard else 0):
        p[i] = p[i] >= 0.5
    return p


class Tally(NamedTuple):
    """For each row, a column that lists the classes that it has met."""

    lengths: np.ndarray
    labels: np.ndarray
    latest: np.ndarray  # a class's probability in the current tree, or 0 if it was not met there
    votes: np.ndarray  # its sum over the trees in which it was met
    excess: np.ndarray  # by how much that is more than if it had been missed in them


@lean
def _note(tally: Tally, row: int, label: int, reach: float) -> None:
    at = 0
    while at < tally.lengths[row] and tally.labels[at, row] != label:
        at += 1
    if at == tally.lengths[row]:
        tally.labels[at, row], tally.votes[at, row], tally.excess[at, row] = label, 0, 0
        tally.lengths[row] += 1
    tally.latest[at, row] = reach


@lean
def _winner(tally: Tally, row: int, missed: float, doubt: float, margin: float) -> int:
    """Add the current tree's votes. Return the class that no other can reach, or −1."""
    leader, most, rival = 0, 0.0, 0.0
    for at in range(tally.lengths[row]):
        reach, tally.latest[at, row] = tally.latest[at, row], 0
        tally.votes[at, row] += reach
        tally.excess[at, row] += max(reach - missed, 0.0)
        if tally.votes[at, row] > most:
            leader, most = at, tally.votes[at, row]
    winner = tally.labels[leader, row]
    for at in range(tally.lengths[row]):
        rival = max(rival, tally.excess[at, row] * (at != leader))
        if tally.votes[at, row] >= most * (1 - TIE):
            winner = min(winner, tally.labels[at, row])
    # Without doubt, as under CART's pure leaves, even a tie is settled.
    return winner if doubt == 0 or most > rival + doubt + margin else -1


@lean
def _branch(
    rows: np.ndarray, reaches: np.ndarray, start: int, end: int, p: np.ndarray, missed: np.ndarray
) -> tuple:
    """Replace a node's rows by its first child's and then its second's, and say where each ends."""
    a, b = u(start), u(end)
    for i in range(u(start), u(end)):
        row, share = rows[i], p[i - u(start)]
        first, second = reaches[i] * share, reaches[i] * (1 - share)
        rows[a], reaches[a], rows[b], reaches[b] = row, first, row, second
        to_a, to_b = first > 1 / BRANCHES, second > 1 / BRANCHES
        a, b = a + u(to_a), b + u(to_b)
        missed[u(row)] = max(missed[u(row)], max(0.0 if to_a else first, 0.0 if to_b else second))
    for i in range(b - u(end)):
        rows[a + i], reaches[a + i] = rows[u(end) + i], reaches[u(end) + i]
    return a, a + b - u(end)


@kernel
def by_votes(f: Packed, weights: Rows, X: Rows, winners: np.ndarray) -> None:
    """Each row's prediction if the trees' wide branches settle it, and otherwise −1.

    In one tree, a class that they miss gets at most the widest branch that was not followed. In
    a tree not yet asked, it gets at most 1. A row's doubt is the sum of those bounds.
    """
    (trees, classes), count = f.above_leaf.shape, len(winners)
    shape = min(trees * BRANCHES, classes), count
    lengths, labels = np.empty(count, np.int32), np.empty(shape, np.int32)
    tally = Tally(lengths, labels, np.empty(shape), np.empty(shape), np.empty(shape))
    doubt, missed = np.empty(count), np.empty(count)
    # A stack of nodes. Each one's rows, and the probabilities that reach it, begin at its start.
    nodes, starts = np.empty(classes, np.int64), np.empty(classes + 1, np.int64)
    rows, reaches = np.empty(count * (BRANCHES + 1), np.uint32), np.empty(count * (BRANCHES + 1))
    for row in range(count):
        winners[row], lengths[row], doubt[row] = -1, 0, 0.0

    for tree in range(trees):
        end = 0
        for row in range(count):
            rows[end], reaches[end], missed[row] = row, 1, 0
            end += winners[row] < 0
        nodes[0], starts[0], starts[1], top = (tree + 1) * (classes - 1) - 1, 0, end, 0
        while top >= 0:
            node, start, end = nodes[top], starts[top], starts[top + 1]
            if node >= 0 and start < end:
                p = _first_sides(f, weights, f.model_of[node], X, rows[start:end])
                starts[top + 1], starts[top + 2] = _branch(rows, reaches, start, end, p, missed)
                nodes[top], nodes[top + 1], top = f.children[node, 0], f.children[node, 1], top + 1
                continue
            for i in range(start, end):
                _note(tally, rows[i], ~node, reaches[i])
            top -= 1
        for row in range(count):
            if winners[row] < 0:
                doubt[row] += missed[row]
                bound = doubt[row] + (trees - 1 - tree)
                winners[row] = _winner(tally, row, missed[row], bound, 2 * TIE * trees)


@kernel
def ask_by_model(f: Packed, weights: Rows, X: Rows, models: np.ndarray, result: np.ndarray) -> None:
    """As `tree_predict.ask`, for sparse models. Each is read once, for all rows that name it."""
    ends, width = np.zeros(len(f.offsets) + 2, np.int64), models.shape[1]
    for row in range(len(models)):
        for at in range(width):
            ends[u(models[row, at] + 2)] += 1
    for model in range(len(ends) - 1):
        ends[model + 1] += ends[model]
    rows, places = np.empty(models.size, np.uint32), np.empty(models.size, np.uint32)
    for row in range(len(models)):
        for at in range(width):
            end = ends[u(models[row, at] + 1)]
            rows[u(end)], places[u(end)], ends[u(models[row, at] + 1)] = row, at, end + 1
    for model in range(len(f.offsets)):
        start, end = ends[model], ends[model + 1]
        if start < end:
            p = _first_sides(f, weights, model, X, rows[start:end])
            for i in range(start, end):
                result[rows[u(i)], places[u(i)]] = p[u(i - start)]
