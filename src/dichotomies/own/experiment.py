"""Cross-validating some of the methods on a user's data."""

import logging
from collections.abc import Iterator
from dataclasses import replace

from dichotomies.datasets.dataset import Dataset
from dichotomies.evaluation.folds import Fold, folds_of
from dichotomies.evaluation.methods import title_of
from dichotomies.evaluation.validation import cross_validate, fit, tables
from dichotomies.files import Row
from dichotomies.own import costs
from dichotomies.own.methods import Plan, seed_of

log = logging.getLogger(__name__)


def whole_of(dataset: Dataset) -> Fold:
    return Fold.whole(dataset, sparse=dataset.is_sparse, gaps=True)


def own_folds(dataset: Dataset, count: int) -> Iterator[Fold]:
    return folds_of(dataset, count, sparse=dataset.is_sparse, gaps=True)


def compare(dataset: Dataset, plan: Plan) -> dict[str, list[Row]]:
    """Scores per cell, the confusions of seed 0, the trees of all rows, and what was left out."""
    size, methods, left_out, trees = costs.size_of(dataset), [], [], []
    for method in plan.methods:
        if reason := costs.obstacle(method, size, plan):
            log.warning("Left out: %s. %s", title_of(*method.key), reason)
            left_out.append(about(dataset, method.key) | {"reason": reason})
        else:
            methods.append(replace(method, seeds=costs.affordable_seeds(method, size, plan)))
    folds = own_folds(dataset, plan.folds)
    found = tables(
        cross_validate(methods, folds, lambda n, fold: seed_of(n)),
        dataset.name,
        "own",
        dataset.facts["ordered"],
    )
    whole = whole_of(dataset)
    with_tree = {(row["learner"], row["method"]) for row in found["scores"] if row["structure"]}
    for method in [method for method in methods if method.key in with_tree]:
        structure = fit(method, whole, seed_of(0)).newick(dataset.classes)
        trees.append(about(dataset, method.key) | {"structure": structure})
    return found | {"trees": trees, "left_out": left_out}


def about(dataset: Dataset, model: tuple[str, str]) -> Row:
    return {"dataset": dataset.name, "learner": model[0], "method": model[1]}
