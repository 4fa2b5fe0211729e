"""Cross-validating some of the methods on a user's data."""

import json
import logging
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from statistics import mode

import pandas as pd
from sklearn.svm import SVC

from dichotomies.datasets.dataset import Dataset
from dichotomies.evaluation.folds import Fold, folds_of
from dichotomies.evaluation.methods import Method, title_of
from dichotomies.evaluation.ranking import MODEL
from dichotomies.evaluation.validation import Choice, Fitted, Trial, cross_validate, fit
from dichotomies.files import Row
from dichotomies.own import costs
from dichotomies.own.methods import Plan, seed_of

log = logging.getLogger(__name__)


def whole_of(dataset: Dataset) -> Fold:
    return Fold.whole(dataset, sparse=dataset.is_sparse, gaps=True)


def own_folds(dataset: Dataset, count: int) -> Iterator[Fold]:
    return folds_of(dataset, count, sparse=dataset.is_sparse, gaps=True)


def compare(dataset: Dataset, plan: Plan, fold: int | None = None) -> dict[str, list[Row]]:
    """Scores per cell, the confusions of seed 0, the trees of all rows, and what was left out.

    A check may ask for one `fold`, which has no confusions or trees to compare.
    """
    size, methods, left_out, trees = costs.size_of(dataset), [], [], []
    for method in plan.methods:
        if reason := costs.obstacle(method, size, plan):
            log.warning("Left out: %s. %s", title_of(*method.key), reason)
            left_out.append(about(dataset, method.key) | {"reason": reason})
        else:
            methods.append(replace(method, seeds=costs.affordable_seeds(method, size, plan)))
    folds = (each for each in own_folds(dataset, plan.folds) if fold in (None, each.number))
    scores, counts = [], Counter[tuple[str, ...]]()
    for trial in cross_validate(methods, folds, seed_of):
        row = trial.row(dataset.name, "own", dataset.facts["ordered"])
        scores.append(row | {"chosen": _chosen(trial)})
        if trial.seed == 0 and fold is None:
            label, pairs = dataset.classes, zip(*trial.answers[:2], strict=True)
            counts.update((*trial.method.key, label[a], label[b]) for a, b in pairs)
    confusion = [
        about(dataset, (learner, name)) | {"truth": truth, "predicted": predicted, "rows": rows}
        for (learner, name, truth, predicted), rows in sorted(counts.items())
    ]
    with_tree = {(row["learner"], row["method"]) for row in scores if row["structure"]}
    whole, table = whole_of(dataset), pd.DataFrame(scores)
    for method in [method for method in methods if method.key in with_tree and fold is None]:
        structure = on_all_rows(whole, method, table).newick(dataset.classes)
        trees.append(about(dataset, method.key) | {"structure": structure})
    return {"scores": scores, "confusion": confusion, "trees": trees, "left_out": left_out}


def _chosen(trial: Trial) -> str:
    """What its tuning chose, as JSON, so that the winner need not be tuned again."""
    options = trial.fitted.choice.options
    if trial.method.kind.searches:
        options = getattr(trial.fitted.model, "best_params_", {})
    return json.dumps(options, default=lambda svc: {"C": svc.C, "gamma": svc.gamma})


def chosen_by_fold(method: Method, scores: pd.DataFrame) -> dict[int, str]:
    its = scores.groupby(MODEL).get_group(method.key)
    return dict(zip(its["fold"].astype(int), its["chosen"], strict=True))


def on_all_rows(whole: Fold, method: Method, scores: pd.DataFrame) -> Fitted:
    """With the settings that most of its folds chose."""
    choice = choice_of(method, mode(chosen_by_fold(method, scores).values()))
    return fit(method, whole, seed_of(0), choice)


def choice_of(method: Method, chosen: str) -> Choice:
    """The self-tuning ensemble takes a list of values for each of these settings."""
    options = json.loads(chosen)
    if not (options and method.kind.searches):
        return Choice(options)
    if isinstance(options["playoff_estimator"], dict):
        options["playoff_estimator"] = SVC(**options["playoff_estimator"])
    names = ("C", "pooling", "playoff", "playoff_estimator")
    return Choice({f"{name}s": [options[name]] for name in names})


def about(dataset: Dataset, model: tuple[str, str]) -> Row:
    return {"dataset": dataset.name, "learner": model[0], "method": model[1]}
