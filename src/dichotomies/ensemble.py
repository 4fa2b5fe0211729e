"""Several nested dichotomies that share their node models."""

from numbers import Integral
from typing import Any, Self

import numpy as np
from sklearn.utils.validation import check_is_fitted

from dichotomies.base import BaseDichotomyClassifier, check_count
from dichotomies.core.pooling import Playoff, Pooled, groups_of_pairs
from dichotomies.inspection import Step
from dichotomies.nodes import Groups, Nodes, groups_of
from dichotomies.structure import heuristics, selection
from dichotomies.tree import Dichotomy


def check_pooling(pooling: Any, playoff: Any) -> None:
    if pooling not in ("mean", "geometric"):
        raise ValueError(f'pooling must be "mean" or "geometric", not {pooling!r}.')
    if playoff is not None and not (isinstance(playoff, Integral) and int(playoff) > 1):
        raise ValueError(f"playoff must be None or a whole number of at least 2, not {playoff!r}.")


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
        pooling: str = "mean",
        playoff: int | None = None,
        taxonomy: Any = None,
    ) -> None:
        self.estimator = estimator
        self.pooling = pooling
        self.playoff = playoff
        self.taxonomy = taxonomy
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

    def _given(self) -> list[Any] | None:
        if isinstance(self.heuristic, list | tuple) and not self.heuristic:
            raise ValueError("heuristic is an empty list of trees.")
        return [*self.heuristic] if isinstance(self.heuristic, list | tuple) else None

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Choose the trees from these rows, and train their nodes and any play-off on them."""
        check_pooling(self.pooling, self.playoff)
        has_probabilities = isinstance(self.estimator, str) or hasattr(
            self.estimator, "predict_proba"
        )
        only_decides = self.prediction == "hard" or (
            self.prediction == "soft" and not has_probabilities
        )
        if only_decides and (self.playoff or self.pooling == "geometric"):
            raise ValueError(
                "Geometric pooling and a play-off need probabilities: a learner with predict_proba "
                'and prediction="soft", or one with decision_function and prediction="margin".'
            )
        return super().fit(X, y, sample_weight)

    def _finish(self, nodes: Nodes) -> None:
        self._pooling, self._playoff = self.pooling, None
        if self.playoff:
            self._playoff = Playoff.train(nodes, super()._predictor(), int(self.playoff))

    def _node_models(self) -> dict[Groups, Any]:
        """Those of the trees and of the play-off, by the two groups that each separates."""
        found: dict[Groups, Any] = {}
        for trained in self._trained:
            found.update(zip(groups_of(trained.tree), trained.models, strict=True))
        if self._playoff:
            pairs = groups_of_pairs(self._playoff.pairs, len(self._present))
            found.update(zip(pairs, self._playoff.models, strict=True))
        return found

    def _predictor(self) -> Any:
        forest = super()._predictor()
        is_plain = self._pooling == "mean" and self._playoff is None
        return forest if is_plain else Pooled(forest, self._pooling, self._playoff)

    def __setstate__(self, state: dict[str, Any]) -> None:
        added: dict[str, Any] = {"pooling": "mean", "playoff": None}  # since version 0.2
        super().__setstate__(added | {f"_{key}": value for key, value in added.items()} | state)

    def explain(self, row: Any, label: Any = None, *, tree: int = 0) -> list[Step]:
        """One tree's nodes from the root to a class, and then that class's play-off, if it has one.

        A step of the play-off has no `node`. Its `product` is the class's final probability.
        """
        steps = super().explain(row, label, tree=tree)
        if self._playoff is None or not steps:
            return steps
        labels, (label,) = self.classes_[self._present].tolist(), steps[-1].taken
        X, code = self._one_row(row), labels.index(label)
        final = float(self._forest.predict_proba(X)[0, code])
        return steps + [
            Step(None, frozenset([label]), frozenset([labels[rival]]), p, final)
            for rival, p in self._forest.duels_of(X, code).items()
        ]

    def _publish(self, trees: list[Dichotomy]) -> None:
        self.structures_ = trees

    @property
    def estimators_(self) -> list[Any]:
        """For each of `structures_`, its nodes' classifiers in the order of its `splits()`."""
        check_is_fitted(self)
        return [self._estimators(tree) for tree in range(len(self.structures_))]
