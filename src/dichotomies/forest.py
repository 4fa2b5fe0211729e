"""The fitted trees of a classifier: one value that predicts, explains and exports."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from dichotomies.core import packing
from dichotomies.core.pooling import Duels, Playoff
from dichotomies.kernels import tree_predict, voting
from dichotomies.kernels.node_predict import LINEAR, TIE, TREE
from dichotomies.kernels.pooling import LEAST, pool
from dichotomies.kernels.tree_predict import SPARSE, Packed, Rows
from dichotomies.trained import TrainedTree, most_probable
from dichotomies.tree import Dichotomy
from dichotomies.validation import inputs
from dichotomies.validation.inputs import Codes, Floats, Matrix, Table

MAX_SEARCHED = 64  # for a larger k, sorting all probabilities is quicker than a search
FEW_CLASSES = 32  # then it is quicker to send many dense rows through every node
MAX_POOLED_WORK = 12_000  # up to here, asking every linear node is quicker than counting votes
BATCH_VALUES = 2**19


class Step(NamedTuple):
    """One node on the way from the root to a class."""

    node: int | None  # its position in `structure_.splits()` and in `estimators_`
    taken: frozenset[Hashable]  # the classes on the side that the path takes
    other: frozenset[Hashable]
    probability: float  # of that side
    product: float  # of the probabilities so far


@dataclass(frozen=True, eq=False)
class Forest:
    """Trees over the classes 0 to c − 1, for rows that have `width` columns if they are numbers."""

    trees: Sequence[TrainedTree]
    width: int
    labels: NDArray = field(default_factory=lambda: np.empty(0))  # of the classes, to explain by
    pooling: str = "mean"
    playoff: Playoff | None = None

    @property
    def classes(self) -> int:
        return len(self.trees[0].tree.classes)

    @property
    def compiled(self) -> bool:
        return packing.is_compiled(self.trees[0].models)

    @property
    def _is_plain(self) -> bool:
        """Then a search can leave out most nodes."""
        return self.classes == 1 or (self.pooling == "mean" and self.playoff is None)

    @cached_property
    def _packed(self) -> Packed:
        return packing.packed_trees(self.trees, self.width)

    @cached_property
    def _duels(self) -> Duels | None:
        return Duels(self.playoff, self.classes, self.width) if self.playoff else None

    def _rows(self, X: Matrix) -> Rows:
        return packing.rows_of(X, self.width, self._packed.kind == SPARSE)

    def structure(self, tree: int) -> Dichotomy:
        return self.trees[tree].tree.relabel(self.labels)

    def paths(self) -> sparse.csr_array:
        """Which sides lead to each class: a row for each tree and class, and a column for each
        distinct model's first side and then for each one's second."""
        models, model_of = packing.distinct_models(self.trees)
        _, above, above_leaf = packing.links(self.trees)
        leaves, sides, rows, columns = np.arange(above_leaf.size), above_leaf.ravel(), [], []
        while len(leaves):
            rows.append(leaves)
            columns.append(model_of[sides // 2] + len(models) * (sides % 2))
            sides = above[sides // 2]
            leaves, sides = leaves[sides >= 0], sides[sides >= 0]
        places, shape = (np.hstack(rows), np.hstack(columns)), (above_leaf.size, 2 * len(models))
        return sparse.csr_array((np.ones(len(places[0])), places), shape)

    def _node_by_node(self, X: Table) -> bool:
        if not self.compiled:
            return True
        is_dense = isinstance(X, np.ndarray) and X.shape[1] == self.width
        return is_dense and len(X) >= packing.MANY_ROWS and self.classes <= FEW_CLASSES

    def _mean(self, X: Table) -> Floats:
        if self._node_by_node(X):
            result = np.asarray(sum(tree.predict_proba(X) for tree in self.trees), np.float64)
        else:
            result = np.zeros((inputs.count(X), self.classes))
            tree_predict.spread(self._packed, self._rows(X), result)
        result /= len(self.trees)
        return with_exact_ties(result)

    @cached_property
    def _mean_paths(self) -> sparse.csr_array:
        by_class = sparse.hstack([sparse.eye_array(self.classes)] * len(self.trees))
        return (by_class @ self.paths()).tocsr() / len(self.trees)

    def _geometric_mean(self, X: Table) -> Floats:
        first = np.array([model.first_side(X) for model in packing.distinct_models(self.trees)[0]])
        logs = (self._mean_paths @ np.log(np.maximum(np.vstack([first, 1 - first]), LEAST))).T
        shares = np.exp(logs - logs.max(axis=1, keepdims=True), order="C")
        return with_exact_ties(shares / shares.sum(axis=1, keepdims=True))

    def pooled(self, X: Table, pooling: str) -> Floats:
        """The probabilities before any play-off."""
        if self.compiled and self._packed.kind != TREE:
            result = np.empty((inputs.count(X), self.classes))
            pool(self._packed, self._rows(X), pooling == "geometric", result)
            return result
        return self._mean(X) if pooling == "mean" or self.classes == 1 else self._geometric_mean(X)

    def _in_batches(self, X: Table) -> Iterator[Floats]:
        """The probabilities, a few megabytes at a time."""
        duels = self.playoff.places**2 if self.playoff else 0
        step = max(BATCH_VALUES // (self.classes + duels), 32)
        is_dense = self.compiled and self._packed.kind != SPARSE
        step = step if is_dense else max(step, 4000)  # the others pay much for each call
        for rows in inputs.batches(X, step):
            shares = self.pooled(rows, self.pooling)
            yield self._duels.decide(rows, shares, copy=False) if self._duels else shares

    def predict_proba(self, X: Table) -> Floats:
        return self._mean(X) if self._is_plain else np.vstack([*self._in_batches(X)])

    def _search(self, X: Matrix, k: int) -> tuple[Codes, Floats, Codes]:
        count = X.shape[0]
        found = np.empty((count, k), np.int64), np.empty((count, k)), np.empty(count, np.int64)
        tree_predict.best_first(self._packed, self._rows(X), *found)
        return found

    @cached_property
    def _weights_by_model(self) -> tuple[NDArray, NDArray, NDArray]:
        return packing.by_model(packing.distinct_models(self.trees)[0], self.width)

    def _suits_votes(self, X: Matrix) -> bool:
        if self._packed.kind != SPARSE and not isinstance(X, np.ndarray):
            return False
        return packing.is_batch(self._packed, X.shape[0])

    def _by_all_nodes(self, X: Table) -> Codes:
        return np.concatenate([shares.argmax(axis=1) for shares in self._in_batches(X)])

    def predict(self, X: Table) -> Codes:
        if not self._is_plain:
            return self._by_all_nodes(X)
        # On one small tree, votes would save less than it costs to load their code.
        if not self.compiled or (len(self.trees) == 1 and self._node_by_node(X)):
            return most_probable(self._mean(X))
        if not self._suits_votes(X):
            return self._search(X, 1)[2]
        is_soft_ensemble = len(self.trees) > 1 and not self._packed.hard
        is_small = self.classes * (self.width + 40) <= MAX_POOLED_WORK
        if self._packed.kind == LINEAR and is_soft_ensemble and is_small:
            return self._by_all_nodes(X)
        winners, step = np.empty(inputs.count(X), np.int64), 1 + BATCH_VALUES // len(self.trees)
        weights = Rows(np.zeros((1, self.width)), *self._weights_by_model)
        for at, rows in zip(range(0, len(winners), step), inputs.batches(X, step), strict=True):
            voting.by_votes(self._packed, weights, self._rows(rows), winners[at : at + step])
        if len(unsettled := np.flatnonzero(winners < 0)):
            winners[unsettled] = self._search(inputs.take(X, unsettled), 1)[2]
        return winners

    def top_k(self, X: Table, k: int) -> tuple[Codes, Floats]:
        if not self._is_plain:
            codes, shares = zip(*(largest(part, k) for part in self._in_batches(X)), strict=True)
            return np.vstack(codes), np.vstack(shares)
        if not self.compiled or k > MAX_SEARCHED:
            return largest(self._mean(X), k)
        labels, top, winners = self._search(X, k)
        is_tied = (winners != labels[:, 0]) | (top[:, 1:2] >= top[:, :1] * (1 - TIE)).any(axis=1)
        if len(tied := np.flatnonzero(is_tied)):
            labels[tied], top[tied] = largest(self._mean(inputs.take(X, tied)), k)
        return labels, top

    def explain(self, X: Table, label: Hashable, tree: int) -> list[Step]:
        """For one row, a tree's nodes on the way to a label, and then that label's duels."""
        labels, trained = self.labels.tolist(), self.trees[tree]
        if label is not None and label not in labels:
            raise ValueError(f"The tree has no class {label!r}.")
        code = int(self.predict(X)[0]) if label is None else labels.index(label)
        label, steps, product = labels[code], [], 1.0
        for node, (first, second) in enumerate(self.structure(tree).splits()):
            if label in first or label in second:
                p = float(trained.models[-1 - node].first_side(X)[0])
                p = float(p >= 0.5) if trained.hard else p
                taken, other, p = (first, second, p) if label in first else (second, first, 1 - p)
                product *= p
                steps.append(Step(node, taken, other, p, product))
        if self._duels and steps:
            final = float(self.predict_proba(X)[0, code])
            shares = self.pooled(X, self.pooling)
            for rival, p in self._duels.chances_of(X, shares, code).items():
                steps.append(Step(None, frozenset([label]), frozenset([labels[rival]]), p, final))
        return steps


def widened(shares: Floats, labels: NDArray, classes: NDArray) -> Floats:
    """The probabilities of some `labels`, with zeros for the rest of the sorted `classes`."""
    if len(labels) == len(classes):
        return shares
    result = np.zeros((len(shares), len(classes)))
    result[:, classes.searchsorted(labels)] = shares
    return result


def with_exact_ties(probabilities: Floats) -> Floats:
    """Leaders that differ only by rounding become equal, so that argmax agrees with `predict`."""
    top = probabilities.max(axis=1, keepdims=True)
    np.copyto(probabilities, top, where=probabilities >= top * (1 - TIE))
    return probabilities


def largest(probabilities: Floats, k: int) -> tuple[Codes, Floats]:
    """Each row's k most probable classes, the earliest first among equals, and their values."""
    if k == 1:
        labels = probabilities.argmax(axis=1, keepdims=True)
        return labels, np.take_along_axis(probabilities, labels, axis=1)
    if 8 * k < probabilities.shape[1]:  # then only those from the k-th largest up are sorted
        least = np.partition(probabilities, -k, axis=1)[:, -k, None]
        above, level = probabilities > least, probabilities == least
        wanted = above | (level & (level.cumsum(axis=1) <= k - above.sum(axis=1, keepdims=True)))
        if wanted.sum() == k * len(wanted):
            labels = wanted.nonzero()[1].reshape(-1, k)
            order, values = largest(np.take_along_axis(probabilities, labels, axis=1), k)
            return np.take_along_axis(labels, order, axis=1), values
    labels = np.argsort(-probabilities, axis=1, kind="stable")[:, :k]
    return labels, np.take_along_axis(probabilities, labels, axis=1)
