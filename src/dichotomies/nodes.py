"""The node models of one training set, shared by every tree that is tried on it."""

from collections import OrderedDict
from copy import copy
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from dichotomies.learners import routing
from dichotomies.learners.base import Fit
from dichotomies.learners.choosing import make_learner
from dichotomies.seeds import seed_for
from dichotomies.trained import TrainedTree
from dichotomies.tree import Dichotomy

CACHE_BYTES = 2**29


class Node(NamedTuple):
    fit: Fit
    classes: np.ndarray  # the first group's, then the second's
    first_count: int
    size: int  # bytes, roughly


def group_of(classes: Any) -> int:
    """A set of classes as a bit mask."""
    return sum(1 << int(label) for label in classes)


def members(group: int) -> list[int]:
    return [label for label in range(group.bit_length()) if group >> label & 1]


def sides(tree: Dichotomy) -> list[tuple[int, int]]:
    """The two groups at each of a tree's merges."""
    groups = [1 << label for label in tree.classes]
    for a, b in tree.merges:
        groups.append(groups[a] | groups[b])
    return [(groups[a], groups[b]) for a, b in tree.merges]


class Nodes:
    """Fits a node the first time it is asked for, and keeps the most recently used ones.

    Classes are the numbers 0 to c − 1, and each has rows. A node's model depends on its two groups
    of classes alone, never on the tree or on what was fitted before, so sharing it is exact.
    """

    def __init__(
        self,
        estimator: Any,
        X: np.ndarray,
        y: np.ndarray,
        engine: str = "auto",
        hard: bool = False,
        cache_bytes: int = CACHE_BYTES,
    ) -> None:
        by_class = np.argsort(y, kind="stable")
        self.X, self.y = (
            np.ascontiguousarray(X[by_class], dtype=np.float64),
            y[by_class].astype(np.int64),
        )
        self.sizes = np.bincount(self.y)
        self.classes = list(range(len(self.sizes)))
        self.starts = np.append(0, np.cumsum(self.sizes))
        self.estimator, self.engine, self.hard = estimator, engine, hard
        self.learner = make_learner(estimator, engine, self.X, self.starts)
        self._cache: OrderedDict[tuple[int, int], Node] = OrderedDict()
        self._free_bytes = cache_bytes

    def for_worker(self, workers: int) -> "Nodes":
        """The same training set with an empty share of the cache."""
        twin = copy(self)
        twin._cache, twin._free_bytes = OrderedDict(), CACHE_BYTES // workers
        return twin

    def node(self, first: int, second: int) -> Node:
        """The node between two groups. Its first group is the one with the earliest class."""
        key = (first, second) if first & -first < second & -second else (second, first)
        if node := self._cache.get(key):
            self._cache.move_to_end(key)
            return node
        a, b = members(key[0]), members(key[1])
        fit = self.learner.fit(np.array(a), np.array(b), seed_for(a, b))
        size = self.learner.size_of(fit) + 1000
        node = self._cache[key] = Node(fit, np.array(a + b), len(a), size)
        self._free_bytes -= size
        while self._free_bytes < 0 and self._cache:
            self._free_bytes += self._cache.popitem(last=False)[1].size
        return node

    def first_side(self, first: Any, second: Any, X: np.ndarray) -> np.ndarray:
        """Each row's probability of the classes `first`, when trained against `second`."""
        p = self.node(group_of(first), group_of(second)).fit.model.first_side(X)
        return p if min(first) < min(second) else 1 - p

    def right_side(self, node: Node) -> np.ndarray:
        """The probability that each of a node's training rows gets for its own group."""
        first_rows = self.sizes[node.classes[: node.first_count]].sum()
        return np.concatenate([node.fit.fitted[:first_rows], 1 - node.fit.fitted[first_rows:]])

    def rows_of(self, label: int) -> np.ndarray:
        return self.X[self.starts[label] : self.starts[label + 1]]

    def hold_out(self, rng: np.random.Generator) -> tuple["Nodes", np.ndarray, np.ndarray]:
        """Nodes on three quarters of each class, and the X and y of the rest."""
        held = np.concatenate([rng.permutation(size) < size // 4 for size in self.sizes])
        rest = Nodes(self.estimator, self.X[~held], self.y[~held], self.engine, self.hard)
        return rest, self.X[held], self.y[held]

    def train(self, tree: Dichotomy) -> TrainedTree:
        return TrainedTree(tree, [self.node(*pair).fit.model for pair in sides(tree)], self.hard)

    def errors(self, tree: Dichotomy, limit: float = np.inf) -> int:
        """The tree's training errors, or at least `limit` as soon as that many are certain.

        Small subtrees come first. Their errors are errors of the whole tree, so a hopeless tree is
        dropped before its largest nodes are fitted.
        """
        merges, own = np.array(tree.merges), np.ones(len(self.X))
        offsets, parameters = np.zeros(len(merges), np.int64), np.empty(0)
        errors = used = 0
        for merge, pair in enumerate(sides(tree)):
            fit, classes, first_count, _ = self.node(*pair)
            model = fit.on_training_rows
            errors += routing.join_subtrees(
                *(self.X, self.y, self.starts, self.hard, merges, merge, classes, first_count),
                *(fit.fitted, model.kind, parameters, offsets, own),
            )
            if errors >= limit:
                break
            offsets[merge], end = used, used + len(model.parameters)
            if end > len(parameters):
                parameters = np.concatenate([parameters[:used], np.empty(4 * end)])
            parameters[used:end], used = model.parameters, end
        return errors

    @cached_property
    def least_errors(self) -> int:
        """The errors that no classifier avoids, because equal rows have different classes."""
        as_bytes = self.X.view(np.dtype((np.void, self.X.itemsize * self.X.shape[1]))).ravel()
        row = np.unique(as_bytes, return_inverse=True)[1]
        pairs, counts = np.unique(row * len(self.classes) + self.y, return_counts=True)
        majority = np.zeros(row.max() + 1, np.int64)
        np.maximum.at(majority, pairs // len(self.classes), counts)
        return int(len(row) - majority.sum())
