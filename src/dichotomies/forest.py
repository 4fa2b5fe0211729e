"""Prediction with one or more trained trees over the same classes."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from dichotomies.kernels import tree_predict, voting
from dichotomies.kernels.node_predict import LINEAR, TIE, TREE
from dichotomies.learners.base import CompiledModel, SparseModel, csr_parts
from dichotomies.trained import TrainedTree, most_probable

MAX_SEARCHED = 64  # for a larger k, sorting all probabilities is quicker than a search
FEW_CLASSES, MANY_ROWS = 32, 256  # then it is quicker to send all dense rows through every node
WEIGHTS_PER_ROW = 2000  # with more sparse weights, spreading them out costs more than votes save
_NOT_SPARSE = (np.empty(0, np.int64), np.empty(0, np.int32), np.empty(0))


def links(trees: Sequence[TrainedTree]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The `children`, `above` and `above_leaf` of `tree_predict.Packed`."""
    classes = len(trees[0].tree.classes)
    merges = np.array([trained.tree.merges for trained in trees], np.int64)
    first_nodes = (classes - 1) * np.arange(len(trees))[:, None, None]
    children = np.where(merges < classes, ~merges, merges - classes + first_nodes).reshape(-1, 2)
    above = np.full((len(trees), 2 * classes - 1), -1)
    sides = np.arange(children.size).reshape(len(trees), -1)
    np.put_along_axis(above, merges.reshape(len(trees), -1), sides, axis=1)
    return children, above[:, classes:].flatten(), above[:, :classes].copy()


def _pack(trees: Sequence[TrainedTree], width: int) -> tree_predict.Packed:
    children, above, above_leaf = links(trees)
    models, model_of = distinct_models(trees)
    return packed_models(models, width)._replace(
        children=children,
        above=above,
        above_leaf=above_leaf,
        model_of=model_of,
        hard=bool(trees[0].hard),
    )


def distinct_models(trees: Sequence[TrainedTree]) -> tuple[list[Any], np.ndarray]:
    """The models that the trees share, and each node's position among them."""
    models = list({id(model): model for tree in trees for model in tree.models}.values())
    numbers = {id(model): number for number, model in enumerate(models)}
    return models, np.array([numbers[id(model)] for tree in trees for model in tree.models])


def is_compiled(models: Sequence[Any]) -> bool:
    return bool(models) and isinstance(models[0], CompiledModel | SparseModel)


def sparse_weights(models: Sequence[SparseModel], width: int) -> Any:
    """A CSR matrix with a row for each model."""
    parts = (
        np.concatenate([model.weights for model in models]),
        np.concatenate([model.columns for model in models]),
        np.cumsum([0, *(len(model.columns) for model in models)]),
    )
    return sparse.csr_array(parts, (len(models), width))


def _by_column(weights: Any) -> Any:
    """CSC. Zeros fill the columns that most models use, which can then be added as vectors."""
    models = weights.shape[0]
    common = np.flatnonzero(2 * np.bincount(weights.col) > models)
    rows = np.append(weights.row, np.tile(np.arange(models), len(common)))
    columns = np.append(weights.col, common.repeat(models))
    values = np.append(weights.data, np.zeros(models * len(common)))
    return sparse.csc_array((values, (rows, columns)), weights.shape)


def packed_models(models: Sequence[Any], width: int) -> tree_predict.Packed:
    """Compiled models in no tree."""
    if isinstance(models[0], SparseModel):
        kind, parameters = tree_predict.SPARSE, [np.array([model.intercept]) for model in models]
        by_column = csr_parts(_by_column(sparse_weights(models, width).tocoo()))
    else:
        kind, parameters, by_column = models[0].kind, [m.parameters for m in models], _NOT_SPARSE
    flat, table = np.empty(0, np.int64), np.empty((0, 2), np.int64)
    offsets = np.cumsum([0, *map(len, parameters[:-1])])
    return tree_predict.Packed(
        table, flat, table, flat, False, int(kind), np.concatenate(parameters), offsets, *by_column
    )


def rows_for(packed: tree_predict.Packed, X: Any, width: int) -> tree_predict.Rows:
    if X.shape[1] != width:  # the kernels check no index
        raise ValueError(f"X has {X.shape[1]} columns, but the model has {width}.")
    dense = isinstance(X, np.ndarray)
    if packed.kind == tree_predict.SPARSE:
        return tree_predict.Rows(np.zeros((1, 1)), *csr_parts(sparse.csr_array(X) if dense else X))
    if dense:
        return tree_predict.Rows(np.require(X, np.float64, ["C", "W"]), *_NOT_SPARSE)
    return tree_predict.Rows(np.zeros((1, width)), *csr_parts(X))


