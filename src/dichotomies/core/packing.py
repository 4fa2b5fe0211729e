"""Compiled models and rows, as the flat arrays that the kernels read."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from dichotomies.kernels.tree_predict import SPARSE, Packed, Rows
from dichotomies.learners.base import CompiledModel, SparseModel, csr_parts
from dichotomies.trained import TrainedTree
from dichotomies.validation.inputs import Matrix

MANY_ROWS = 256
WEIGHTS_PER_ROW = 2000  # with more sparse weights, spreading them out costs more than it saves
NOT_SPARSE = (np.empty(0, np.int64), np.empty(0, np.int32), np.empty(0))


def links(trees: Sequence[TrainedTree]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The `children`, `above` and `above_leaf` of `Packed`."""
    classes = len(trees[0].tree.classes)
    merges = np.array([trained.tree.merges for trained in trees], np.int64)
    first_nodes = (classes - 1) * np.arange(len(trees))[:, None, None]
    children = np.where(merges < classes, ~merges, merges - classes + first_nodes).reshape(-1, 2)
    above = np.full((len(trees), 2 * classes - 1), -1)
    sides = np.arange(children.size).reshape(len(trees), -1)
    np.put_along_axis(above, merges.reshape(len(trees), -1), sides, axis=1)
    return children, above[:, classes:].flatten(), above[:, :classes].copy()


def packed_trees(trees: Sequence[TrainedTree], width: int) -> Packed:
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


def sparse_weights(models: Sequence[SparseModel], width: int) -> sparse.csr_array:
    """A CSR matrix with a row for each model."""
    parts = (
        np.concatenate([model.weights for model in models]),
        np.concatenate([model.columns for model in models]),
        np.cumsum([0, *(len(model.columns) for model in models)]),
    )
    return sparse.csr_array(parts, (len(models), width))


def by_model(models: Sequence[Any], width: int) -> tuple[NDArray, NDArray, NDArray]:
    """Sparse models' weights for the kernels that read a model once for a whole batch."""
    is_sparse = isinstance(models[0], SparseModel)
    return csr_parts(sparse_weights(models, width)) if is_sparse else NOT_SPARSE


def is_batch(packed: Packed, rows: int) -> bool:
    return rows >= max(MANY_ROWS, len(packed.weights) / WEIGHTS_PER_ROW)


def _by_column(weights: sparse.coo_array) -> sparse.csc_array:
    """CSC. Zeros fill the columns that most models use, which can then be added as vectors."""
    models = weights.shape[0]
    common = np.flatnonzero(2 * np.bincount(weights.col) > models)
    rows = np.append(weights.row, np.tile(np.arange(models), len(common)))
    columns = np.append(weights.col, common.repeat(models))
    values = np.append(weights.data, np.zeros(models * len(common)))
    return sparse.csc_array((values, (rows, columns)), weights.shape)


def packed_models(models: Sequence[Any], width: int) -> Packed:
    """Compiled models in no tree."""
    if isinstance(models[0], SparseModel):
        kind, parameters = SPARSE, [np.array([model.intercept]) for model in models]
        by_column = csr_parts(_by_column(sparse_weights(models, width).tocoo()))
    else:
        kind, parameters, by_column = models[0].kind, [m.parameters for m in models], NOT_SPARSE
    flat, table = np.empty(0, np.int64), np.empty((0, 2), np.int64)
    offsets = np.cumsum([0, *map(len, parameters[:-1])])
    return Packed(
        table, flat, table, flat, False, int(kind), np.concatenate(parameters), offsets, *by_column
    )


def rows_of(X: Matrix, width: int, as_sparse: bool) -> Rows:
    """X as the kernels read it. They check no index, so its width is checked here."""
    if X.shape[1] != width:
        raise ValueError(f"X has {X.shape[1]} columns, but the model has {width}.")
    if isinstance(X, np.ndarray) and not as_sparse:
        return Rows(np.require(X, np.float64, ["C", "W"]), *NOT_SPARSE)
    X = sparse.csr_array(X) if isinstance(X, np.ndarray) else X
    return Rows(np.zeros((1, 1 if as_sparse else width)), *csr_parts(X))
