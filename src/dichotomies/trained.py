"""A dichotomy with a model at each inner node."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dichotomies.kernels.node_predict import TIE
from dichotomies.learners.base import Model
from dichotomies.tree import Dichotomy
from dichotomies.validation import inputs
from dichotomies.validation.inputs import Table


@dataclass(frozen=True)
class TrainedTree:
    tree: Dichotomy  # over the classes 0 to c − 1
    models: Sequence[Model]  # one for each of the tree's merges
    hard: bool  # every node decides for one side

    def predict_proba(self, X: Table) -> np.ndarray:
        """For each class, the product of the probabilities on its path."""
        leaves = len(self.tree.classes)
        reach = {leaves + len(self.models) - 1: np.ones(inputs.count(X))}
        for merge in reversed(range(len(self.models))):
            p = self.models[merge].first_side(X)
            if self.hard:
                p = p >= 0.5
            here, (a, b) = reach.pop(leaves + merge), self.tree.merges[merge]
            reach[a], reach[b] = here * p, here * (1 - p)
        return np.array([reach[leaf] for leaf in range(leaves)]).T

    def predict(self, X: Table) -> np.ndarray:
        return most_probable(self.predict_proba(X))


def most_probable(probabilities: np.ndarray) -> np.ndarray:
    """Each row's most probable class. The earliest wins a tie, however the products rounded."""
    return (probabilities >= probabilities.max(axis=1, keepdims=True) * (1 - TIE)).argmax(axis=1)
