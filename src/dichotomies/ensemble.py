"""Several nested dichotomies that share their node models."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from numbers import Integral
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils import Tags

from dichotomies.base import BaseDichotomyClassifier
from dichotomies.learners import sklearn_checks
from dichotomies.learners.choosing import compiled_name
from dichotomies.nodes import Nodes
from dichotomies.playoff import check_duellist, train_playoff
from dichotomies.structure import heuristics, selection
from dichotomies.tree import Dichotomy
from dichotomies.validation.inputs import Seed, Table
from dichotomies.validation.parameters import check_choice, check_count
from dichotomies.validation.targets import ClassWeight, Taxonomy

Heuristic: TypeAlias = str | heuristics.Build | Sequence[Dichotomy]


def check_pooling(pooling: object, playoff: object) -> None:
    check_choice("pooling", pooling, ("mean", "geometric"))
    if playoff is not None and not (isinstance(playoff, Integral) and int(playoff) > 1):
        raise ValueError(f"playoff must be None or a whole number of at least 2, not {playoff!r}.")


@dataclass(repr=False, eq=False)
class DichotomyEnsembleClassifier(BaseDichotomyClassifier):
    """The pooled probabilities of several trees. A node that occurs in many is trained once.

    Parameters
    ----------
    n_trees : int
        The number of trees that vote.
    heuristic : str, callable or list of trees
        How each tree is built, as for `NestedDichotomyClassifier`'s `structure`. A list, such as an
        earlier model's `structures_`, gives the trees, and `n_trees` and `k` are then not used.
    k : int or None
        Build this many trees and keep the `n_trees` with the fewest errors.
    selection : "training" or "validation"
        Where those errors are counted, as for `BestOfKClassifier`.
    pooling : "mean" or "geometric"
        Average the trees' probabilities, or their logarithms. The second lets any tree rule a class
        out, which suits logistic nodes.
    playoff : int or None
        Let two-class models decide among each row's `playoff` most probable classes. They are
        trained for the pairs of classes that meet there on the training rows.
    playoff_estimator : None, "rbf" or a binary classifier
        The learner of the play-off, by default that of the nodes. "rbf" stands for `SVC(C=30)`,
        which needs columns of one scale. An `SVC` with the RBF kernel stores each support vector
        once, and a row meets only those of its leading classes.

    The other parameters are those of `NestedDichotomyClassifier`.

    Attributes
    ----------
    classes_ : ndarray
    structures_ : list of Dichotomy
    estimators_ : list of lists
    feature_importances_ : ndarray
    """

    estimator: str | BaseEstimator
    _: KW_ONLY
    n_trees: int = 10
    heuristic: Heuristic = "random_pair"
    k: int | None = None
    selection: str = "training"
    engine: str = "auto"
    prediction: str = "soft"
    random_state: Seed = None
    class_weight: ClassWeight = None
    n_jobs: int | None = None
    pooling: str = "mean"
    playoff: int | None = None
    playoff_estimator: str | BaseEstimator | None = None
    taxonomy: Taxonomy = None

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

    def _given(self) -> list[Any] | None:
        if isinstance(self.heuristic, list | tuple) and not self.heuristic:
            raise ValueError("heuristic is an empty list of trees.")
        return [*self.heuristic] if isinstance(self.heuristic, list | tuple) else None

    def fit(self, X: Table, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Choose the trees from these rows, and train their nodes and any play-off on them."""
        check_pooling(self.pooling, self.playoff)
        check_duellist(self.playoff_estimator)
        if self.playoff_estimator is not None and not self.playoff:
            raise ValueError("playoff_estimator needs a play-off. Pass playoff=12 too.")
        only_decides = self.prediction == "hard" or self._lacks_probabilities
        if only_decides and (self.playoff or self.pooling == "geometric"):
            raise ValueError(
                "Geometric pooling and a play-off need probabilities: a learner with predict_proba "
                'and prediction="soft", or one with decision_function and prediction="margin".'
            )
        return super().fit(X, y, sample_weight)

    def _finish(self, nodes: Nodes, structures: list[Dichotomy]) -> None:
        self.structures_, self._pooling, self._playoff = structures, self.pooling, None
        if self.playoff:
            trees, places = self._assembled(), int(self.playoff)
            self._playoff = train_playoff(nodes, trees, places, self.playoff_estimator)

    def __sklearn_tags__(self) -> Tags:
        tags, duellist = super().__sklearn_tags__(), self.playoff_estimator
        if isinstance(duellist, str) or compiled_name(duellist):
            tags.input_tags.allow_nan = False
        elif duellist is not None and (own := sklearn_checks.tags_of(duellist)):
            tags.input_tags.allow_nan &= own.input_tags.allow_nan
            tags.input_tags.sparse &= own.input_tags.sparse
        return tags

    @property
    def estimators_(self) -> list[list[BaseEstimator]]:
        """For each of `structures_`, its nodes' classifiers in the order of its `splits()`."""
        return list(self._estimators())
