"""Compiled prediction through whole trees: all probabilities, or the largest by a search."""

from typing import NamedTuple

import numpy as np

from dichotomies.kernels.jit import REORDER, inner, kernel, lean, u
from dichotomies.kernels.node_predict import LINEAR, TIE, TREE

SPARSE = 3  # beside the nodes' kinds: `parameters` holds intercepts, and weights go by column
LOOK_UP_COST = 12  # finding one weight costs as much as adding so many in a row


class Packed(NamedTuple):
    """Trees over the same c classes. Tree t's merge m is node t × (c − 1) + m, its root last."""

    children: np.ndarray  # of each node: two nodes, or ~class for a leaf
    above: np.ndarray  # of each node: 2 × its parent + its side, or −1
    above_leaf: np.ndarray  # the same for each tree and class
    model_of: np.ndarray  # of each node; trees share models
    hard: bool
    kind: int
    parameters: np.ndarray
    offsets: np.ndarray  # of each model in `parameters`
    column_starts: np.ndarray  # the sparse models' weights in CSC form
    owners: np.ndarray
    weights: np.ndarray


class Rows(NamedTuple):
    """Dense rows; or CSR rows, with one line of zeros in `dense` to spread a row over."""

    dense: np.ndarray
    starts: np.ndarray
    columns: np.ndarray
    values: np.ndarray


@lean
def enter(f: Packed, X: Rows, row: int, budget: float, logits: np.ndarray) -> bool:
    """Get ready for a row. If it is cheap, fill in all sparse models' logits, and say so."""
    if len(X.starts) == 0:
        return False
    if f.kind != SPARSE:
        for entry in range(X.starts[max(row - 1, 0)], X.starts[row]):
            X.dense[0, X.columns[entry]] = 0
        for entry in range(X.starts[row], X.starts[row + 1]):
            X.dense[0, X.columns[entry]] += X.values[entry]
        return False
    work = len(logits)
    for entry in range(u(X.starts[row]), u(X.starts[row + 1])):
        column = u(X.columns[entry])
        work += f.column_starts[column + u(1)] - f.column_starts[column]
    if work > budget * (X.starts[row + 1] - X.starts[row] + 1):
        return False
    for model in range(len(logits)):
        logits[model] = f.parameters[model]
    for entry in range(u(X.starts[row]), u(X.starts[row + 1])):
        column, value = u(X.columns[entry]), X.values[entry]
        start, stop = u(f.column_starts[column]), u(f.column_starts[column + u(1)])
        if stop - start == len(logits):
            for model in range(u(len(logits))):
                logits[model] += value * f.weights[start + model]
        else:
            for i in range(start, stop):
                logits[u(f.owners[i])] += value * f.weights[i]
    return True


@inner(fastmath=REORDER, _nrt=False)
def _linear(parameters: np.ndarray, at: int, X: np.ndarray, line: int) -> float:
    logit = parameters[at + X.shape[1]]
    for column in range(u(X.shape[1])):
        logit += parameters[u(at) + column] * X[u(line), column]
    return logit


@lean
def _first_side(f: Packed, X: Rows, row: int, model: int, logits: np.ndarray, ready: bool) -> float:
    line = 0 if len(X.starts) else row
    if f.kind == TREE:
        base = at = f.offsets[model]
        while f.parameters[u(at)] >= 0:
            value = np.float32(X.dense[u(line), u(int(f.parameters[u(at)]))])
            at = base + int(f.parameters[u(at + 2)]) + 3 * (value > f.parameters[u(at + 1)])
        p = f.parameters[u(at + 1)]
    else:
        if f.kind == LINEAR:
            logit = _linear(f.parameters, f.offsets[model], X.dense, line)
        elif ready:
            logit = logits[model]
        else:
            logit = f.parameters[model]
            for entry in range(u(X.starts[row]), u(X.starts[row + 1])):
                column = u(X.columns[entry])
                at = f.column_starts[column]
                size = f.column_starts[column + u(1)] - at
                while size > 1:
                    at += (size >> 1) * (f.owners[u(at + (size >> 1))] <= model)
                    size -= size >> 1
                if size and f.owners[u(at)] == model:
                    logit += X.values[entry] * f.weights[u(at)]
        p = 1 / (1 + np.exp(-logit))
    return (1.0 if p >= 0.5 else 0.0) if f.hard else p


@kernel
def spread(f: Packed, X: Rows, result: np.ndarray) -> None:
    """Add each tree's probabilities to `result`. Nodes that no probability reaches are left out."""
    trees, classes = f.above_leaf.shape
    reach, logits = np.empty(len(f.children)), np.empty(len(f.offsets))
    for row in range(len(result)):
        ready = enter(f, X, row, np.inf, logits)
        for tree in range(trees):
            root = (tree + 1) * (classes - 1) - 1
            reach[root] = 1
            for node in range(root, root - classes + 1, -1):
                here, p = reach[u(node)], 0.0
                if here != 0:
                    p = _first_side(f, X, row, f.model_of[u(node)], logits, ready)
                for side in range(2):
                    child, share = f.children[u(node), side], here * (1 - p if side else p)
                    if child >= 0:
                        reach[u(child)] = share
                    else:
                        result[row, u(~child)] += share


