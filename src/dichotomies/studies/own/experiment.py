"""Cross-validating one learner's methods on a user's data."""

import logging
import time
import warnings
from collections import Counter
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix

from dichotomies.datasets.dataset import Dataset, Split
from dichotomies.studies.mental_images.grid import f1_score
from dichotomies.studies.own import costs
from dichotomies.studies.own.fitting import all_rows, fit, groups_of, seed_of, tree_of, tuned
from dichotomies.studies.own.methods import Config, Method, title

Rows = list[dict[str, Any]]
Tunings = dict[int, tuple[dict[str, int], float]]  # by seed: a fold's choice, and its seconds
LEAST_PROBABILITY = 1e-15  # keeps the log-loss finite
log = logging.getLogger(__name__)


def _log_loss(model: Any, split: Split) -> float | None:
    if not hasattr(model, "predict_proba"):
        return None
    is_truth = split.y_test[:, None] == model.classes_
    of_truth = (model.predict_proba(split.X_test) * is_truth).sum(axis=1)
    return round(float(-np.log(np.maximum(of_truth, LEAST_PROBABILITY)).mean()), 6)


def balanced_accuracy(truth: np.ndarray, predicted: np.ndarray) -> float:
    """The mean recall of the classes that occur in `truth`."""
    sizes = np.bincount(truth)
    return float(np.mean(np.bincount(truth, truth == predicted)[sizes > 0] / sizes[sizes > 0]))


def _load_compiled_code(method: Method, dataset: Dataset) -> None:
    """So that the first timed fit does not pay for it. Large values have a solver of their own."""
    if "grid" in method or (method.get("base") in ("cart", "logistic") and "apart" not in method):
        X = np.eye(6) * np.nanmax(np.abs(dataset.values), initial=1)
        X = csr_matrix(X) if dataset.is_sparse else X
        fit(method, 0, X, np.arange(6) % 3, np.empty(0)).predict(X)


def compare(dataset: Dataset, plan: Config) -> dict[str, Rows]:
    """Scores per cell, the confusions of seed 0, the trees of all rows, and what was left out."""
    warnings.filterwarnings("ignore", "The number of unique classes")  # the reader has judged that
    size, names = costs.Size.of(dataset), {"dataset": dataset.name, "learner": plan["learner"]}
    tables: dict[str, Rows] = {"scores": [], "confusion": [], "trees": [], "left_out": []}
    cells = []
    for name, method in plan["methods"].items():
        if reason := costs.obstacle(method, size, plan):
            log.warning("Left out: %s. %s", title(plan["learner"], name), reason)
            tables["left_out"].append(names | {"method": name, "reason": reason})
        else:
            _load_compiled_code(method, dataset)
            seeds = range(costs.affordable_seeds(method, size, plan))
            cells += [(name, method, seed) for seed in seeds]

    folds = dataset.folds(plan["folds"])
    work = len(np.unique(folds)) * sum(costs.fit_seconds(method, size) for _, method, _ in cells)
    done = 0.0
    confusion: Counter[tuple[str, int, int]] = Counter()
    for fold in np.unique(folds).tolist() if cells else []:
        split = dataset.split(folds == fold, sparse=dataset.is_sparse)
        groups = groups_of(dataset, folds != fold)
        tunings: Tunings = {}
        for name, method, seed in cells:
            measured, predicted = _test(method, seed, split, groups, dataset, tunings)
            cell = {"group": "own", "method": name, "seed": seed, "fold": fold}
            tables["scores"].append(names | cell | measured)
            if seed == 0:
                pairs = zip(split.y_test.tolist(), predicted.tolist(), strict=True)
                confusion.update((name, *pair) for pair in pairs)
            done += costs.fit_seconds(method, size)
            log.info("%s, seed %d, fold %d: %.0f%% done", name, seed, fold, 100 * done / work)

    for name in dict.fromkeys(row["method"] for row in tables["scores"] if row["structure"]):
        model = fit(plan["methods"][name], seed_of(0), all_rows(dataset), dataset.y, dataset.groups)
        tree = tree_of(model, dataset)
        tables["trees"].append(names | {"method": name, "structure": tree and tree.to_newick()})
    label = dataset.classes
    tables["confusion"] = [
        names | {"method": name, "truth": label[truth], "predicted": label[guess], "rows": count}
        for (name, truth, guess), count in sorted(confusion.items())
    ]
    return tables


def _test(
    method: Method, seed: int, split: Split, groups: np.ndarray, dataset: Dataset, tunings: Tunings
) -> tuple[dict[str, Any], np.ndarray]:
    training, seconds = (seed_of(seed), split.X_train, split.y_train, groups), 0.0
    if "grid" in method:  # DRASiW's two systems share the choice, and each is charged for it
        if seed not in tunings:
            start = time.process_time()
            tunings[seed] = tuned(method, *training), time.process_time() - start
        point, seconds = tunings[seed]
        method = method | {"grid": None, "options": method["options"] | point}
    start = time.process_time()
    model = fit(method, *training)
    seconds += time.process_time() - start
    predicted, tree = model.predict(split.X_test), tree_of(model, dataset)
    return {
        "accuracy": float(np.mean(predicted == split.y_test)),
        "f1": round(f1_score(split.y_test, predicted), 6),
        "log_loss": _log_loss(model, split),
        "fit_seconds": round(seconds, 6),
        "structure": tree.to_newick() if tree else "",
        "balanced_accuracy": round(balanced_accuracy(split.y_test, predicted), 6),
    }, predicted
