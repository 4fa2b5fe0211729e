"""Best-of-K: the candidate with the fewest errors, the earliest winning a tie."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from math import fsum
from typing import NamedTuple

import numpy as np

from dichotomies.nodes import Nodes
from dichotomies.tree import Dichotomy, sample_dichotomy
from dichotomies.validation.inputs import Seed
from dichotomies.validation.parameters import check_choice


def candidates(classes: Sequence[int], seed: Seed) -> Iterator[Dichotomy]:
    """An endless stream of uniform trees, so a larger K sees a smaller K's candidates first."""
    rng = np.random.default_rng(seed)
    while True:
        yield sample_dichotomy(classes, rng)


class Improvement(NamedTuple):
    errors: float
    position: int
    tree: Dichotomy


def improvements(nodes: Nodes, trees: Iterable[Dichotomy]) -> list[Improvement]:
    """Each tree that beats all before it on the training rows."""
    found = []
    fewest = np.inf
    for position, tree in enumerate(trees):
        errors = nodes.errors(tree, limit=fewest)
        if errors < fewest:
            found.append(Improvement(errors, position, tree))
            fewest = errors
            if errors <= nodes.least_errors:
                break
    return found


def best_of_each(nodes: Nodes, ks: Sequence[int], seed: Seed) -> dict[int, Dichotomy]:
    """The best of the first K candidates, for each K."""
    if max(ks) == 1:
        return {1: next(candidates(nodes.classes, seed))}
    found = improvements(nodes, islice(candidates(nodes.classes, seed), max(ks)))
    return {k: [step for step in found if step.position < k][-1].tree for k in ks}


def _errors_of_the_best(nodes: Nodes, trees: Sequence[Dichotomy]) -> list[float]:
    best = improvements(nodes, trees)[-1]
    return [best.errors if at == best.position else np.inf for at in range(len(trees))]


def best_of(nodes: Nodes, trees: Sequence[Dichotomy]) -> Dichotomy:
    """Each worker finds the best of its share, so the earliest of their best is the best of all."""
    if len(trees) == 1:
        return trees[0]
    return trees[int(np.argmin(nodes.in_shares(_errors_of_the_best, trees)))]


def scores(nodes: Nodes, trees: Sequence[Dichotomy], on: str, seed: Seed) -> list[float]:
    """Each tree's errors on the training rows, or on a held-out quarter of them."""
    check_choice("selection", on, ("training", "validation"))
    if on == "training":
        return nodes.in_shares(lambda own, share: [own.errors(tree) for tree in share], trees)
    rest, X, y, weights = nodes.hold_out(np.random.default_rng(seed))

    def held_out_errors(own: Nodes, share: Sequence[Dichotomy]) -> list[float]:
        return [fsum(weights[own.predict(tree, X) != y]) if len(y) else 0 for tree in share]

    return rest.in_shares(held_out_errors, trees)
