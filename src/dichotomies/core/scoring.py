"""scikit-learn's scorers, for held-out rows that may lack some classes."""

import warnings
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from sklearn import metrics
from sklearn.base import BaseEstimator, ClassifierMixin

from dichotomies.validation.inputs import Floats, Matrix

Scoring = str | Callable[..., float] | None
TAKE_LABELS = {  # scorers' metrics that can be told of the absent classes
    "neg_log_loss": "log_loss",
    "neg_brier_score": "brier_score_loss",
    "top_k_accuracy": "top_k_accuracy_score",
    "d2_log_loss_score": "d2_log_loss_score",
    "d2_brier_score": "d2_brier_score",
}


class Answers(ClassifierMixin, BaseEstimator):
    """What a scorer sees of one setting: its answers for one split's held-out rows."""

    def __init__(self, classes: NDArray, shares: Floats, predicted: NDArray) -> None:
        self.classes = self.classes_ = classes
        self.shares = shares
        self.predicted = predicted

    def predict_proba(self, X: Matrix) -> Floats:
        return self.shares

    def predict(self, X: Matrix) -> NDArray:
        return self.predicted

    def among(self, labels: NDArray) -> "Answers":
        shares = np.maximum(self.shares[:, np.isin(self.classes, labels)], 1e-300)
        return Answers(labels, shares / shares.sum(axis=1, keepdims=True), self.predicted)


class Scorer:
    def __init__(self, scoring: Scoring, classes: NDArray) -> None:
        self.classes, self.is_accuracy = classes, scoring in (None, "accuracy")
        self.scorer = metrics.get_scorer(scoring)
        if isinstance(scoring, str) and scoring in TAKE_LABELS:
            self.scorer = metrics.make_scorer(
                getattr(metrics, TAKE_LABELS[scoring]),
                response_method="predict_proba",
                greater_is_better=not scoring.startswith("neg_"),
                labels=classes,
                **{"pos_label": classes[-1]} if "brier" in scoring and len(classes) == 2 else {},
            )
        elif not (self.is_accuracy or callable(self.scorer)):
            raise ValueError(f"scoring must be one scorer or its name, not {scoring!r}.")

    def __call__(self, shares: Floats, X: Matrix, y: NDArray, weights: Floats) -> float:
        """A scorer that refuses absent classes sees the probabilities among the others."""
        answers = Answers(self.classes, shares, self.classes[shares.argmax(axis=1)])
        if self.is_accuracy:  # a scorer's checks would take as long as a small table's trees
            return float(np.average(answers.predicted == y, weights=weights))
        try:
            return self._weighted(answers, X, y, weights)
        except ValueError:
            if len(present := np.unique(y)) == len(self.classes):
                raise
        return self._weighted(answers.among(present), X, y, weights) if present[1:].size else np.nan

    def _weighted(self, answers: Answers, X: Matrix, y: NDArray, weights: Floats) -> float:
        if np.ptp(weights):
            try:
                return self.scorer(answers, X, y, sample_weight=weights)
            except (TypeError, ValueError) as error:
                if "sample_weight" not in str(error):
                    raise
                warnings.warn(
                    f"The held-out rows are scored without weights: {error}", stacklevel=1
                )
        return self.scorer(answers, X, y)
