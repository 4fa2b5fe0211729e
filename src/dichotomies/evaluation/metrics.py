"""What a classifier's answers are scored by. Light enough for a Snakefile."""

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
    lower_is_better: bool = False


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


METRICS = {
    "accuracy": Metric("accuracy", _from_sklearn("accuracy_score")),
    "balanced_accuracy": Metric("balanced accuracy", _from_sklearn("balanced_accuracy_score")),
    "f1": Metric("macro F1", _from_sklearn("f1_score", average="macro")),
    "log_loss": Metric("log-loss", _log_loss, lower_is_better=True),
}