@kernel
def ask(f: Packed, X: Rows, models: np.ndarray, result: np.ndarray) -> None:
    """For each row, the answers of the models that its line names. −1 names none."""
    logits = np.empty(len(f.offsets))
    for row in range(len(models)):
        ready = enter(f, X, row, LOOK_UP_COST * models.shape[1], logits)
        for at in range(models.shape[1]):
            if models[row, at] >= 0:
                result[row, at] = _first_side(f, X, row, models[row, at], logits, ready)


@lean
def _push(reaches: np.ndarray, nodes: np.ndarray, size: int, reach: float, node: int) -> None:
    at = size
    while at and reaches[(at - 1) >> 1] < reach:
        reaches[at], nodes[at] = reaches[(at - 1) >> 1], nodes[(at - 1) >> 1]
        at = (at - 1) >> 1
    reaches[at], nodes[at] = reach, node


@lean
def _drop_top(reaches: np.ndarray, nodes: np.ndarray, size: int) -> None:
    """Remove a heap's largest, leaving `size` entries."""
    at, reach = 0, reaches[size]
    while 2 * at + 1 < size:
        child = 2 * at + 1
        child += reaches[child + 1] > reaches[child]
        if reaches[child] <= reach:
            break
        reaches[at], nodes[at], at = reaches[child], nodes[child], child
    reaches[at], nodes[at] = reach, nodes[size]


@kernel
def best_first(
    f: Packed, X: Rows, labels: np.ndarray, top: np.ndarray, winners: np.ndarray
) -> None:
    """Fill in each row's k most probable classes, their probabilities, and its prediction.

    The open node that most probability reaches is opened next, in whichever tree. A class that is
    met gets its mean over all trees. A class not yet met has no more than that node's reach in any
    tree, so the search is exact when it ends on a reach below the k-th mean.
    """
    (trees, classes), k, models = f.above_leaf.shape, labels.shape[1], len(f.offsets)
    reaches, nodes = np.empty(trees * classes + 1), np.empty(trees * classes + 1, np.int64)
    logits, known, known_for = np.empty(models), np.empty(models), np.empty(models, np.int64)
    met, means = np.empty(classes, np.int64), np.empty(classes)
    met_for = np.empty(classes, np.int64)
    path, budget = np.empty(classes, np.int64), LOOK_UP_COST * trees * (np.log2(classes) + 2 * k)
    for model in range(models):
        known_for[model] = -1
    for label in range(classes):
        met_for[label] = -1

    for row in range(len(labels)):
        ready, size, count = enter(f, X, row, budget, logits), trees, 0
        for tree in range(trees):
            reaches[tree], nodes[tree] = 1.0, (tree + 1) * (classes - 1) - 1
        for place in range(k):
            top[row, place] = 0
        while size:
            floor = top[row, k - 1] * (1 - 2 * TIE)
            if reaches[0] < floor:
                break
            reach, node, size = reaches[0], nodes[0], size - 1
            _drop_top(reaches, nodes, size)
            while node >= 0:
                model = f.model_of[u(node)]
                if known_for[u(model)] != row:
                    known[u(model)] = _first_side(f, X, row, model, logits, ready)
                    known_for[u(model)] = row
                p = known[u(model)]
                side, more, less = int(p < 0.5), reach * max(p, 1 - p), reach * min(p, 1 - p)
                if less > 0 and less >= floor:
                    _push(reaches, nodes, size, less, f.children[u(node), 1 - side])
                    size += 1
                reach, node = more, f.children[u(node), side]
                if not reach >= floor or (size and reach < reaches[0]):
                    break
            if not (reach > 0 and reach >= floor):
                continue
            if node >= 0:
                _push(reaches, nodes, size, reach, node)
                size += 1
                continue
            label, mean = ~node, reach if trees == 1 else 0.0
            if met_for[label] == row:
                continue
            for tree in range(trees if trees > 1 else 0):
                depth, link, reach = 0, f.above_leaf[tree, label], 1.0
                while link >= 0:
                    path[depth], depth, link = link, depth + 1, f.above[link >> 1]
                while depth and reach != 0:
                    depth -= 1
                    model = f.model_of[path[depth] >> 1]
                    if known_for[model] != row:
                        known[model] = _first_side(f, X, row, model, logits, ready)
                        known_for[model] = row
                    reach *= 1 - known[model] if path[depth] & 1 else known[model]
                mean += reach
            mean /= trees
            met_for[label], met[count], means[count] = row, label, mean
            place, count = min(count, k), count + 1
            while place and (mean, -label) > (top[row, place - 1], -labels[row, place - 1]):
                if place < k:
                    top[row, place] = top[row, place - 1]
                    labels[row, place] = labels[row, place - 1]
                place -= 1
            if place < k:
                top[row, place], labels[row, place] = mean, label

        place = count  # the earliest of the classes that nothing reaches fill the list
        for label in range(classes if count < k else 0):
            if met_for[label] != row:
                labels[row, place], place = label, place + 1
                if place == k:
                    break
        winners[row] = labels[row, 0]
        for i in range(count):
            if means[i] >= top[row, 0] * (1 - TIE):
                winners[row] = min(winners[row], met[i])
