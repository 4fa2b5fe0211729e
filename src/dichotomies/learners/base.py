"""What a node learner is."""

from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from dichotomies.learners import routing


class Model(Protocol):
    def first_side(self, X: np.ndarray) -> np.ndarray:
        """Each row's probability of belonging to the node's first group of classes."""

    def splits(self) -> int:
        """The number of splits in a decision tree, and 0 for other models."""


@dataclass(frozen=True)
class CompiledModel:
    kind: int  # one of routing's
    parameters: np.ndarray

    def first_side(self, X: np.ndarray) -> np.ndarray:
        X = np.require(X, np.float64, ["C", "W"])
        return routing.first_side(self.kind, np.require(self.parameters, requirements="W"), X)

    def splits(self) -> int:
        return len(self.parameters) // 6 if self.kind == routing.TREE else 0


@dataclass
class Fit:
    model: Model
    on_training_rows: CompiledModel  # the same answers, in a form that compiled code can read
    fitted: np.ndarray  # first_side of the node's own rows, the first group's classes first


class Learner:
    """Fits nodes on rows that are sorted by class: class c has rows starts[c] to starts[c + 1]."""

    releases_gil = True

    def __init__(self, X: np.ndarray, starts: np.ndarray) -> None:
        self.X, self.starts = X, starts

    def rows(self, classes: Any) -> np.ndarray:
        return np.concatenate([np.arange(self.starts[c], self.starts[c + 1]) for c in classes])

    def fit(self, first: np.ndarray, second: np.ndarray, seed: int) -> Fit:
        """Separate two groups of classes, each of which has rows."""
        raise NotImplementedError

    def size_of(self, fit: Fit) -> int:
        """The bytes that it takes to keep."""
        return fit.on_training_rows.parameters.nbytes + fit.fitted.nbytes
