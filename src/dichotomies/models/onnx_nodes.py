"""The two-class models of trees and play-offs, in ONNX."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dichotomies.core import packing
from dichotomies.core.support_vectors import SupportVectors
from dichotomies.kernels.node_predict import TREE
from dichotomies.learners.base import SparseModel
from dichotomies.models.onnx_graph import ML, Graph, Name

_CHUNK = 8  # a pair's support vectors are padded to a multiple of it


def sigmoid(g: Graph, logits: Name) -> Name:
    return g.Reciprocal(g.Add(g.Exp(g.Neg(logits)), 1.0))  # Sigmoid loses the small ones' digits


def _rows_of_cells(g: Graph, which: Name) -> Name:
    """The row of each cell of a matrix, as a vector."""
    rows = g.Unsqueeze(g.Range(0, g.count(which), 1), [1])
    return g.Reshape(g.Expand(rows, g.Shape(which)), [-1])


class Linear:
    def __init__(self, g: Graph, models: Sequence[Any], width: int) -> None:
        g.check_room(len(models) * width)
        if isinstance(models[0], SparseModel):
            weights = packing.sparse_weights(models, width).toarray()
            weights = np.column_stack([weights, [model.intercept for model in models]])
        else:
            weights = np.array([model.parameters for model in models])
        self.g, self.weights, self.values_a_duel = g, g.constant(weights), width

    def _with_ones(self, X: Name) -> Name:
        return self.g.Pad(X, [0, 0, 0, 1], 1.0)

    def logits(self, X: Name) -> Name:
        return self.g.Gemm(self.weights, self._with_ones(X), transB=1)

    def of_all(self, X: Name) -> Name:
        """Models × rows: the probability of the first side."""
        return sigmoid(self.g, self.logits(X))

    def ask(self, X: Name, which: Name) -> Name:
        """For each row, the probabilities from the models that its row of `which` names."""
        g = self.g
        logits = g.MatMul(g.Gather(self.weights, which), g.Unsqueeze(self._with_ones(X), [2]))
        return sigmoid(g, g.Squeeze(logits, [2]))


class Carts:
    values_a_duel = 4

    def __init__(self, g: Graph, models: Sequence[Any], width: int) -> None:
        column, self.value, link = np.concatenate([m.parameters for m in models]).reshape(-1, 3).T
        sizes = [len(model.parameters) // 3 for model in models]
        self.g, self.width, self.roots = g, width, np.cumsum([0, *sizes[:-1]])
        self.owner, self.is_leaf = np.repeat(range(len(models)), sizes), column < 0
        self.number = np.arange(len(column)) - self.roots[self.owner]  # within its tree
        self.left = np.where(self.is_leaf, self.number, link // 3).astype(int)
        self.column = np.maximum(column, 0).astype(int)
        # The trees read rows in single precision, which this threshold parts as theirs does.
        single = self.value.astype(np.float32)
        below = np.where(single > self.value, np.nextafter(single, np.float32(-np.inf)), single)
        self.threshold = np.where(self.is_leaf, np.float32(np.inf), below)

    def of_all(self, X: Name) -> Name:
        g, leaf = self.g, self.is_leaf
        if self.number.max() > 2**24:
            raise ValueError(f"The model is too large to export: a node has over {2**23:,} leaves.")
        lists = {
            "nodes_treeids": self.owner,
            "nodes_nodeids": self.number,
            "nodes_featureids": self.column,
            "nodes_values": self.threshold,
            "nodes_modes": np.where(leaf, "LEAF", "BRANCH_LEQ"),
            "nodes_truenodeids": self.left * ~leaf,
            "nodes_falsenodeids": (self.left + 1) * ~leaf,
            "target_treeids": self.owner[leaf],
            "target_nodeids": self.number[leaf],
            "target_ids": self.owner[leaf],
            # The operator answers in single precision, so it names the leaf instead of its value.
            "target_weights": self.number[leaf].astype(float),
        }
        attributes = {name: values.tolist() for name, values in lists.items()}
        numbers = g.TreeEnsembleRegressor(
            g.cast(X, np.float32), domain=ML, n_targets=len(self.roots), **attributes
        )
        leaves = g.Add(g.cast(g.Transpose(numbers), np.int64), self.roots[:, None])
        return g.Reshape(g.take(self.value, g.Reshape(leaves, [-1])), g.Shape(leaves))

    def ask(self, X: Name, which: Name) -> Name:
        g, left = self.g, self.left + self.roots[self.owner]  # a leaf leads to itself
        cells, starts = g.Reshape(g.cast(X, np.float32), [-1]), _rows_of_cells(g, which)
        starts = g.Mul(starts, self.width)

        def step(at: Name) -> Name:
            values = g.take(cells, g.Add(starts, g.take(self.column, at)))
            is_right = g.Greater(values, g.take(self.threshold, at))
            return g.Add(g.take(left, at), g.cast(is_right, np.int64))

        leaves = g.repeat(g.take(self.roots, g.Reshape(which, [-1])), step)
        return g.Reshape(g.take(self.value, leaves), g.Shape(which))


class Kernels:
    def __init__(self, g: Graph, models: SupportVectors) -> None:
        g.check_room(models.vectors.shape[0] * models.vectors.shape[1])
        self.g, self.models, sizes = g, models, np.diff(models.starts)
        self.chunks = np.maximum(-(-sizes // _CHUNK), 1)
        self.first_chunks = self.chunks.cumsum() - self.chunks
        shifts = _CHUNK * self.first_chunks - models.starts[:-1]
        self.places = np.arange(sizes.sum()) + shifts.repeat(sizes)
        self.values_a_duel = int(_CHUNK * self.chunks.mean())

    def _in_chunks(self, values: NDArray) -> NDArray:
        result = np.zeros((self.chunks.sum(), _CHUNK), values.dtype)
        result.flat[self.places] = values
        return result

    def _exponents(self, X: Name) -> Name:
        """Rows × vectors. Centred, so that large values lose no digits in the product."""
        g, vectors, gamma = self.g, self.models.vectors, self.models.gamma
        vectors = vectors if isinstance(vectors, np.ndarray) else vectors.toarray()
        vectors = vectors - (centre := vectors.mean(axis=0))
        X = g.Sub(g.Gather(X, self.models.columns, axis=1), centre)
        X = g.Pad(g.Concat(X, g.ReduceSumSquare(X, axes=[1]), axis=1), [0, 0, 0, 1], 1.0)
        factors = [2 * vectors, -np.ones(len(vectors)), -(vectors**2).sum(axis=1)]
        return g.MatMul(X, gamma * np.column_stack(factors).T)

    def ask(self, X: Name, which: Name) -> Name:
        g, models = self.g, self.models
        pairs = g.Reshape(which, [-1])
        # The chunks of all duels stand in one line, and `duel` says whose each is.
        counts = g.take(self.chunks, pairs)
        starts, total = g.CumSum(counts, 0, exclusive=1), g.ReduceSum(counts)
        marks = g.ScatterElements(g.Expand(0, total), starts, g.Expand(1, g.Shape(starts)))
        duel = g.Sub(g.CumSum(marks, 0), 1)
        shifts = g.take(g.Sub(g.take(self.first_chunks, pairs), starts), duel)
        chunk = g.Add(g.Range(0, g.count(duel), 1), shifts)
        row_starts = g.take(g.Mul(_rows_of_cells(g, which), models.vectors.shape[0]), duel)
        used = g.cast(g.Gather(self._in_chunks(models.used), chunk), np.int64)
        cells = g.Reshape(g.Add(used, g.Unsqueeze(row_starts, [1])), [-1])
        near = g.Reshape(g.Exp(g.take(g.Reshape(self._exponents(X), [-1]), cells)), [-1, _CHUNK])
        pulls = g.Mul(near, g.Gather(self._in_chunks(models.weights), chunk))
        pulls = g.ReduceSum(pulls, [1], keepdims=0)
        logits = g.ScatterElements(g.take(models.intercepts, pairs), duel, pulls, reduction="add")
        return g.Reshape(sigmoid(g, logits), g.Shape(which))


def compiled(g: Graph, models: Sequence[Any], width: int) -> Linear | Carts:
    return (Carts if getattr(models[0], "kind", None) == TREE else Linear)(g, models, width)
