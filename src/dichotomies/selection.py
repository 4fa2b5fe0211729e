"""Best-of-K: the candidate with the fewest errors, the earliest winning a tie."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np

from dichotomies.nodes import Nodes
from dichotomies.tree import Dichotomy, sample_dichotomy


def candidates(classes: Sequence[int], seed: Any) -> Iterator[Dichotomy]:
    """An endless stream of uniform trees, so a larger K sees a smaller K's candidates first."""
    rng = np.random.default_rng(seed)
    while True:
        yield sample_dichotomy(classes, rng)


def leaders(nodes: Nodes, trees: Iterable[Dichotomy]) -> list[tuple[int, int, Dichotomy]]:
    """(errors, position, tree) of each tree that beats all before it on the training rows."""
    found: list[tuple[int, int, Dichotomy]] = []
    fewest = np.inf
    for position, tree in enumerate(trees):
        errors = nodes.errors(tree, limit=fewest)
        if errors < fewest:
            found.append((errors, position, tree))
            fewest = errors
            if errors <= nodes.least_errors:
                break
    return found


def best_of_each(nodes: Nodes, ks: Sequence[int], seed: Any) -> dict[int, Dichotomy]:
    """The best of the first K candidates, for each K."""
    if max(ks) == 1:
        return {1: next(candidates(nodes.classes, seed))}
    found = leaders(nodes, islice(candidates(nodes.classes, seed), max(ks)))
    return {k: [tree for _, position, tree in found if position < k][-1] for k in ks}


def scores(nodes: Nodes, trees: Sequence[Dichotomy], on: str, seed: Any) -> list[int]:
    """Each tree's errors on the training rows, or on a held-out quarter of them."""
    if on == "training":
        return [nodes.errors(tree) for tree in trees]
    if on != "validation":
        raise ValueError(f'selection must be "training" or "validation", not {on!r}.')
    rest, X, y = nodes.hold_out(np.random.default_rng(seed))
    return [int((rest.train(tree).predict(X) != y).sum()) if len(y) else 0 for tree in trees]
