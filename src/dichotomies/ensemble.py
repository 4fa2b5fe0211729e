"""Several nested dichotomies that share their node models."""

from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

from dichotomies import heuristics
from dichotomies.core import selection
from dichotomies.core.base import BaseDichotomyClassifier, check_count
from dichotomies.core.nodes import Nodes
from dichotomies.tree import Dichotomy


class DichotomyEnsembleClassifier(BaseDichotomyClassifier):
    """The mean probabilities of several trees. A node that occurs in many is trained once.

    Parameters
    ----------
    n_trees : int
        The number of trees that vote.
    heuristic : str or callable
        How each tree is built, as for `NestedDichotomyClassifier`'s `structure`.
    k : int or None
        Build this many trees and keep the `n_trees` with the fewest errors.
    selection : "training" or "validation"
        Where those errors are counted, as for `BestOfKClassifier`.

    The other parameters are those of `NestedDichotomyClassifier`.

    Attributes
    ----------
    classes_ : ndarray
    structures_ : list of Dichotomy
    estimators_ : list of lists
    feature_importances_ : ndarray
    """

    def __init__(
        self,
        estimator: Any,
        *,
        n_trees: int = 10,
        heuristic: Any = "random_pair",
        k: int | None = None,
        selection: str = "training",
        engine: str = "auto",
        prediction: str = "soft",
        random_state: Any = None,
        class_weight: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.estimator = estimator
        self.n_trees = n_trees
        self.heuristic = heuristic
        self.k = k
        self.selection = selection
        self.engine = engine
        self.prediction = prediction
        self.random_state = random_state
        self.class_weight = class_weight
        self.n_jobs = n_jobs

    def _choose(self, nodes: Nodes, rng: np.random.Generator) -> list[Dichotomy]:
        check_count("n_trees", self.n_trees)
        k = self.n_trees if self.k is None else self.k
        check_count("k", k)
        if k < self.n_trees:
            raise ValueError(f"k = {k} candidates cannot give n_trees = {self.n_trees} trees.")
        trees = [heuristics.run(self.heuristic, nodes, rng) for _ in range(k)]
        if k == self.n_trees:
            return trees
        ranking = np.argsort(selection.scores(nodes, trees, self.selection, rng), kind="stable")
        return [trees[position] for position in ranking[: self.n_trees]]

    def _publish(self, trees: list[Dichotomy]) -> None:
        self.structures_ = trees

    @property
    def estimators_(self) -> list[Any]:
        """For each of `structures_`, its nodes' classifiers in the order of its `splits()`."""
        check_is_fitted(self)
        return [self._estimators(tree) for tree in range(len(self.structures_))]
