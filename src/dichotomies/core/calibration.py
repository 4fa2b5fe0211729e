"""One calibration for every model: a temperature, and a share spread evenly over the classes."""

from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

LEAST_PROBABILITY = 1e-15


def class_scores(model: Any, X: Any) -> np.ndarray:
    """Log-probabilities, or the margins of a model that has none."""
    if not hasattr(model, "predict_proba"):
        margins = model.decision_function(X)
        return margins if margins.ndim > 1 else np.outer(margins, [-0.5, 0.5])
    return np.log(np.maximum(model.predict_proba(X), LEAST_PROBABILITY))


class Calibration(NamedTuple):
    temperature: float = 1.0
    even_share: float = 0.0  # a forest gives many true classes no vote, which no temperature mends

    def probabilities(self, scores: np.ndarray) -> np.ndarray:
        shares = softmax(scores / self.temperature, axis=1)
        return (1 - self.even_share) * shares + self.even_share / scores.shape[1]

    def log_loss(self, scores: np.ndarray, y: np.ndarray, weights: Any = None) -> float:
        shares = np.exp((scores - scores.max(axis=1, keepdims=True)) / self.temperature)
        own = shares[np.arange(len(y)), y] / shares.sum(axis=1)
        mixed = (1 - self.even_share) * own + self.even_share / scores.shape[1]
        return float(np.average(-np.log(np.maximum(mixed, LEAST_PROBABILITY)), weights=weights))

    @classmethod
    def fit(cls, scores: np.ndarray, y: np.ndarray, weights: Any = None) -> "Calibration":
        """A prior worth about one row keeps it from certainty where no held-out row is wrong."""

        def loss(logs: np.ndarray) -> float:
            prior = logs[0] ** 2 - logs[1] / 2
            return cls(*np.exp(logs)).log_loss(scores, y, weights) + prior / len(y)

        bounds = np.log([(0.01, 100), (1e-6, 0.5)])
        return cls(*np.exp(minimize(loss, np.log([1, 0.01]), bounds=bounds, tol=1e-6).x).tolist())
