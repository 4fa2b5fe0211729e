"""Which scikit-learn estimators can serve at a node, and how weights reach them."""

from collections.abc import Iterator, Mapping
from inspect import Parameter, signature
from typing import Any

import numpy as np
from sklearn import get_config
from sklearn.base import BaseEstimator
from sklearn.pipeline import Pipeline
from sklearn.utils import Tags, get_tags
from sklearn.utils.validation import has_fit_parameter


def tags_of(estimator: BaseEstimator) -> Tags | None:
    """None for a name, and for a learner that only has scikit-learn's methods."""
    try:
        return None if isinstance(estimator, type) else get_tags(estimator)
    except AttributeError:
        return None


def check_learner(estimator: BaseEstimator, margin: bool) -> None:
    if isinstance(estimator, type):
        raise ValueError(f"estimator must be an instance: write {estimator.__name__}().")
    tags = tags_of(estimator)
    answers = ("predict", "predict_proba", "decision_function")
    if (tags and tags.estimator_type not in ("classifier", None)) or not any(
        hasattr(estimator, method) for method in answers
    ):
        raise ValueError(f"estimator must be a classifier, and {estimator!r} is not one.")
    if tags and tags.input_tags.pairwise:
        raise ValueError(
            f"{estimator!r} takes a precomputed kernel or distances, which a nested dichotomy does "
            "not support. Pass the features, and give the learner the kernel or metric itself."
        )
    if margin and not hasattr(estimator, "decision_function"):
        raise ValueError(
            f'prediction="margin" needs a decision_function, and {estimator!r} has none.'
        )


def _settings(estimator: BaseEstimator) -> Iterator[tuple[str, Any]]:
    """The estimator's parameters, and the values that a search inside it would try."""
    for name, value in estimator.get_params().items():
        yield name, value
        if name.endswith(("param_grid", "param_distributions")):
            for grid in [value] if isinstance(value, Mapping) else value:
                for key, tried in grid.items():
                    if isinstance(tried, list | tuple):
                        yield from ((key, one) for one in tried)


def check_sides_count_alike(estimator: BaseEstimator) -> None:
    """A node's labels 0 and 1 are groups of classes, so a setting by label would hit at random."""
    if isinstance(estimator, type) or not hasattr(estimator, "get_params"):
        return
    for name, value in _settings(estimator):
        setting = name.rpartition("__")[2]
        if setting == "class_weight" and isinstance(value, Mapping):
            by_label = [value.get(0, 1), value.get(1, 1), *value.values()]
        elif setting in ("priors", "class_prior") and np.ndim(value) == 1:
            by_label = list(value)
        elif setting == "scale_pos_weight" and value is not None:
            by_label = [1, value]
        else:
            continue
        if len(set(by_label)) > 1:
            raise ValueError(
                f"The learner's {name}={value!r} would weigh the two sides of each node, not your "
                "classes. Remove it, and set the tree's own class_weight={label: weight}."
            )


def _arguments(estimator: BaseEstimator, last: bool) -> list[str]:
    if isinstance(estimator, Pipeline):
        steps = [(name, step) for name, step in estimator.steps if hasattr(step, "fit")]
        found = [
            [f"{name}__{key}" for key in _arguments(step, last and step is steps[-1][1])]
            for name, step in steps
        ]
        return [key for keys in found for key in keys] if found[-1] or not last else []
    passes_on = Parameter.VAR_KEYWORD in {
        p.kind for p in signature(estimator.fit).parameters.values()
    }
    takes = has_fit_parameter(estimator, "sample_weight") or (last and passes_on)
    return ["sample_weight"] if takes else []


def weight_arguments(estimator: BaseEstimator) -> list[str]:
    """The arguments of `fit` that take the weights: in a pipeline, every step's that has one."""
    names = _arguments(estimator, last=True)
    if not names:
        raise ValueError(
            f"{estimator!r} takes no sample_weight, so the tree can honour neither sample_weight "
            "nor class_weight with it. Choose another learner, or repeat rows."
        )
    return ["sample_weight"] if get_config()["enable_metadata_routing"] else names
