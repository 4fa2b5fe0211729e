"""From an estimator's `estimator` and `engine` arguments to a learner.

Each learner is imported only when it is chosen, so a job loads no code that it does not run.
"""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from dichotomies.learners.base import Learner
from dichotomies.learners.registry import LEARNERS, is_compiled, stock_classifier
from dichotomies.validation.inputs import Table
from dichotomies.validation.parameters import check_choice

if TYPE_CHECKING:
    from sklearn.base import BaseEstimator

Estimator: TypeAlias = "str | BaseEstimator"  # a compiled learner's name, or a classifier


def compiled_name(estimator: Estimator) -> str | None:
    """The name of a compiled learner. A subclass has none, since it may fit in its own way."""
    return estimator if isinstance(estimator, str) else vars(type(estimator)).get("_compiled_name")


def options_of(estimator: Estimator) -> dict[str, float]:
    """The settings of a compiled learner that was given as an object."""
    if isinstance(estimator, str) or not compiled_name(estimator):
        return {}
    return estimator.checked_options()


def make_learner(
    estimator: Estimator,
    engine: str,
    X: Table,
    starts: np.ndarray,
    weights: np.ndarray | None = None,
    margin: bool = False,
) -> Learner:
    check_choice("engine", engine, ("auto", "sklearn"))
    name = compiled_name(estimator)
    if not (hasattr(estimator, "fit") if name is None else is_compiled(name)):
        names = ", ".join(f'"{name}"' for name in reversed(LEARNERS) if is_compiled(name))
        raise ValueError(f"estimator must be {names} or a classifier, not {estimator!r}.")
    if margin and name == "cart":
        raise ValueError('prediction="margin" needs a decision_function, and CART has none.')
    options = options_of(estimator)
    if name and engine == "auto":
        return resolve_name(LEARNERS[name].kernel)(X, starts, weights, **options)

    from dichotomies.learners.stock import Stock

    if name:
        options.pop("tol", None)  # liblinear's means something else
        estimator = stock_classifier(name).set_params(**options)
    return Stock(X, starts, weights, estimator, margin)
