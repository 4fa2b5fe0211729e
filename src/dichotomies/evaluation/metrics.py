"""What a classifier's answers are scored by. Light enough for a Snakefile."""

import math
import warnings
from collections.abc import Callable
from typing import Any, NamedTuple

LEAST_PROBABILITY = 1e-15  # keeps the log-loss finite


class Answers(NamedTuple):
    """Classes are their positions in the dataset's list."""

    truth: Any
    predicted: Any
    probabilities: Any = None  # rows × all classes, if the model has them


class Metric(NamedTuple):
    title: str
    score: Callable[[Answers], float | None]
    chance: Callable[[Any], float]  # the best score of a guess, from the tested classes' shares
    lower_is_better: bool = False
    needs_order: bool = False  # of the classes


def _from_sklearn(name: str, **options: Any) -> Callable[[Answers], float]:
    def score(answers: Answers) -> float:
        from sklearn import metrics

        with warnings.catch_warnings(action="ignore"):  # a fold may lack a class
            return float(getattr(metrics, name)(answers.truth, answers.predicted, **options))

    return score


def _log_loss(answers: Answers) -> float | None:
    """scikit-learn's would clip elsewhere, and rescale a row of zeros."""
    import numpy as np

    if answers.probabilities is None:
        return None
    of_truth = answers.probabilities[np.arange(len(answers.truth)), answers.truth]
    return float(-np.log(np.maximum(of_truth, LEAST_PROBABILITY)).mean())


def _entropy(shares: Any) -> float:
    return -sum(share * math.log(share) for share in shares if share)


def _one_in_classes(shares: Any) -> float:
    return 1 / sum(share > 0 for share in shares)


def _steps_of_the_median(shares: Any) -> float:
    places = range(len(shares))
    return min(sum(shares[at] * abs(at - guess) for at in places) for guess in places)


METRICS = {
    "accuracy": Metric("accuracy", _from_sklearn("accuracy_score"), max),
    "balanced_accuracy": Metric(
        "balanced accuracy", _from_sklearn("balanced_accuracy_score"), _one_in_classes
    ),
    "f1": Metric("macro F1", _from_sklearn("f1_score", average="macro"), _one_in_classes),
    "log_loss": Metric("log-loss", _log_loss, _entropy, lower_is_better=True),
    "steps": Metric(
        "mean error in steps",
        _from_sklearn("mean_absolute_error"),
        _steps_of_the_median,
        lower_is_better=True,
        needs_order=True,
    ),
}
