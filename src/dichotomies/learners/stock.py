"""Any scikit-learn classifier as a node learner."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import cloudpickle
import numpy as np
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

from dichotomies.learners.base import CompiledModel, Fit, Learner
from dichotomies.learners.routing import TABLE


def paper_learner(name: str) -> Any:
    """The base learners of Melnikov and Hüllermeier, with the defaults of scikit-learn 0.19."""
    if name == "logistic":
        return LogisticRegression(solver="liblinear", C=1)
    return DecisionTreeClassifier(min_impurity_decrease=1e-4)


def seeded_clone(estimator: Any, seed: int) -> Any:
    """A clone in which every `random_state` that the user left open is `seed`."""
    settings = estimator.get_params().items()
    unset = [key for key, value in settings if key.endswith("random_state") and value is None]
    return clone(estimator).set_params(**dict.fromkeys(unset, seed))


@dataclass(frozen=True)
class StockModel:
    estimator: Any  # fitted with label 0 for the first group

    def first_side(self, X: np.ndarray) -> np.ndarray:
        if hasattr(self.estimator, "predict_proba"):
            return self.estimator.predict_proba(X)[:, 0].astype(np.float64)
        return (self.estimator.predict(X) == 0).astype(np.float64)

    def splits(self) -> int:
        return self.estimator.get_n_leaves() - 1 if hasattr(self.estimator, "tree_") else 0


class LazyFit(Fit):
    """Predicts the training rows only if a search asks: for some learners that costs the most."""

    def __init__(self, model: StockModel, X: np.ndarray, rows: np.ndarray) -> None:
        self.model, self._X, self._rows = model, X, rows

    @cached_property
    def on_training_rows(self) -> CompiledModel:  # type: ignore[override]
        return CompiledModel(TABLE, self.model.first_side(self._X))

    @cached_property
    def fitted(self) -> np.ndarray:  # type: ignore[override]
        return self.on_training_rows.parameters[self._rows]


class Stock(Learner):
    releases_gil = False

    def __init__(self, X: np.ndarray, starts: np.ndarray, estimator: Any) -> None:
        super().__init__(X, starts)
        self.estimator = estimator

    def fit(self, first: np.ndarray, second: np.ndarray, seed: int) -> Fit:
        rows = self.rows([*first, *second])
        side = (np.arange(len(rows)) >= len(self.rows(first))).astype(np.int64)
        model = StockModel(seeded_clone(self.estimator, seed).fit(self.X[rows], side))
        return LazyFit(model, self.X, rows)

    def size_of(self, fit: Fit) -> int:
        return 3 * 8 * len(self.X) + len(cloudpickle.dumps(fit.model))
