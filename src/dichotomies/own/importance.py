"""Which of the file's columns matter: what a score on held-out rows loses if one is shuffled."""

import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import skops.io
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.feature_selection import f_classif
from sklearn.svm import SVC

from dichotomies.datasets.dataset import Dataset
from dichotomies.evaluation.folds import Fold
from dichotomies.evaluation.methods import Method
from dichotomies.evaluation.metrics import METRICS, Answers
from dichotomies.evaluation.validation import answers, cross_validate
from dichotomies.files import Row
from dichotomies.models.archive import made_portable
from dichotomies.models.encoding import encoded_columns
from dichotomies.tree import Dichotomy
from dichotomies.validation.inputs import Codes, Matrix, as_last_step_sees, last_step

ROWS = 300  # of each fold; a smaller one is shuffled several times
MOST_COLUMNS = 200  # of a wider table, those that differ most between the classes
MOST_SPLITS = 12


def _losses(
    dataset: Dataset, fold: Fold, score: Callable[[Matrix, Codes], Any]
) -> Iterator[tuple[str, Any]]:
    """For each column, `score(X, y)` minus the same with that column shuffled."""
    X_train, y_train, X, y = fold.split
    rng = np.random.default_rng(0)
    rows = np.resize(rng.permutation(len(y)), ROWS)
    X, y = X[rows], y[rows]
    owners = np.array([name for name, _ in encoded_columns(dataset.encoding(fold.train))], object)
    names = [*dict.fromkeys(owners)]
    if len(names) > MOST_COLUMNS:
        with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
            names = [*dict.fromkeys(owners[np.argsort(-f_classif(X_train, y_train)[0])])]
    whole = score(X, y)
    for name in names[:MOST_COLUMNS]:
        mixed, is_its = X[rng.permutation(len(y))], owners == name
        if sparse.issparse(X):
            mixed = X @ sparse.diags(1.0 * ~is_its) + mixed @ sparse.diags(1.0 * is_its)
            mixed = sparse.csr_matrix(mixed)
        else:
            mixed = np.where(is_its, mixed, X)
        yield name, whole - score(mixed, y)


def quickened(model: BaseEstimator) -> BaseEstimator:
    """A support vector machine predicts several times as fast in the form in which it is saved."""
    if type(last_step(model)) is not SVC:
        return model
    content = made_portable(skops.io.dumps(model))
    return skops.io.loads(content, skops.io.get_untrusted_types(data=content))


def of_model(
    dataset: Dataset, model: BaseEstimator, fold: Fold, metric: str
) -> Iterator[tuple[str, float]]:
    sign = -1 if METRICS[metric].lower_is_better else 1

    def score(X: Matrix, y: Codes) -> float:
        found = answers(model, fold, X) if metric == "log_loss" else Answers(y, model.predict(X))
        return sign * (METRICS[metric].score(found._replace(truth=y)) or 0)

    return _losses(dataset, fold, score)


def of_splits(
    dataset: Dataset, method: Method, tree: Dichotomy, folds: Iterable[Fold]
) -> list[Row]:
    """The loss in each node's accuracy. `tree` is over the labels, and is trained in each fold."""
    coded = tree.relabel({label: code for code, label in enumerate(dataset.classes)})
    fixed = replace(
        method, model="tree", options={"structure": coded}, tuned=None, grid=None, seeds=1
    )
    wanted = {frozenset(sides): at for at, sides in enumerate(tree.splits()[:MOST_SPLITS])}
    found = defaultdict(list)
    for trial in cross_validate([fixed], folds, lambda *numbers: 0):
        model = trial.fitted.model
        nodes = last_step(model)
        if (
            not hasattr(nodes, "structure_")
            or not np.isin(trial.answers.truth, nodes.classes_).any()
        ):
            continue

        def score(X: Matrix, y: Codes, model: BaseEstimator = model) -> np.ndarray:
            return last_step(model).node_accuracies(as_last_step_sees(model, X), y)

        splits = [
            frozenset(frozenset(dataset.classes[code] for code in side) for side in sides)
            for sides in nodes.structure_.splits()
        ]
        for name, losses in _losses(dataset, trial.fold, score):
            for split, loss in zip(splits, losses, strict=True):
                if split in wanted and not np.isnan(loss):
                    found[wanted[split], name].append(loss)
    return [
        {"split": split, "column": name, "importance": round(np.mean(losses), 6)}
        for (split, name), losses in found.items()
    ]
