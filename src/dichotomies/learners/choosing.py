"""From an estimator's `estimator` and `engine` arguments to a learner."""

from typing import Any

import numpy as np

from dichotomies.learners import cart, logistic
from dichotomies.learners.base import Learner


def make_learner(estimator: Any, engine: str, X: np.ndarray, starts: np.ndarray) -> Learner:
    if engine not in ("auto", "sklearn"):
        raise ValueError(f'engine must be "auto" or "sklearn", not {engine!r}.')
    named = isinstance(estimator, str)
    if estimator not in ("logistic", "cart") if named else not hasattr(estimator, "fit"):
        raise ValueError(
            f'estimator must be "logistic", "cart" or a classifier, not {estimator!r}.'
        )
    if named and engine == "auto":
        if estimator == "cart":
            return cart.Cart(X, starts)
        if logistic.suits(X.shape[1], len(starts) - 1):
            return logistic.Logistic(X, starts)

    from dichotomies.learners import stock  # scikit-learn takes a second to import

    if named:
        estimator = stock.paper_learner(estimator)
        if engine == "auto":  # too wide for Newton's method, but still solved to the optimum
            estimator.set_params(tol=1e-8, max_iter=1000)
    return stock.Stock(X, starts, estimator)
