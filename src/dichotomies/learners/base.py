"""What a node learner is."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

import numpy as np

from dichotomies.kernels import node_predict
from dichotomies.validation.inputs import Codes, Floats, Matrix, Table

if TYPE_CHECKING:
    from scipy.sparse import csr_array


class Model(Protocol):
    def first_side(self, X: Table) -> np.ndarray:
        """Each row's probability of belonging to the node's first group of classes."""

    def splits(self) -> int:
        """The number of splits in a decision tree, and 0 for other models."""


@dataclass(frozen=True)
class CompiledModel:
    kind: int  # one of node_predict's
    parameters: np.ndarray

    def first_side(self, X: Matrix) -> np.ndarray:
        if not isinstance(X, np.ndarray):
            return self._of_sparse_rows(X)
        X = np.require(X, np.float64, ["C", "W"])
        return node_predict.first_side(self.kind, np.require(self.parameters, requirements="W"), X)

    def _of_sparse_rows(self, X: "csr_array") -> np.ndarray:
        if self.kind == node_predict.LINEAR:
            return sigmoid(X @ self.parameters[:-1] + self.parameters[-1])
        nodes = self.parameters.reshape(-1, 3).copy()
        is_split = nodes[:, 0] >= 0
        used, nodes[is_split, 0] = np.unique(nodes[is_split, 0].astype(int), return_inverse=True)
        narrow, X = CompiledModel(self.kind, nodes.ravel()), X.tocsr()[:, used]
        step = 1 + 2**21 // (1 + len(used))
        starts = range(0, X.shape[0] or 1, step)
        return np.concatenate([narrow.first_side(X[at : at + step].toarray()) for at in starts])

    def dense(self, width: int) -> np.ndarray:
        """Of a linear model: a weight for each of all columns, then the intercept."""
        return self.parameters

    def splits(self) -> int:
        return len(self.parameters) // 6 if self.kind == node_predict.TREE else 0

    @property
    def nbytes(self) -> int:
        return self.parameters.nbytes


@dataclass(frozen=True)
class SparseModel:
    """A linear model with weights only for the columns that its node's rows use."""

    columns: np.ndarray
    weights: np.ndarray
    intercept: float

    def dense(self, width: int) -> np.ndarray:
        weights = np.zeros(width + 1)
        weights[self.columns], weights[-1] = self.weights, self.intercept
        return weights

    def first_side(self, X: Matrix) -> np.ndarray:
        return sigmoid(X @ self.dense(X.shape[1])[:-1] + self.intercept)

    def splits(self) -> int:
        return 0

    @property
    def nbytes(self) -> int:
        return self.columns.nbytes + self.weights.nbytes


def sigmoid(logits: np.ndarray) -> np.ndarray:
    with np.errstate(over="ignore"):
        return 1 / (1 + np.exp(-logits))


@dataclass
class Fit:
    model: Any  # a Model of the learner's own kind
    fitted: np.ndarray  # first_side of the node's own rows, the first group's classes first

    @property
    def on_training_rows(self) -> CompiledModel:
        """The model's answers for all training rows, in a form that compiled code can read."""
        return self.model


class Start(NamedTuple):
    """A node's model under another C, or that of a split with fewer classes."""

    model: Any  # of the learner's own kind
    ratio: float  # the new C over that one


class Problem(NamedTuple):
    """One node to fit: two groups of classes, each of which has rows."""

    classes: Codes  # the first group's, then the second's
    first_count: int
    seed: int
    start: Start | None = None  # may save time, and changes the result only within the tolerance


class Learner:
    """Fits nodes on rows that are sorted by class: class c has rows starts[c] to starts[c + 1].

    `weights` are positive, or None if every row counts once.
    """

    compiled = True

    def __init__(self, X: Table, starts: np.ndarray, weights: np.ndarray | None) -> None:
        self.X, self.starts, self.weights = X, starts, weights
        self.sizes = np.diff(starts)

    def rows(self, classes: Sequence[int] | np.ndarray) -> np.ndarray:
        classes = np.asarray(classes)
        sizes = self.sizes[classes]
        ends = sizes.cumsum()
        return np.arange(ends[-1]) + (self.starts[classes] - ends + sizes).repeat(sizes)

    def rows_of(self, problem: Problem) -> tuple[Codes, int, Floats]:
        """A node's rows, how many of them are the first group's, and their weights."""
        rows = self.rows(problem.classes)
        weights = np.ones(len(rows)) if self.weights is None else self.weights[rows]
        return rows, int(self.sizes[problem.classes[: problem.first_count]].sum()), weights

    def fit(self, problem: Problem) -> Fit:
        raise NotImplementedError

    def model(self, problem: Problem) -> Any:
        """The model of `fit` alone, for a caller that counts no training errors."""
        return self.fit(problem).model

    def size_of(self, fit: Fit) -> int:
        """The bytes that it takes to keep."""
        return fit.model.nbytes + fit.fitted.nbytes


def csr_parts(X: "csr_array") -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A CSR matrix's row starts, columns and values, in the one set of types that kernels take."""
    parts = zip((X.indptr, X.indices, X.data), (np.int64, np.int32, np.float64), strict=True)
    starts, columns, values = (np.require(part, kind, ["C", "W"]) for part, kind in parts)
    return starts, columns, values
