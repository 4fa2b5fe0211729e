"""From a method's settings and some training rows to a fitted classifier."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.sparse import issparse
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import MaxAbsScaler, StandardScaler

from dichotomies.datasets.dataset import Dataset, Split, grouped_folds
from dichotomies.drasiw.estimators import DRASiWClassifier, HierarchicalDRASiWClassifier
from dichotomies.ensemble import DichotomyEnsembleClassifier
from dichotomies.estimators import BestOfKClassifier, NestedDichotomyClassifier
from dichotomies.evaluation import plugins
from dichotomies.seeds import seed_for
from dichotomies.studies.mental_images import grid as tuning
from dichotomies.studies.own.methods import Method
from dichotomies.tree import Dichotomy

_TREES = {
    "tree": NestedDichotomyClassifier,
    "best_of_k": BestOfKClassifier,
    "ensemble": DichotomyEnsembleClassifier,
}
_FLAT = {
    "drasiw": DRASiWClassifier,
    "hierarchical": HierarchicalDRASiWClassifier,
    "forest": RandomForestClassifier,
    "majority": DummyClassifier,
    "multinomial": lambda random_state: LogisticRegression(max_iter=1000),
    # Early stopping would hold out rows without regard to groups. Without the penalty, which is
    # XGBoost's default, the steps for a rare class can diverge.
    "boosting": lambda random_state: HistGradientBoostingClassifier(
        early_stopping=False, l2_regularization=1.0, random_state=random_state
    ),
}


def seed_of(*number: object) -> int:
    """The same for every dataset, so that renaming a file changes nothing."""
    return seed_for("own", *number)


def fit(method: Method, seed: int, X: Any, y: np.ndarray, groups: np.ndarray) -> Any:
    """Every choice is made on these rows alone. `groups` is empty if the rows have none."""
    if len(np.unique(y)) == 1:
        return DummyClassifier().fit(X, y)
    kind, options = method["model"], method.get("options", {}) | tuned(method, seed, X, y, groups)
    if kind in _TREES:
        learner = plugins.node_learner(method["base"], method["defined"])
        model = _TREES[kind](learner, random_state=seed)
        if "structure" in options:
            options = {"structure": plugins.heuristic(options["structure"], method["defined"])}
    else:
        model = _FLAT[kind](random_state=seed)
    model.set_params(**options)
    scaler = MaxAbsScaler() if issparse(X) else StandardScaler()  # centring would fill the table
    fitted = (make_pipeline(scaler, model) if method.get("scaled") else model).fit(X, y)
    if callable(options.get("structure")):  # so that a saved model needs no user's heuristic
        model.set_params(structure=model.structure_)
    return fitted


def all_rows(dataset: Dataset) -> Any:
    """The encoded table."""
    return dataset.split(np.zeros(len(dataset.y), bool), sparse=dataset.is_sparse).X_train


def groups_of(dataset: Dataset, rows: np.ndarray) -> np.ndarray:
    return dataset.groups[rows] if len(dataset.groups) else dataset.groups


def tree_of(model: Any, dataset: Dataset) -> Dichotomy | None:
    """The model's one tree, over the labels as written."""
    tree = getattr(model[-1] if isinstance(model, Pipeline) else model, "structure_", None)
    return tree.relabel(dataset.classes) if tree else None


def _inner_splits(X: Any, y: np.ndarray, groups: np.ndarray, grid: Any) -> Iterator[Split]:
    if not len(groups):
        yield from tuning.inner_splits(X, y, grid)
    elif (count := min(grid["inner_folds"], len(np.unique(groups)))) > 1:
        folds = grouped_folds(y, groups, count, 0)
        for fold in np.unique(folds)[: 1 if len(y) > grid["one_inner_split_above_rows"] else None]:
            test = folds == fold
            yield Split(X[~test], y[~test], X[test], y[test])


def tuned(method: Method, seed: int, X: Any, y: np.ndarray, groups: np.ndarray) -> dict[str, int]:
    """For DRASiW, the bits and levels with the best mean F1 of its two systems, as in its paper."""
    if not (grid := method.get("grid")):
        return {}
    reading, points = tuning.Reading(method["options"]["bleaching"]), tuning.grid_points(X, grid)
    splits = _inner_splits(X, np.unique(y, return_inverse=True)[1], groups, grid)
    folds = [tuning.score_grid(split, points, [reading], seed) for split in splits]

    def f1(point: tuning.Point, system: str) -> float:
        return sum(cells[reading, point, system].f1 for cells in folds) / max(len(folds), 1)

    bits, levels = max(points, key=lambda point: sum(f1(point, each) for each in tuning.SYSTEMS))
    return {"bits": bits, "levels": levels}
