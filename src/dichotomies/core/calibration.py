"""One calibration for every model: a temperature, and a share spread evenly over the classes."""

from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax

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

    def log_loss(self, scores: np.ndarray, y: np.ndarray) -> float:
        scaled = scores / self.temperature
        own = np.exp(scaled[np.arange(len(y)), y] - logsumexp(scaled, axis=1))
        mixed = (1 - self.even_share) * own + self.even_share / scores.shape[1]
        return float(-np.log(np.maximum(mixed, LEAST_PROBABILITY)).mean())

    @classmethod
    def fit(cls, scores: np.ndarray, y: np.ndarray) -> "Calibration":
        found = minimize(
            lambda logs: cls(*np.exp(logs)).log_loss(scores, y),
            np.log([1, 0.01]),
            bounds=np.log([(0.01, 100), (1e-6, 0.5)]),
            tol=1e-6,
        )
        return cls(*np.exp(found.x).tolist())
