"""Any scikit-learn classifier as a node learner."""

from dataclasses import dataclass
from functools import cached_property

import cloudpickle
import numpy as np
from sklearn.base import BaseEstimator, clone

from dichotomies.kernels.node_predict import TABLE
from dichotomies.learners.base import CompiledModel, Fit, Learner, Problem, sigmoid
from dichotomies.learners.sklearn_checks import check_learner, weight_arguments
from dichotomies.validation import inputs
from dichotomies.validation.inputs import Table


def seeded_clone(estimator: BaseEstimator, seed: int) -> BaseEstimator:
    """A clone in which every `random_state` that the user left open is `seed`."""
    settings = estimator.get_params().items()
    unset = [key for key, value in settings if key.endswith("random_state") and value is None]
    return clone(estimator).set_params(**dict.fromkeys(unset, seed))


@dataclass(frozen=True)
class StockModel:
    estimator: BaseEstimator  # fitted with label 0 for the first group
    margin: bool = False  # read its decision_function
    needs_array: bool = False  # it was trained on the numbers of a DataFrame

    def first_side(self, X: Table) -> np.ndarray:
        if self.needs_array:
            X = inputs.numbers(X)
        if self.margin:
            margins = np.asarray(self.estimator.decision_function(X), np.float64)
            return sigmoid(
                margins[:, 0] - margins[:, 1] if margins.shape[1:] == (2,) else -margins.ravel()
            )
        if hasattr(self.estimator, "predict_proba"):
            return np.asarray(self.estimator.predict_proba(X), np.float64)[:, 0].copy()
        sides = np.asarray(self.estimator.predict(X)).ravel()
        if not ((sides == 0) | (sides == 1)).all():
            raise ValueError(
                f"{self.estimator!r} is no classifier: it predicts other values than it was taught."
            )
        return (sides == 0).astype(np.float64)

    def splits(self) -> int:
        return self.estimator.get_n_leaves() - 1 if hasattr(self.estimator, "tree_") else 0


class LazyFit(Fit):
    """Predicts the training rows only if a search asks: for some learners that costs the most."""

    def __init__(self, model: StockModel, X: Table, rows: np.ndarray) -> None:
        self.model, self._X, self._rows = model, X, rows

    @cached_property
    def on_training_rows(self) -> CompiledModel:
        return CompiledModel(TABLE, self.model.first_side(self._X))

    @cached_property
    def fitted(self) -> np.ndarray:  # type: ignore[override]
        if "on_training_rows" in vars(self):
            return self.on_training_rows.parameters[self._rows]
        return self.model.first_side(inputs.take(self._X, self._rows))


class Stock(Learner):
    compiled = False

    def __init__(
        self,
        X: Table,
        starts: np.ndarray,
        weights: np.ndarray | None,
        estimator: BaseEstimator,
        margin: bool,
    ) -> None:
        super().__init__(X, starts, weights)
        check_learner(estimator, margin)
        self.estimator, self.margin = estimator, margin
        self.weight_arguments = [] if weights is None else weight_arguments(estimator)
        # Whether the learner needs a DataFrame's bare numbers shows at its first fit.
        self.needs_array: bool | None = None if inputs.is_frame(X) else False

    def fit(self, problem: Problem) -> Fit:
        rows, border, weights = self.rows_of(problem)
        X, side = inputs.take(self.X, rows), (np.arange(len(rows)) >= border).astype(np.int64)

        def train(as_array: bool) -> StockModel:
            learner = seeded_clone(self.estimator, problem.seed)
            arguments = {name: weights.copy() for name in self.weight_arguments}
            learner.fit(inputs.numbers(X) if as_array else X, side, **arguments)
            return StockModel(learner, self.margin, as_array)

        if self.needs_array is not None:
            return LazyFit(train(self.needs_array), self.X, rows)
        # Without names, X[0] would work on a DataFrame too, and mean a column.
        named = any(isinstance(name, str) for name in X.columns)
        forms = [False] if not inputs.is_numeric(X) else [False, True] if named else [True, False]
        errors = []
        for as_array in forms:
            try:
                model = train(as_array)
                probe = inputs.take(X, np.zeros(3 if X.shape[1] == 2 else 2, int))
                if model.first_side(probe).shape != probe.shape[:1]:
                    raise ValueError(f"{self.estimator!r} does not give one answer for each row.")
            except Exception as error:
                errors.append(error)
            else:
                self.needs_array = as_array
                return LazyFit(model, self.X, rows)
        raise errors[0]

    def size_of(self, fit: Fit) -> int:
        return 3 * 8 * int(self.starts[-1]) + len(cloudpickle.dumps(fit.model))
