"""Tuning, training and testing one method on one dataset."""

import pickle
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from types import SimpleNamespace

import numpy as np

from dichotomies.core.calibration import Calibration
from dichotomies.datasets.dataset import Dataset
from dichotomies.evaluation import validation
from dichotomies.evaluation.folds import Fold
from dichotomies.evaluation.metrics import METRICS
from dichotomies.evaluation.timing import timed
from dichotomies.evaluation.validation import Fitted
from dichotomies.files import Row
from dichotomies.seeds import seed_for
from dichotomies.studies.many_classes import problems
from dichotomies.studies.many_classes.methods import METHODS, STRIDE, SVCS, THINNED, is_ours

TOP = 5
SINGLE_ROWS = 50
SVC_ROWS = 1000  # it takes one row after another, so more would time nothing new


def stored_bytes(model: object) -> int:
    """The size of its pickle, which is counted and not kept."""
    if hasattr(model, "stored_bytes"):
        return model.stored_bytes()
    sizes: list[int] = []
    counter = SimpleNamespace(write=lambda chunk: sizes.append(memoryview(chunk).nbytes))
    pickle.dump(model, counter, protocol=5)
    return sum(sizes)


def _measured(fitted: Fitted, fold: Fold, is_svc: bool) -> Row:
    (model, seconds, converged, choice), (X_train, _, X, y) = fitted, fold.split
    given, scores = validation.answers(model, fold), validation.held_out_scores(model, fold)
    calibration = Calibration.fit(*choice.held_out) if choice.held_out else Calibration()
    single = [timed(model.predict, X[i : i + 1])[1] for i in range(min(SINGLE_ROWS, len(y)))]
    # A tie counts against the true class, so a class without a vote is never in the top five.
    place = (scores >= scores[np.arange(len(y)), y, None]).sum(axis=1)
    # An SVC is timed with its quick vote, but scored with ties broken by its margins.
    batch = X[:SVC_ROWS] if is_svc else X
    given = given._replace(predicted=scores.argmax(axis=1)) if is_svc else given
    return {
        "train_rows": X_train.shape[0],
        "columns": X.shape[1],
        "test_rows": len(y),
        "classes": len(fold.classes),
        "value": next(iter((choice.options or getattr(model, "best_params_", {})).values()), ""),
        "searched": " ".join(f"{k}={v}" for k, v in getattr(model, "best_params_", {}).items()),
        "converged": int(converged),
        "fit_seconds": seconds,
        "search_seconds": seconds + choice.seconds,
        **{name: METRICS[name].score(given) for name in ("accuracy", "log_loss")},
        "top5": float(np.mean(place <= TOP)),
        "calibrated_log_loss": calibration.log_loss(scores, y),
        "row_seconds": timed(model.predict, batch)[1] / batch.shape[0],
        "single_row_seconds": float(np.median(single)),
        "bytes": stored_bytes(model),
    }


def compare(name: str, folds: list[Fold], method: str, seeds: int = 1) -> dict[str, list[Row]]:
    """The rows of the tables scores and trees. Nothing is tuned or calibrated on a test row."""
    tables: dict[str, list[Row]] = {"scores": [], "trees": []}
    stride, choices = STRIDE if (name, method) in THINNED else 1, {}
    validation.load_compiled_code(METHODS[method], folds[0].split.X_train)
    for number, fold in product(range(seeds), folds):
        seed = seed_for(name, "many classes", fold.number, *([number] if number else []))
        if number == 0:  # its choice serves the other seeds too
            searched = replace(fold, train=fold.train[::stride])
            choices[fold.number] = validation.choose(METHODS[method], searched, seed)
        fitted = validation.fit(METHODS[method], fold, seed, choices[fold.number])
        cell = {"dataset": name, "method": method, "seed": number, "fold": fold.number}
        tables["scores"].append(cell | _measured(fitted, fold, method in SVCS))
        if (name, number) == ("clinc150", 0):
            tables["trees"] += [
                cell | {"tree": position, "structure": tree.relabel(fold.classes).to_newick()}
                for position, tree in enumerate(getattr(fitted.model, "structures_", []))
            ]
        del fitted  # a forest has gigabytes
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
    folds = problems.of_dataset(*prepared) if prepared else problems.load(name, files, pins)
    tables = compare(name, folds[:fold_count], method, seeds)
    return tables if is_ours(method) else tables["scores"]
