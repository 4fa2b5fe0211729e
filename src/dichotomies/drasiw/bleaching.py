"""From the counters that a row addresses to its class."""

import numpy as np

from dichotomies.kernels.bleaching import BLEACHINGS, decide
from dichotomies.tree import Dichotomy

_LEAST_SHORTFALL = 1e-6  # of a side that lost a tie


class Decider:
    """One system: flat, or hierarchical along a tree over the class numbers 0, 1, ..."""

    def __init__(self, sizes: np.ndarray, bleaching: str, tree: Dichotomy | None = None) -> None:
        self.sizes, self.rule = sizes, BLEACHINGS.index(bleaching)
        self.children = np.array(tree.merges if tree else [], np.int64).reshape(-1, 2)
        self.sides = np.eye(len(sizes) + len(self.children) if tree else 0, len(sizes), dtype=bool)
        for node, (a, b) in enumerate(self.children, len(sizes)):
            self.sides[node] = self.sides[a] | self.sides[b]

    def __call__(self, found: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each row's class and, if flat, each class's part of the value that decided."""
        answers, evidence = np.empty(len(found), np.int64), np.zeros(found.shape[:2])
        sizes = self.sizes.astype(np.float64)
        decide(found, sizes, self.rule, self.sides, self.children, answers, evidence)
        return answers, evidence


def path_evidence(
    found: np.ndarray, sizes: np.ndarray, bleaching: str, tree: Dichotomy
) -> np.ndarray:
    """For each row and class, minus the sum of its sides' shortfalls at the nodes above it."""
    groups = {k: ([k], found[:, k]) for k in range(len(sizes))}
    result = np.zeros(found.shape[:2])
    for node, children in enumerate(tree.merges, len(sizes)):
        (first, a), (second, b) = map(groups.pop, children)
        decider = Decider(np.array([sizes[first].sum(), sizes[second].sum()]), bleaching)
        winners, evidence = decider(np.ascontiguousarray(np.stack([a, b], axis=1)))
        for side, classes in enumerate((first, second)):
            shortfall = np.maximum(1 - evidence[:, side], _LEAST_SHORTFALL) * (winners != side)
            result[:, classes] -= shortfall[:, None]
        groups[node] = (first + second, a + b)
    return result
