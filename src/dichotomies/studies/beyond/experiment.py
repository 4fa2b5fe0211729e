"""Many methods on the same folds of one dataset: the study `beyond`."""

from dichotomies.datasets.dataset import Dataset
from dichotomies.evaluation.folds import folds_of
from dichotomies.evaluation.validation import cross_validate, tables
from dichotomies.files import Row
from dichotomies.seeds import seed_for
from dichotomies.studies.beyond.plans import Plan


def compare(dataset: Dataset, plan: Plan, only: int | None = None) -> dict[str, list[Row]]:
    identity = "own" if plan.group == "own" else dataset.name  # renaming a file changes nothing
    methods = [m for m in plan.methods if m.takes_sparse or not dataset.is_sparse]
    folds = folds_of(dataset, plan.folds, only, sparse=dataset.is_sparse)
    trials = cross_validate(methods, folds, lambda number, fold: seed_for(identity, number))
    return tables(trials, dataset.name, plan.group)
