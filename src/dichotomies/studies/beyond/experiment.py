"""Many methods on the same folds of one dataset: the study `beyond`."""

import time
import warnings
from collections import Counter
from functools import partial
from typing import Any

import numpy as np
from sklearn.metrics import f1_score

from dichotomies.datasets.dataset import Dataset, Split
from dichotomies.evaluation import plugins
from dichotomies.learners.registry import LEARNERS
from dichotomies.seeds import seed_for
from dichotomies.studies.beyond.models import fit_model

Rows = list[dict[str, Any]]
LEAST_PROBABILITY = 1e-15  # keeps the log-loss finite


def _log_loss(model: Any, split: Split) -> float | None:
    if not hasattr(model, "predict_proba"):
        return None
    with np.errstate(invalid="ignore"):  # one-against-rest divides by 0 if every tree says no
        probabilities = np.nan_to_num(model.predict_proba(split.X_test))
    of_truth = (probabilities * (split.y_test[:, None] == model.classes_)).sum(axis=1)
    return round(float(-np.log(np.maximum(of_truth, LEAST_PROBABILITY)).mean()), 6)


def _newick(model: Any, dataset: Dataset) -> str:
    tree = getattr(model, "structure_", None)
    return tree.relabel(dataset.classes).to_newick() if tree else ""


def compare(dataset: Dataset, learner: str, plan: dict[str, Any]) -> dict[str, Rows]:
    """Scores per cell, the confusions of seed 0, and for a user's data the trees of all rows."""
    folds = dataset.folds(plan["folds"])
    names = {"dataset": dataset.name, "learner": learner}
    identity = "own" if plan["group"] == "own" else dataset.name  # renaming a file changes nothing
    seeds = [seed_for(identity, seed) for seed in range(plan["seeds"])]
    scores: Rows = []
    confusion: Counter[tuple[str, int, int]] = Counter()
    warnings.filterwarnings("ignore", "The number of unique classes")  # the reader has judged that
    fit = partial(fit_model, defined=plan.get("defined", plugins.NONE))
    if learner in LEARNERS:  # the first fit loads code, which is not to be timed
        for X in (np.eye(3), 1e5 * np.eye(3)):  # large values take the double-precision solver
            fit({"model": "best_of_k", "options": {"k": 2}}, learner, 0, X, np.arange(3))

    for fold in np.unique(folds).tolist():
        split = dataset.split(folds == fold)
        for name, method in plan["methods"].items():
            for number, seed in enumerate(seeds[: method.get("seeds")]):
                start = time.process_time()
                model = fit(method, learner, seed, split.X_train, split.y_train)
                seconds = time.process_time() - start
                predicted = model.predict(split.X_test)
                cell = {"group": plan["group"], "method": name, "seed": number, "fold": fold}
                measured = {
                    "accuracy": float(np.mean(predicted == split.y_test)),
                    "f1": round(f1_score(split.y_test, predicted, average="macro"), 6),
                    "log_loss": _log_loss(model, split),
                    "fit_seconds": round(seconds, 6),
                    "structure": _newick(model, dataset),
                }
                scores.append(names | cell | measured)
                if number == 0:
                    confusion.update(
                        (name, *pair) for pair in zip(split.y_test, predicted, strict=True)
                    )

    trees = []
    if plan["group"] == "own":
        X, y, _, _ = dataset.split(np.zeros(len(folds), bool))
        for name in dict.fromkeys(row["method"] for row in scores if row["structure"]):
            model = fit(plan["methods"][name], learner, seeds[0], X, y)
            trees.append(names | {"method": name, "structure": _newick(model, dataset)})
    label = dataset.classes
    confusions = [
        names | {"method": name, "truth": label[truth], "predicted": label[guess], "rows": count}
        for (name, truth, guess), count in sorted(confusion.items())
    ]
    return {"scores": scores, "confusion": confusions, "trees": trees}
