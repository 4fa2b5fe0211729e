"""Compiled pooling of linear trees, with one row in each lane of a vector."""

from typing import Any

import numpy as np

from dichotomies.kernels.jit import inner, kernel, lean, u
from dichotomies.kernels.node_predict import TIE
from dichotomies.kernels.simd import decay, if_less, load, store, zeros
from dichotomies.kernels.tree_predict import SPARSE, Packed, Rows, enter

BLOCK = 32  # rows side by side: several vectors, so that the processor can overlap their steps
LEAST = 1e-12  # a node that is certain, as CART's are, must not make a logarithm infinite


@inner
def blocks(count: int) -> np.ndarray:
    """Room for so many vectors, none of which straddles two cache lines."""
    raw = np.empty(count * BLOCK + 8)
    return raw[-np.int64(raw.ctypes.data) % 64 // 8 :]


@inner(forceinline=True)
def deep_decay(z: Any, like: np.ndarray) -> Any:
    """exp(−|z|) to 12 digits, until it underflows."""
    root = decay(z * 0.25, like)
    return (root * root) * (root * root)


@lean
def _logits(f: Packed, X: Rows, first: int, count: int, room: np.ndarray, out: np.ndarray) -> None:
    """Every model's logits for `count` rows, in the first of its two vectors in `out`."""
    models, width = len(f.offsets), X.dense.shape[1]
    for lane in range(count):
        enter(f, X, first + lane, np.inf, room[:models])
        if f.kind == SPARSE:
            for model in range(u(models)):
                out[u(2 * BLOCK) * model + u(lane)] = room[model]
        else:
            line = u(0 if len(X.starts) else first + lane)
            for column in range(u(width)):
                room[u(BLOCK) * column + u(lane)] = X.dense[line, column]
    for a in range(0, 0 if f.kind == SPARSE else models, 3):  # three share each load of a column
        b, c, w = min(a + 1, models - 1), min(a + 2, models - 1), f.parameters
        i, j, k = u(f.offsets[a]), u(f.offsets[b]), u(f.offsets[c])
        x = y = z = zeros(room, BLOCK)
        for column in range(u(width)):
            values = load(room, u(BLOCK) * column, BLOCK)
            x, y = x + values * w[i + column], y + values * w[j + column]
            z = z + values * w[k + column]
        store(out, 2 * BLOCK * a, x + w[i + u(width)])
        store(out, 2 * BLOCK * b, y + w[j + u(width)])
        store(out, 2 * BLOCK * c, z + w[k + u(width)])


@lean
def _sides(sides: np.ndarray, models: int, geometric: bool) -> None:
    """Replace each model's logits by both sides' probabilities, or by their logarithms."""
    least = np.log(LEAST)
    for at in range(0, 2 * BLOCK * models, 2 * BLOCK):
        z = load(sides, at, BLOCK)
        if geometric:
            e = decay(z, sides)
            # log(1 + e) = 2 artanh s + log √2, and this s is small enough for a short series
            s = (e + (1 - 2**0.5)) / (e + (1 + 2**0.5))
            t = s * s
            tail = 2 / 9 + t * (2 / 11 + t * (2 / 13 + t * (2 / 15 + t * (2 / 17))))
            both = s * (2 + t * (2 / 3 + t * (2 / 5 + t * (2 / 7 + t * tail)))) + np.log(2) / 2
            first, second = if_less(z, 0, z, 0) - both, if_less(z, 0, 0, 0 - z) - both
            first = if_less(first, least, least, first)
            second = if_less(second, least, least, second)
        else:
            e = deep_decay(z, sides)
            first = if_less(z, 0, e, 1) / (1 + e)
            second = 1 - first
        store(sides, at, first)
        store(sides, at + BLOCK, second)


@lean
def _add_tree(
    f: Packed, tree: int, sides: np.ndarray, geometric: bool, reach: np.ndarray, sums: np.ndarray
) -> None:
    """`reach` has a vector for each class, and then for each of the tree's nodes."""
    classes = f.above_leaf.shape[1]
    shift = classes - tree * (classes - 1)
    store(reach, BLOCK * (2 * classes - 2), zeros(reach, BLOCK) + (0.0 if geometric else 1.0))
    for node in range((tree + 1) * (classes - 1) - 1, tree * (classes - 1) - 1, -1):
        here = load(reach, BLOCK * (node + shift), BLOCK)
        for side in range(2):
            child = f.children[u(node), side]
            step = load(sides, BLOCK * (2 * f.model_of[u(node)] + side), BLOCK)
            below = here + step if geometric else here * step
            store(reach, BLOCK * (child + shift if child >= 0 else ~child), below)
    for at in range(0, BLOCK * classes, BLOCK):
        store(sums, at, load(sums, at, BLOCK) + load(reach, at, BLOCK))


@lean
def _normalise(sums: np.ndarray, classes: int, trees: int, geometric: bool) -> None:
    """Turn the sums over the trees into probabilities, with exact ties."""
    top, total = load(sums, 0, BLOCK), zeros(sums, BLOCK)
    for at in range(0, BLOCK * classes, BLOCK):
        top = if_less(top, load(sums, at, BLOCK), load(sums, at, BLOCK), top)
    for at in range(0, BLOCK * classes, BLOCK):
        own = load(sums, at, BLOCK)
        own = deep_decay((own - top) * (1 / trees), sums) if geometric else own / top
        own = if_less(own, 1 - TIE, own, 1)
        store(sums, at, own)
        total = total + own
    factor = 1 / total
    for at in range(0, BLOCK * classes, BLOCK):
        store(sums, at, load(sums, at, BLOCK) * factor)


@kernel
def pool(f: Packed, X: Rows, geometric: bool, result: np.ndarray) -> None:
    """Fill in the mean of the trees' probabilities, or their geometric mean scaled to sum to 1."""
    (trees, classes), models = f.above_leaf.shape, len(f.offsets)
    room = blocks(X.dense.shape[1] + models // BLOCK + 1)
    sides, reach, sums = blocks(2 * models), blocks(2 * classes), blocks(classes)
    for first in range(0, len(result), BLOCK):
        count = min(BLOCK, len(result) - first)
        _logits(f, X, first, count, room, sides)
        _sides(sides, models, geometric)
        for at in range(BLOCK * classes):
            sums[at] = 0
        for tree in range(trees):
            _add_tree(f, tree, sides, geometric, reach, sums)
        _normalise(sums, classes, trees, geometric)
        for lane in range(u(count)):
            for label in range(u(classes)):
                result[u(first) + lane, label] = sums[u(BLOCK) * label + lane]