class Forest:
    """The mean probabilities of trees whose rows have `width` columns, if they are numbers."""

    def __init__(self, trees: Sequence[TrainedTree], width: int) -> None:
        self.trees, self.width, self.classes = trees, width, len(trees[0].tree.classes)
        self.compiled = is_compiled(trees[0].models)

    @cached_property
    def _packed(self) -> tree_predict.Packed:
        return _pack(self.trees, self.width)

    def _rows(self, X: Any) -> tree_predict.Rows:
        return rows_for(self._packed, X, self.width)

    def _node_by_node(self, X: Any) -> bool:
        if not self.compiled:
            return True
        batch = isinstance(X, np.ndarray) and len(X) >= MANY_ROWS and X.shape[1] == self.width
        return batch and self.classes <= FEW_CLASSES

    def predict_proba(self, X: Any) -> np.ndarray:
        if self._node_by_node(X):
            result = np.asarray(sum(tree.predict_proba(X) for tree in self.trees), np.float64)
        else:
            result = np.zeros((X.shape[0], self.classes))
            tree_predict.spread(self._packed, self._rows(X), result)
        result /= len(self.trees)
        return with_exact_ties(result)

    @property
    def is_linear(self) -> bool:
        return self.compiled and self._packed.kind != TREE

    def summed_logs(self, X: Any, least: float) -> np.ndarray:
        """Of the linear trees' probabilities, where no node gives a side less than `least`."""
        packed, logits = self._packed, np.empty((0, 0))
        if packed.kind == LINEAR:
            weights = packed.parameters.reshape(-1, self.width + 1)
            logits = np.ascontiguousarray(X @ weights[:, :-1].T + weights[:, -1])
        result = np.zeros((X.shape[0], self.classes))
        tree_predict.spread_logs(packed, self._rows(X), logits, np.log(least), result)
        return result

    def _search(self, X: Any, k: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        count = X.shape[0]
        found = np.empty((count, k), np.int64), np.empty((count, k)), np.empty(count, np.int64)
        tree_predict.best_first(self._packed, self._rows(X), *found)
        return found

    @cached_property
    def _weights_by_model(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        if self._packed.kind != tree_predict.SPARSE:
            return _NOT_SPARSE
        return csr_parts(sparse_weights(distinct_models(self.trees)[0], self.width))

    def _suits_votes(self, X: Any) -> bool:
        if self._packed.kind != tree_predict.SPARSE and not isinstance(X, np.ndarray):
            return False
        return X.shape[0] >= max(MANY_ROWS, len(self._packed.weights) / WEIGHTS_PER_ROW)

    def predict(self, X: Any) -> np.ndarray:
        # On one small tree, votes would save less than it costs to load their code.
        if not self.compiled or (len(self.trees) == 1 and self._node_by_node(X)):
            return most_probable(self.predict_proba(X))
        if not self._suits_votes(X):
            return self._search(X, 1)[2]
        winners, step = np.empty(X.shape[0], np.int64), 1 + 2**19 // len(self.trees)
        weights = tree_predict.Rows(np.zeros((1, self.width)), *self._weights_by_model)
        for at in range(0, len(winners), step):
            rows = self._rows(X if step >= len(winners) else X[at : at + step])
            voting.by_votes(self._packed, weights, rows, winners[at : at + step])
        if len(unsettled := np.flatnonzero(winners < 0)):
            winners[unsettled] = self._search(X[unsettled], 1)[2]
        return winners

    def top_k(self, X: Any, k: int) -> tuple[np.ndarray, np.ndarray]:
        if not self.compiled or k > MAX_SEARCHED:
            return largest(self.predict_proba(X), k)
        labels, top, winners = self._search(X, k)
        is_tied = (winners != labels[:, 0]) | (top[:, 1:2] >= top[:, :1] * (1 - TIE)).any(axis=1)
        if len(tied := np.flatnonzero(is_tied)):
            labels[tied], top[tied] = largest(self.predict_proba(X[tied]), k)
        return labels, top


def with_exact_ties(probabilities: np.ndarray) -> np.ndarray:
    """Leaders that differ only by rounding become equal, so that argmax agrees with `predict`."""
    top = probabilities.max(axis=1, keepdims=True)
    np.copyto(probabilities, top, where=probabilities >= top * (1 - TIE))
    return probabilities


def largest(probabilities: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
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
