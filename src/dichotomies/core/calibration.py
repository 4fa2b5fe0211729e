"""One calibration for every model: a temperature, and a share spread evenly over the classes."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax
from sklearn.base import BaseEstimator

from dichotomies.validation.inputs import Codes, Floats, Table

LEAST_PROBABILITY = 1e-15


def log_shares(shares: Floats) -> Floats:
    return np.log(np.maximum(shares, LEAST_PROBABILITY))


def class_scores(model: BaseEstimator, X: Table) -> Floats:
    """Log-probabilities, or the margins of a model that has none."""
    if not hasattr(model, "predict_proba"):
        margins = model.decision_function(X)
        return margins if margins.ndim > 1 else np.outer(margins, [-0.5, 0.5])
    return log_shares(model.predict_proba(X))


class Calibration(NamedTuple):
    temperature: float = 1.0
    even_share: float = 0.0  # a forest gives many true classes no vote, which no temperature mends

    def probabilities(self, scores: Floats) -> Floats:
        shares = softmax(scores / self.temperature, axis=1)
        return (1 - self.even_share) * shares + self.even_share / scores.shape[1]

    def log_loss(self, scores: Floats, y: Codes, weights: Floats | None = None) -> float:
        shares = np.exp((scores - scores.max(axis=1, keepdims=True)) / self.temperature)
        own = shares[np.arange(len(y)), y] / shares.sum(axis=1)
        mixed = (1 - self.even_share) * own + self.even_share / scores.shape[1]
        return float(np.average(-log_shares(mixed), weights=weights))

    @classmethod
    def fit(cls, scores: Floats, y: Codes, weights: Floats | None = None) -> "Calibration":
        """A prior worth about one row keeps it from certainty where no held-out row is wrong."""

        def loss(logs: Floats) -> float:
            prior = logs[0] ** 2 - logs[1] / 2
            return cls(*np.exp(logs)).log_loss(scores, y, weights) + prior / len(y)

        bounds = np.log([(0.01, 100), (1e-6, 0.5)])
        return cls(*np.exp(minimize(loss, np.log([1, 0.01]), bounds=bounds, tol=1e-6).x).tolist())
