"""What the tree classifiers share: checks of the input, labels, and prediction."""

from numbers import Integral
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, get_tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from dichotomies.nodes import Nodes
from dichotomies.trained import most_probable
from dichotomies.tree import Dichotomy


def check_count(name: str, value: Any) -> None:
    if not isinstance(value, Integral) or int(value) < 1:
        raise ValueError(f"{name} must be a whole number of at least 1, not {value!r}.")


class BaseDichotomyClassifier(ClassifierMixin, BaseEstimator):
    """Subclasses choose the trees; their probabilities are averaged if there are several."""

    estimator: Any
    engine: str
    prediction: str
    random_state: Any

    def _choose(self, nodes: Nodes, rng: np.random.Generator) -> list[Dichotomy]:
        raise NotImplementedError

    def _publish(self, trees: list[Dichotomy]) -> None:
        (self.structure_,) = trees

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        if isinstance(self.estimator, BaseEstimator):
            tags.input_tags.allow_nan = get_tags(self.estimator).input_tags.allow_nan
        return tags

    def _checks(self) -> dict[str, Any]:
        # A user's estimator knows best which values it takes: it may be a pipeline that imputes.
        compiled = isinstance(self.estimator, str)
        return {"dtype": np.float64, "order": "C", "ensure_all_finite": compiled}

    def fit(self, X: Any, y: Any) -> Self:
        """Choose the tree from these rows and train its nodes on them."""
        if self.prediction not in ("soft", "hard"):
            raise ValueError(f'prediction must be "soft" or "hard", not {self.prediction!r}.')
        X, y = validate_data(self, X, y, **self._checks())
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        nodes = Nodes(self.estimator, X, codes, self.engine, hard=self.prediction == "hard")
        trees = self._choose(nodes, np.random.default_rng(self.random_state))
        self._trained = [nodes.train(tree) for tree in trees]
        self._publish([tree.relabel(self.classes_) for tree in trees])
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        """For each of `classes_`, the product of the probabilities on its path."""
        check_is_fitted(self)
        X = validate_data(self, X, reset=False, **self._checks())
        return np.asarray(sum(tree.predict_proba(X) for tree in self._trained)) / len(self._trained)

    def predict(self, X: Any) -> np.ndarray:
        """The most probable class; the earliest of `classes_` wins a tie."""
        codes = most_probable(self.predict_proba(X))
        return self.classes_[codes]
