"""Tuning, training and testing one method on one dataset."""

import pickle
import time
import warnings
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from dichotomies.datasets.dataset import Split, stratified_folds
from dichotomies.seeds import seed_for
from dichotomies.studies.many_classes.calibration import Calibration, class_scores
from dichotomies.studies.many_classes.methods import METHODS, Method
from dichotomies.studies.many_classes.models import make_model
from dichotomies.studies.many_classes.problems import FOLDS, Problem, features

TOP = 5
SINGLE_ROWS = 50
Row = dict[str, Any]


def _timed(call: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    start = time.process_time()
    return call(*arguments), time.process_time() - start


def _fit(method: Method, value: float, split: Split, seed: int) -> tuple[Any, float, bool]:
    """The model, its CPU seconds, and whether its solver converged."""
    model = make_model(method, value, split.X_train.shape[1], seed)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", ConvergenceWarning)
        _, seconds = _timed(model.fit, split.X_train, split.y_train)
    return model, seconds, all(warning.category is not ConvergenceWarning for warning in caught)


def tune(method: Method, rows: np.ndarray, y: np.ndarray, seed: int) -> tuple[float, Calibration]:
    """The value with the best accuracy on a held-out fifth of these rows, and its calibration."""
    split = features(rows, y, stratified_folds(y, FOLDS, seed=1) == 0)

    def held_out_scores(value: float) -> np.ndarray:  # a forest's gigabytes are freed on return
        return class_scores(_fit(method, value, split, seed)[0], split.X_test)

    scores = {value: held_out_scores(value) for value in method.values}
    best = max(scores, key=lambda value: np.mean(scores[value].argmax(axis=1) == split.y_test))
    return best, Calibration.fit(scores[best], split.y_test)


def stored_bytes(model: Any) -> int:
    """The size of its pickle, which is counted and not kept."""
    if hasattr(model, "stored_bytes"):
        return model.stored_bytes()
    sizes: list[int] = []
    counter = SimpleNamespace(write=lambda chunk: sizes.append(memoryview(chunk).nbytes))
    pickle.dump(model, counter, protocol=5)
    return sum(sizes)


def _tested(model: Any, X: Any, y: np.ndarray, calibration: Calibration) -> Row:
    scores = class_scores(model, X)
    model.predict(X[:1])  # the first call loads code
    predicted, seconds = _timed(model.predict, X)
    single = [_timed(model.predict, X[i : i + 1])[1] for i in range(min(SINGLE_ROWS, len(y)))]
    # A tie counts against the true class, so a class without a vote is never in the top five.
    place = (scores >= scores[np.arange(len(y)), y, None]).sum(axis=1)
    return {
        "accuracy": float(np.mean(predicted == y)),
        "top5": float(np.mean(place <= TOP)),
        "log_loss": Calibration().log_loss(scores, y) if hasattr(model, "predict_proba") else "",
        "calibrated_log_loss": calibration.log_loss(scores, y),
        "row_seconds": seconds / len(y),
        "single_row_seconds": float(np.median(single)),
        "bytes": stored_bytes(model),
    }


def compare(name: str, problem: Problem, method_name: str) -> dict[str, list[Row]]:
    """The rows of the tables scores and trees. Nothing is tuned or calibrated on a test row."""
    method, tables = METHODS[method_name], dict[str, list[Row]](scores=[], trees=[])
    for fold, test in enumerate(problem.tests):
        seed = seed_for(name, "many classes", fold)
        value, calibration = tune(method, problem.rows[~test], problem.y[~test], seed)
        split = features(problem.rows, problem.y, test)
        model, seconds, converged = _fit(method, value, split, seed)
        cell = {"dataset": name, "method": method_name, "fold": fold}
        shape = dict(zip(("train_rows", "columns"), split.X_train.shape, strict=True))
        shape |= {"test_rows": int(test.sum()), "classes": len(problem.classes)}
        fitted = {"value": value, "converged": int(converged), "fit_seconds": seconds}
        tested = _tested(model, split.X_test, split.y_test, calibration)
        tables["scores"].append(cell | shape | fitted | tested)
        if name == "clinc150":
            tables["trees"] += [
                cell | {"tree": number, "structure": tree.relabel(problem.classes).to_newick()}
                for number, tree in enumerate(getattr(model, "structures_", []))
            ]
    return tables
