"""What follows the ranking: whether to advise a method, its model, and what is known of that."""

import json
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from dichotomies.core.calibration import Calibration
from dichotomies.datasets.dataset import Dataset
from dichotomies.errors import InputError
from dichotomies.evaluation.folds import Fold
from dichotomies.evaluation.methods import Method, title_of
from dichotomies.evaluation.metrics import METRICS, Answers
from dichotomies.evaluation.ranking import ranking_on_folds, with_sampling_error
from dichotomies.evaluation.validation import cross_validate, fit, held_out_scores
from dichotomies.files import Row, read_rows
from dichotomies.models.saved import load_model, save_table_model, stored_types
from dichotomies.own import importance
from dichotomies.own.advice import Findings, advice
from dichotomies.own.dependence_checks import Quick
from dichotomies.own.describing import describe
from dichotomies.own.experiment import about, own_folds, whole_of
from dichotomies.own.methods import MAJORITY, named, seed_of
from dichotomies.own.predicting import PREDICTION, PROBABILITY, Predictions
from dichotomies.tables.options import options_among

BINS = 10
_SHARED_WITH_TEST = (
    "encoding",
    "separator",
    "quote",
    "skip_rows",
    "header_row",
    "decimal",
    "date_order",
)


def read_scores(paths: list[str]) -> pd.DataFrame:
    """The scores of one dataset's jobs. A job whose methods were all left out has none."""
    scores = pd.DataFrame([row for path in paths for row in read_rows(path)]).replace("", np.nan)
    return scores.astype({name: float for name in [*METRICS, "fit_seconds"] if name in scores})


def conclude(
    dataset: Dataset,
    scores: pd.DataFrame,
    path: str | Path,
    methods: list[Method],
    settings: dict[str, Any],
    spec: dict[str, Any],
) -> dict[str, list[Row]]:
    """Save the best method or the named one, and give the rows of the tables that describe it."""
    metric, count = settings["metric"], settings["folds"]
    tested = np.concatenate([dataset.y[fold.test] for fold in own_folds(dataset, count)])
    table = with_sampling_error(ranking_on_folds(scores, metric), metric, len(tested))
    shares = np.bincount(tested, minlength=len(dataset.classes)) / len(tested)
    by_key = {method.key: method for method in methods}
    rivals = table.drop(MAJORITY.key) if len(table) > 1 else table
    found = Findings(
        dataset.facts, metric, METRICS[metric].chance(shares), rivals, by_key[rivals.index[0]]
    )
    if wanted := settings["method"]:
        if not (ranked := named(wanted, table.index)):
            raise InputError(
                f"{wanted!r} cannot be saved, since it was left out of the ranking. Name another "
                "method, or follow the advice in own/left_out.csv."
            )
        found.saved = by_key[ranked[0]]
    elif found.is_advised:
        found.saved = found.best
    Path(path).unlink(missing_ok=True)
    tables: dict[str, list[Row]] = {"importance": [], "calibration": [], "saved": []}
    if found.saved:
        calibration = _inspect(dataset, found.saved, count, found, tables)
        found.guess_log_loss = METRICS["log_loss"].chance(shares)
        whole = whole_of(dataset)
        facts = {
            "method": title_of(*found.saved.key),
            "file": dataset.facts["file"],
            "rows": len(dataset.y),
        }
        model, sample = fit(found.saved, whole, seed_of(0)).model, whole.split.X_train[:100]
        save_table_model(
            path, model, dataset.encoding(), dataset.classes, facts, sample, calibration
        )
        tables["saved"] = [about(dataset, found.saved.key)]
        if spec.get("test"):
            _test(dataset, Path(path), spec, found)
    elif spec.get("test"):
        found.test_notes = ["the test file is not scored, since no model is saved."]
    if dataset.facts["folding"].get("measured"):
        shuffled = replace(whole_of(dataset), groups=None, order=None, in_blocks=False)
        found.shuffled = _score(found.best, shuffled, count, metric)
    if giveaways := dataset.facts.get("giveaways"):
        quick, whole = Quick(dataset), whole_of(dataset)
        rest = replace(whole, encode=quick.fold(quick.without(giveaways), whole.train).encode)
        found.without = _score(found.best, rest, count, metric)
    order = json.dumps(dataset.classes) if dataset.facts["ordered"] else ""
    summary = {
        "dataset": dataset.name,
        **advice(found, f"models/{Path(path).name}"),
        "class_order": order,
    }
    return tables | {"advice": [summary], "described": describe(dataset)}


