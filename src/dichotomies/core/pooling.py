"""Beyond the mean of the trees: geometric pooling, and a play-off among the leading classes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import softmax

from dichotomies import forest
from dichotomies.forest import Forest, largest, with_exact_ties
from dichotomies.kernels import tree_predict
from dichotomies.nodes import Groups, Nodes
from dichotomies.trained import TrainedTree
from dichotomies.validation import inputs

LEAST = 1e-12  # a node that is certain, as CART's are, must not make a logarithm infinite
PAIRS_PER_PLACE = 4  # a class keeps at most this many rivals for each place in the play-off
SCOUTS = 3  # trees that look for a class's rivals; more find hardly any others
ROWS_PER_CLASS = 100  # on which they look
_BATCH_VALUES = 2**19


@dataclass(frozen=True)
class Playoff:
    places: int
    pairs: np.ndarray  # a × classes + b, with a < b, in order
    models: list[Any]  # each gives the probability of its pair's a

    @classmethod
    def train(cls, nodes: Nodes, trees: Forest, places: int) -> "Playoff":
        """A class's rivals are those that take most probability among its own rows' leaders."""
        count, places = len(nodes.classes), min(places, len(nodes.classes))
        strides = -(-nodes.sizes // ROWS_PER_CLASS)
        rows = np.flatnonzero(
            (np.arange(len(nodes.y)) - nodes.starts[nodes.y]) % strides[nodes.y] == 0
        )
        leaders, shares = Forest(trees.trees[:SCOUTS], trees.width).top_k(nodes.take(rows), places)
        own = np.broadcast_to(nodes.y[rows, None], leaders.shape)
        met = (leaders != own) & (shares > 0)
        keys, pair_of = np.unique((own * count + leaders)[met], return_inverse=True)
        keys = keys[np.lexsort((-np.bincount(pair_of, shares[met]), keys // count))]
        a, b = np.divmod(keys, count)
        kept = np.arange(len(keys)) - np.searchsorted(a, a) < PAIRS_PER_PLACE * places
        pairs = np.unique((np.minimum(a, b) * count + np.maximum(a, b))[kept])
        return cls(places, pairs, [*nodes.models_of(groups_of_pairs(pairs, count)).values()])


def groups_of_pairs(pairs: np.ndarray, classes: int) -> list[Groups]:
    return [((key // classes,), (key % classes,)) for key in pairs.tolist()]


def paths(trees: Sequence[TrainedTree]) -> Any:
    """Which sides lead to each class: a row for each tree and class, and a column for each model's
    first side and then for each one's second."""
    models, model_of = forest.distinct_models(trees)
    _, above, above_leaf = forest.links(trees)
    leaves, sides, rows, columns = np.arange(above_leaf.size), above_leaf.ravel(), [], []
    while len(leaves):
        rows.append(leaves)
        columns.append(model_of[sides // 2] + len(models) * (sides % 2))
        sides = above[sides // 2]
        leaves, sides = leaves[sides >= 0], sides[sides >= 0]
    places = np.concatenate(rows), np.concatenate(columns)
    return sparse.csr_array((np.ones(len(places[0])), places), (above_leaf.size, 2 * len(models)))


class Pooled:
    """Answers like a `Forest`, but needs every node for every row."""

    def __init__(self, trees: Forest, pooling: str, playoff: Playoff | None) -> None:
        self.forest, self.pooling, self.playoff = trees, pooling, playoff

    @cached_property
    def _nodes(self) -> tuple[list[Any], Any]:
        trees = self.forest.trees
        summed = sparse.hstack([sparse.eye_array(self.forest.classes)] * len(trees))
        return forest.distinct_models(trees)[0], (summed @ paths(trees)).tocsr()

    @cached_property
    def _packed_pairs(self) -> tree_predict.Packed:
        assert self.playoff
        return forest.packed_models(self.playoff.models, self.forest.width)

    def _summed_logs(self, X: Any) -> np.ndarray:
        if self.forest.is_linear:
            return self.forest.summed_logs(X, LEAST)
        models, on_paths = self._nodes
        first = np.array([model.first_side(X) for model in models])
        return (on_paths @ np.log(np.maximum(np.vstack([first, 1 - first]), LEAST))).T

    def of_trees(self, X: Any) -> np.ndarray:
        if self.pooling == "mean" or self.forest.classes == 1:
            return self.forest.predict_proba(X)
        trees, classes = len(self.forest.trees), self.forest.classes
        result = np.empty((inputs.count(X), classes))
        step = max(_BATCH_VALUES // (trees * classes), 1 if self.forest.is_linear else 2000)
        for start in range(0, len(result), step):
            rows = inputs.take(X, np.arange(start, min(start + step, len(result))))
            result[start : start + step] = softmax(self._summed_logs(rows) / trees, axis=1)
        return with_exact_ties(result)

    def _duels(self, X: Any, shares: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each row's leaders in the classes' order, and each one's chance against each other."""
        assert self.playoff
        places, pairs, models = self.playoff.places, self.playoff.pairs, self.playoff.models
        leaders = np.sort(largest(shares, places)[0], axis=1)
        a, b = (leaders[:, side] for side in np.triu_indices(places, 1))
        of_a, of_b = (np.take_along_axis(shares, side, axis=1) + LEAST for side in (a, b))
        first = np.ascontiguousarray(of_a / (of_a + of_b))  # the trees' odds, where no model is
        if models:
            keys = a * self.forest.classes + b
            found = np.searchsorted(pairs, keys).clip(max=len(pairs) - 1)
            found = np.ascontiguousarray(np.where(pairs[found] == keys, found, -1))
            if self.forest.compiled:
                packed = self._packed_pairs
                tree_predict.ask(
                    packed, forest.rows_for(packed, X, self.forest.width), found, first
                )
            for at in () if self.forest.compiled else np.unique(found[found >= 0]):
                rows, columns = np.nonzero(found == at)
                first[rows, columns] = models[at].first_side(inputs.take(X, rows))
        chances = np.ones((len(shares), places, places))
        upper = np.triu_indices(places, 1)
        chances[:, *upper], chances[:, *upper[::-1]] = first, 1 - first
        return leaders, np.maximum(chances, LEAST)

    def duels_of(self, X: Any, label: int) -> dict[int, float]:
        """One row's chances of a class against each other leader, if it is a leader itself."""
        (leaders,), (chances,) = self._duels(X, self.of_trees(X))
        lines = chances[leaders == label]
        return {
            int(r): float(p)
            for line in lines
            for r, p in zip(leaders, line, strict=True)
            if r != label
        }

    def after_playoff(self, X: Any, shares: np.ndarray) -> np.ndarray:
        """The leaders' probability is shared out anew, by the coupling of Price et al."""
        if self.playoff is None or self.playoff.places < 2:
            return shares
        shares, step = (
            shares.copy(),
            1 + _BATCH_VALUES * 4 // (self.playoff.places**2 + shares.shape[1]),
        )
        for start in range(0, len(shares), step):
            part = shares[start : start + step]
            rows = X if step >= len(shares) else inputs.take(X, np.arange(start, start + len(part)))
            leaders, chances = self._duels(rows, part)
            scores = 1 / ((1 / chances).sum(axis=2) - (self.playoff.places - 1))
            total = np.take_along_axis(part, leaders, axis=1).sum(axis=1, keepdims=True)
            np.put_along_axis(
                part, leaders, total * scores / scores.sum(axis=1, keepdims=True), axis=1
            )
        return with_exact_ties(shares)

    def predict_proba(self, X: Any) -> np.ndarray:
        return self.after_playoff(X, self.of_trees(X))

    def predict(self, X: Any) -> np.ndarray:
        return self.top_k(X, 1)[0][:, 0]

    def top_k(self, X: Any, k: int) -> tuple[np.ndarray, np.ndarray]:
        count, step = inputs.count(X), 1 + 2**24 // self.forest.classes
        batches = (
            inputs.take(X, np.arange(at, min(at + step, count))) for at in range(0, count, step)
        )
        labels, shares = zip(
            *(largest(self.predict_proba(rows), k) for rows in batches), strict=True
        )
        return np.vstack(labels), np.vstack(shares)
