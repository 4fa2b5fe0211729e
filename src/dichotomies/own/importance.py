"""Which of the file's columns matter: what a score on held-out rows loses if one is shuffled."""

import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.feature_selection import f_classif

from dichotomies.datasets.dataset import Dataset
from dichotomies.evaluation.folds import Fold
from dichotomies.evaluation.methods import Method
from dichotomies.evaluation.metrics import METRICS, Answers
from dichotomies.evaluation.validation import Trial, answers, cross_validate
from dichotomies.files import Row
from dichotomies.models.encoding import encoded_columns
from dichotomies.tree import Dichotomy
from dichotomies.validation.inputs import as_last_step_sees, last_step

ROWS = 300  # of each fold; a smaller one is shuffled several times
MOST_COLUMNS = 200  # of a wider table, those that differ most between the classes
MOST_SPLITS = 12


def _losses(
    dataset: Dataset, fold: Fold, score: Callable[[Any, np.ndarray], Any]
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
        yield (
            name,
            whole
            - score(
                sparse.csr_matrix(mixed) if sparse.issparse(X) else np.where(is_its, mixed, X), y
            ),
        )


def of_model(dataset: Dataset, trial: Trial, metric: str) -> dict[str, float]:
    sign = -1 if METRICS[metric].lower_is_better else 1

    def score(X: Any, y: np.ndarray) -> float:
        if metric == "log_loss":
            found = answers(trial.fitted.model, trial.fold, X)._replace(truth=y)
        else:
            found = Answers(y, trial.fitted.model.predict(X))
        return sign * (METRICS[metric].score(found) or 0)

    return dict(_losses(dataset, trial.fold, score))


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
        if (
            not hasattr(nodes := last_step(model), "structure_")
            or not np.isin(trial.answers.truth, nodes.classes_).any()
        ):
            continue

        def score(X: Any, y: np.ndarray, model: Any = model) -> np.ndarray:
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
        {
            "dataset": dataset.name,
            "split": split,
            "column": name,
            "importance": round(np.mean(losses), 6),
        }
        for (split, name), losses in found.items()
    ]
