"""The compiled steps of a play-off.

A row's leaders stand in the classes' order, and its duels in the order (0, 1), (0, 2), … (1, 2).
"""

from typing import NamedTuple

import numpy as np

from dichotomies.kernels.jit import REORDER, inner, kernel, lean, u
from dichotomies.kernels.node_predict import TIE
from dichotomies.kernels.pooling import BLOCK, LEAST, blocks, deep_decay
from dichotomies.kernels.simd import count_bits, if_less, less_bits, load, lowest_bit, store, zeros
from dichotomies.kernels.tree_predict import Rows


@kernel
def find_leaders(shares: np.ndarray, leaders: np.ndarray) -> None:
    """Fill in each row's most probable classes. The earliest wins a tie, however it rounded."""
    classes, places = shares.shape[1], leaders.shape[1]
    by_class, top = blocks(classes), blocks(places)
    sizes, ties = np.empty(BLOCK, np.int64), np.empty(BLOCK, np.int64)
    for first in range(0, len(shares), BLOCK):
        count = min(BLOCK, len(shares) - first)
        for lane in range(u(count)):
            for label in range(u(classes)):
                by_class[u(BLOCK) * label + lane] = shares[u(first) + lane, label]
        for at in range(BLOCK * places):
            top[at] = -1
        for label in range(classes):
            own = load(by_class, BLOCK * label, BLOCK)
            for at in range(0, BLOCK * places, BLOCK):
                held = load(top, at, BLOCK)
                store(top, at, if_less(held, own, own, held))
                own = if_less(own, held, own, held)
        last = load(top, BLOCK * (places - 1), BLOCK)
        for lane in range(count):
            sizes[lane], ties[lane] = 0, 0
            tied_up_to = top[BLOCK * (places - 1) + lane] * (1 + TIE)
            for place in range(places):  # a NaN leaves the list short, and these then stay
                leaders[first + lane, place] = place
                ties[lane] += top[BLOCK * place + lane] <= tied_up_to
        for label in range(classes):
            own = load(by_class, BLOCK * label, BLOCK)
            clear = less_bits(last * (1 + TIE), own)
            lanes = ~less_bits(own, last * (1 - TIE)) & ((1 << count) - 1)
            while lanes:
                lane, lanes = lowest_bit(lanes), lanes & (lanes - 1)
                is_tied = 1 - ((clear >> lane) & 1)
                if ties[u(lane)] >= is_tied and sizes[u(lane)] < places:
                    leaders[u(first + lane), u(sizes[u(lane)])] = label
                    sizes[u(lane)] += 1
                    ties[u(lane)] -= is_tied


@kernel(allocates=False)
def find_pairs(
    leaders: np.ndarray, classes: int, bits: np.ndarray, before: np.ndarray, found: np.ndarray
) -> None:
    """Each duel's position among the pairs, or −1.

    Each pair's key is a set bit in `bits`, and `before` counts those in all earlier words.
    """
    for row in range(u(len(leaders))):
        duel = u(0)
        for a in range(u(leaders.shape[1])):
            for b in range(a + u(1), u(leaders.shape[1])):
                key = u(leaders[row, a] * classes + leaders[row, b])
                word = bits[key >> u(6)] << (u(63) - (key & u(63)))  # its own bit is the highest
                position = before[key >> u(6)] + count_bits(word) - 1
                found[row, duel] = position if word >> u(63) else -1
                duel += u(1)


@kernel
def couple(
    leaders: np.ndarray, found: np.ndarray, first: np.ndarray, prior: float, shares: np.ndarray
) -> None:
    """Share out the leaders' probability anew, by the coupling of Price et al.

    `first` holds each duel's chance of its earlier class. Where no model was found, the trees'
    odds are filled in.
    """
    places = leaders.shape[1]
    own, scores = np.empty(places), np.empty(places)
    for row in range(u(len(leaders))):
        duel, before, after, best = u(0), 0.0, 0.0, 0.0
        for a in range(u(places)):
            own[a], scores[a] = shares[row, u(leaders[row, a])], 2.0 - places
        for a in range(u(places)):
            for b in range(a + u(1), u(places)):
                odds = (own[a] + LEAST) / ((own[a] + LEAST) + (own[b] + LEAST))
                p = first[row, duel] = odds if found[row, duel] < 0 else first[row, duel]
                scores[a] += 1 / max(p, LEAST)
                scores[b] += 1 / max(1 - p, LEAST)
                duel += u(1)
            scores[a] = ((own[a] + LEAST) ** prior if prior else 1.0) / scores[a]
            before, after, best = before + own[a], after + scores[a], max(best, scores[a])
        for a in range(u(places)):
            score = best if scores[a] >= best * (1 - TIE) else scores[a]
            shares[row, u(leaders[row, a])] = score * (before / after)


class Machines(NamedTuple):
    """The arrays of `SupportVectors`."""

    vectors: Rows  # CSR, or if dense transposed, with BLOCK columns to spare
    class_starts: np.ndarray
    gamma: float
    starts: np.ndarray
    used: np.ndarray
    weights: np.ndarray
    intercepts: np.ndarray


@lean
def _similarities(m: Machines, X: Rows, row: int, label: int, out: np.ndarray) -> None:
    """The kernel between a row and a class's vectors. It spoils up to BLOCK values after them."""
    V, start, stop = m.vectors, m.class_starts[label], m.class_starts[label + 1]
    if len(X.starts):
        length = 0.0
        for entry in range(u(X.starts[row]), u(X.starts[row + 1])):
            length += X.values[entry] * X.values[entry]
        for vector in range(start, stop):
            out[vector] = length
            for entry in range(u(V.starts[vector]), u(V.starts[vector + 1])):
                value = V.values[entry]
                out[vector] += value * (value - 2 * X.dense[0, u(V.columns[entry])])
    for at in range(start, stop, BLOCK):
        squares = load(out, at, BLOCK) if len(X.starts) else zeros(out, BLOCK)
        for column in range(0 if len(X.starts) else len(V.dense)):
            gap = load(V.dense, column * V.dense.shape[1] + at, BLOCK) - X.dense[u(row), u(column)]
            squares = squares + gap * gap
        store(out, at, deep_decay(squares * m.gamma, out))


@inner(fastmath=REORDER, _nrt=False)
def _logit(m: Machines, pair: int, similarities: np.ndarray) -> float:
    logit = m.intercepts[pair]
    for entry in range(u(m.starts[pair]), u(m.starts[pair + 1])):
        logit += m.weights[entry] * similarities[u(m.used[entry])]
    return logit


@kernel
def ask_machines(
    m: Machines, X: Rows, leaders: np.ndarray, found: np.ndarray, first: np.ndarray
) -> None:
    """The chances in the duels that were `found`. A row meets each of its leaders' vectors once."""
    similarities = np.empty(m.class_starts[len(m.class_starts) - 1] + BLOCK)
    for row in range(len(leaders)):
        entries = range(X.starts[row], X.starts[row + 1]) if len(X.starts) else range(0, 0)
        for entry in entries:
            X.dense[0, X.columns[entry]] = X.values[entry]
        for label in leaders[row]:
            _similarities(m, X, row, label, similarities)
        for duel in range(found.shape[1]):
            if found[row, duel] >= 0:
                first[row, duel] = 1 / (1 + np.exp(-_logit(m, found[row, duel], similarities)))
        for entry in entries:
            X.dense[0, X.columns[entry]] = 0
