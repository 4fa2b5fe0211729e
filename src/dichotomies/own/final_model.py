"""What follows the ranking: whether to advise a method, its model, and what is known of that."""

import json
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
from dichotomies.evaluation.validation import cross_validate
from dichotomies.files import Row, read_rows
from dichotomies.models.saved import load_model, save_table_model, stored_types
from dichotomies.own.advice import Findings, advice
from dichotomies.own.dependence_checks import Quick
from dichotomies.own.describing import describe
from dichotomies.own.experiment import about, on_all_rows, own_folds, whole_of
from dichotomies.own.held_out import held_out
from dichotomies.own.methods import MAJORITY, Settings, named, seed_of
from dichotomies.own.predicting import PREDICTION, PROBABILITY, Predictions
from dichotomies.own.resampling import resampled_trees
from dichotomies.tables.options import options_among

_SHARED_WITH_TEST = "encoding separator quote skip_rows header_row decimal date_order"


def conclude(
    dataset: Dataset,
    scores: list[str],
    path: str | None,
    methods: list[Method],
    settings: Settings,
    spec: dict[str, Any],
) -> dict[str, list[Row]]:
    """Save the best method or the named one, and give the rows of the tables that describe it.

    `scores` are files. A check gives no `path`, and saves nothing.
    """
    rows = pd.DataFrame([row for file in scores for row in read_rows(file)]).replace("", np.nan)
    rows = rows.astype({name: float for name in [*METRICS, "fit_seconds"] if name in rows})
    rows = rows[rows["dataset"] == dataset.name]
    found = _findings(dataset, rows, methods, settings)
    tables = resampled_trees(dataset, rows, methods, settings)
    tables |= {"importance": [], "calibration": [], "saved": []}
    if path:
        Path(path).unlink(missing_ok=True)
    if found.saved:
        found.held_out = seen = held_out(dataset, found.saved, rows, settings)
        tables["importance"], tables["calibration"] = seen.importance, [*seen.reliability]
        tables["saved"] = [about(dataset, found.saved.key)]
        if path:
            _save(dataset, found.saved, rows, path, seen.calibration)
        if path and spec.get("test"):
            _test(dataset, Path(path), spec, found)
    elif spec.get("test"):
        found.test_notes = ["the test file is not scored, since no model is saved."]
    whole = whole_of(dataset)
    if dataset.facts["folding"].get("measured"):
        shuffled = replace(whole, groups=None, order=None, in_blocks=False)
        found.shuffled = _score(found.best, shuffled, settings)
    if giveaways := dataset.facts.get("giveaways"):
        quick = Quick(dataset)
        rest = replace(whole, encode=quick.encoder(quick.without(giveaways)))
        found.without = _score(found.best, rest, settings)
    order = {"class_order": json.dumps(dataset.classes) if dataset.facts["ordered"] else ""}
    tables["advice"] = [advice(found, f"models/{dataset.name}.skops") | order]
    tables["described"] = describe(dataset)
    return {name: [{"dataset": dataset.name} | row for row in tables[name]] for name in tables}


def _findings(
    dataset: Dataset, scores: pd.DataFrame, methods: list[Method], settings: Settings
) -> Findings:
    metric, by_key = settings.metric, {method.key: method for method in methods}
    tested = np.concatenate([dataset.y[fold.test] for fold in own_folds(dataset, settings.folds)])
    table = with_sampling_error(ranking_on_folds(scores, metric), metric, len(tested))
    shares = np.bincount(tested, minlength=len(dataset.classes)) / len(tested)
    rivals = table.drop(MAJORITY.key) if len(table) > 1 else table
    found = Findings(dataset.facts, metric, shares, rivals, by_key[rivals.index[0]])
    if settings.method:
        if not (ranked := named(settings.method, table.index)):
            raise InputError(
                f"{settings.method!r} cannot be saved, since it was left out of the ranking. Name "
                "another method, or follow the advice in own/left_out.csv."
            )
        found.saved = by_key[ranked[0]]
    elif found.is_advised:
        found.saved = found.best
    return found


def _save(
    dataset: Dataset, method: Method, rows: pd.DataFrame, path: str, calibration: Calibration | None
) -> None:
    facts = {"method": title_of(*method.key), "file": dataset.facts["file"], "rows": len(dataset.y)}
    whole = whole_of(dataset)
    model, sample = on_all_rows(whole, method, rows).model, whole.split.X_train[:100]
    save_table_model(path, model, dataset.encoding(), dataset.classes, facts, sample, calibration)


def _score(method: Method, whole: Fold, settings: Settings) -> float:
    trials = cross_validate([method.once()], whole.inner(settings.folds), seed_of)
    return float(np.mean([METRICS[settings.metric].score(trial.answers) or 0 for trial in trials]))


def _test(dataset: Dataset, path: Path, spec: dict[str, Any], found: Findings) -> None:
    """Score the saved model on the file that no choice has seen."""
    options = options_among({key: spec.get(key) for key in _SHARED_WITH_TEST.split()})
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
    truth, predicted = (labels.get_indexer(rows[column]) for column in ("truth", PREDICTION))
    found.test_score = METRICS[found.metric].score(Answers(truth, predicted, probabilities))
    found.test_rows = len(rows)
    found.test_notes = [note.replace(str(file), file.name) for note in predictions.warnings()]