def _score(method: Method, whole: Fold, count: int, metric: str) -> float:
    trials = cross_validate([replace(method, seeds=1)], whole.inner(count), lambda *_: seed_of(0))
    return float(np.mean([METRICS[metric].score(trial.answers) or 0 for trial in trials]))


def _inspect(
    dataset: Dataset, method: Method, count: int, found: Findings, tables: dict[str, list[Row]]
) -> Calibration | None:
    """Go through the folds again for the columns that matter, the defects and the calibration."""
    losses, held_out = defaultdict(list), []
    sizes: Counter[int] = Counter()
    predicted: set[int] = set()
    has_probabilities = False
    folds = own_folds(dataset, count)
    for trial in cross_validate([replace(method, seeds=1)], folds, lambda *_: seed_of(0)):
        model = trial.fitted.model
        sizes.update(trial.answers.truth.tolist())
        predicted.update(trial.answers.predicted.tolist())
        for name, loss in importance.of_model(dataset, trial, found.metric).items():
            losses[name].append(loss)
        if hasattr(model, "predict_proba") or hasattr(model, "decision_function"):
            held_out.append((held_out_scores(model, trial.fold), trial.answers.truth))
            has_probabilities = hasattr(model, "predict_proba")
    found.never_predicted = {
        dataset.classes[c]: n for c, n in sizes.most_common() if c not in predicted
    }
    means = sorted(((np.mean(values), name) for name, values in losses.items()), reverse=True)
    tables["importance"] = [
        {"dataset": dataset.name, "column": name, "importance": round(mean, 6)}
        for mean, name in means
    ]
    if len(held_out) < 2:
        return None

    def joined(parts: list[Any]) -> tuple[np.ndarray, np.ndarray]:
        return np.vstack([part[0] for part in parts]), np.concatenate([part[1] for part in parts])

    # Each fold is calibrated by the others, so that the gain is one on unseen rows.
    scores, y = joined(held_out)
    others = (
        Calibration.fit(*joined(held_out[:at] + held_out[at + 1 :])) for at in range(len(held_out))
    )
    versions = {
        "calibrated": np.vstack(
            [c.probabilities(s) for c, (s, _) in zip(others, held_out, strict=True)]
        )
    }
    if has_probabilities:
        versions["as fitted"] = Calibration().probabilities(scores)
    log_losses = {
        k: METRICS["log_loss"].score(Answers(y, None, p)) or 0 for k, p in versions.items()
    }
    kept = min(log_losses, key=log_losses.__getitem__)
    found.log_loss, found.is_calibrated = log_losses[kept], kept == "calibrated"
    for version, p in versions.items():
        rows = pd.DataFrame({"confidence": p.max(axis=1), "accuracy": p.argmax(axis=1) == y})
        bins = rows.groupby(
            (rows["confidence"] * BINS).clip(upper=BINS - 1).astype(int).rename("bin")
        )
        points = (
            bins.mean()
            .round(6)
            .assign(rows=bins.size(), version=version, saved=int(version == kept))
        )
        tables["calibration"] += [
            {"dataset": dataset.name, **row} for row in points.to_dict("records")
        ]
    return Calibration.fit(scores, y) if found.is_calibrated else None


def _test(dataset: Dataset, path: Path, spec: dict[str, Any], found: Findings) -> None:
    """Score the saved model on the file that no choice has seen."""
    options = options_among({key: spec.get(key) for key in _SHARED_WITH_TEST})
    file = Path(spec["test"]).expanduser()
    predictions = Predictions(load_model(path, stored_types(path)), file, options)
    rows = pd.concat(
        answer.loc[truth.index].assign(truth=truth) for answer, truth in predictions.chunks()
    )
    if rows.empty:
        raise InputError(
            f"{file}: `test` needs the column {dataset.facts['schema']['target']!r}, with labels."
        )
    labels = pd.Index(dict.fromkeys([*dataset.classes, *rows["truth"]]))
    shares = rows.reindex(columns=[PROBABILITY + label for label in labels])
    probabilities = shares.fillna(0).to_numpy() if shares.notna().any(axis=None) else None
    codes = (labels.get_indexer(rows[column]) for column in ("truth", PREDICTION))
    found.test_score = METRICS[found.metric].score(
        Answers(*codes)._replace(probabilities=probabilities)
    )
    found.test_rows, found.test_notes = (
        len(rows),
        [note.replace(str(file), file.name) for note in predictions.warnings()],
    )
