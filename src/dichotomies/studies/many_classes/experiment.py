"""Tuning, training and testing one method on one dataset."""

import pickle
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import product
from types import SimpleNamespace
from typing import Any

import numpy as np

from dichotomies.core.calibration import Calibration
from dichotomies.datasets.dataset import Dataset
from dichotomies.evaluation.folds import Fold
from dichotomies.evaluation.metrics import METRICS
from dichotomies.evaluation.validation import Trial, answers, cross_validate, fit, held_out_scores
from dichotomies.files import Row
from dichotomies.seeds import seed_for
from dichotomies.studies.many_classes import problems
from dichotomies.studies.many_classes.methods import METHODS, STRIDE, SVCS, THINNED, is_ours

TOP = 5
SINGLE_ROWS = 50
SVC_ROWS = 1000  # it takes one row after another, so more would time nothing new


def _seconds(call: Callable[..., Any], *arguments: Any) -> float:
    start = time.process_time()
    call(*arguments)
    return time.process_time() - start


def stored_bytes(model: Any) -> int:
    """The size of its pickle, which is counted and not kept."""
    if hasattr(model, "stored_bytes"):
        return model.stored_bytes()
    sizes: list[int] = []
    counter = SimpleNamespace(write=lambda chunk: sizes.append(memoryview(chunk).nbytes))
    pickle.dump(model, counter, protocol=5)
    return sum(sizes)


def _measured(trial: Trial) -> Row:
    (model, seconds, converged, choice), (X_train, _, X, y) = trial.fitted, trial.fold.split
    scores = held_out_scores(model, trial.fold)
    calibration = Calibration.fit(*choice.held_out) if choice.held_out else Calibration()
    single = [_seconds(model.predict, X[i : i + 1]) for i in range(min(SINGLE_ROWS, len(y)))]
    # A tie counts against the true class, so a class without a vote is never in the top five.
    place = (scores >= scores[np.arange(len(y)), y, None]).sum(axis=1)
    # An SVC is timed with its quick vote, but scored with ties broken by its margins.
    is_svc = trial.method.name in SVCS
    batch = X[:SVC_ROWS] if is_svc else X
    given = trial.answers._replace(predicted=scores.argmax(axis=1)) if is_svc else trial.answers
    return {
        "train_rows": X_train.shape[0],
        "columns": X.shape[1],
        "test_rows": len(y),
        "classes": len(trial.fold.classes),
        "value": next(iter((choice.options or getattr(model, "best_params_", {})).values()), ""),
        "searched": " ".join(f"{k}={v}" for k, v in getattr(model, "best_params_", {}).items()),
        "converged": int(converged),
        "fit_seconds": seconds,
        "search_seconds": seconds + choice.seconds,
        **{name: METRICS[name].score(given) for name in ("accuracy", "log_loss")},
        "top5": float(np.mean(place <= TOP)),
        "calibrated_log_loss": calibration.log_loss(scores, y),
        "row_seconds": _seconds(model.predict, batch) / batch.shape[0],
        "single_row_seconds": float(np.median(single)),
        "bytes": stored_bytes(model),
    }


def _trials(name: str, folds: list[Fold], method: str, seeds: int) -> Iterator[Trial]:
    """The first seed's choice of a setting serves the other seeds too."""

    def seed_of(number: int, fold: int) -> int:
        return seed_for(name, "many classes", fold, *[number] * bool(number))

    choices, stride = [], STRIDE if (name, method) in THINNED else 1
    searched = [replace(fold, train=fold.train[::stride]) for fold in folds]
    for trial in cross_validate([METHODS[method]], searched, seed_of):
        choices.append(trial.fitted.choice)
        yield from [trial] if stride == 1 else []
        del trial  # a forest has gigabytes
    numbers = range(1 if stride == 1 else 0, seeds)
    for number, (fold, choice) in product(numbers, zip(folds, choices, strict=True)):
        fitted = fit(METHODS[method], fold, seed_of(number, fold.number), choice)
        yield Trial(METHODS[method], number, fold, fitted, answers(fitted.model, fold))


def compare(name: str, folds: list[Fold], method: str, seeds: int = 1) -> dict[str, list[Row]]:
    """The rows of the tables scores and trees. Nothing is tuned or calibrated on a test row."""
    tables: dict[str, list[Row]] = {"scores": [], "trees": []}

    for trial in _trials(name, folds, method, seeds):
        cell = {"dataset": name, "method": method, "seed": trial.seed, "fold": trial.fold.number}
        tables["scores"].append(cell | _measured(trial))
        trees = (
            getattr(trial.fitted.model, "structures_", [])
            if (name, trial.seed) == ("clinc150", 0)
            else []
        )
        tables["trees"] += [
            cell | {"tree": number, "structure": tree.relabel(trial.fold.classes).to_newick()}
            for number, tree in enumerate(trees)
        ]
    return tables


def measure(
    *prepared: Dataset,
    name: str,
    method: str,
    seeds: int,
    files: Sequence[str],
    pins: Sequence[str],
    fold_count: int | None = None,
) -> dict[str, list[Row]] | list[Row]:
    """One job: on a prepared dataset, or else on the downloads `files` with the SHA-256 `pins`."""
    if prepared:
        folds = problems.of_dataset(*prepared)
    else:
        folds = problems.load(f"many-classes/{name}", files, pins)
    tables = compare(name, folds[:fold_count], method, seeds)
    return tables if is_ours(method) else tables["scores"]
