"""Many methods on the same folds of one dataset: the study `beyond`."""

from dichotomies.datasets.dataset import Dataset
from dichotomies.evaluation.folds import folds_of
from dichotomies.evaluation.validation import cross_validate
from dichotomies.files import Row
from dichotomies.seeds import seed_for
from dichotomies.studies.beyond.plans import Plan


def compare(dataset: Dataset, plan: Plan, only: int | None = None) -> list[Row]:
    def seed_of(number: int, fold: int) -> int:
        """The paper's folds share a seed. A user's have their own, as in the ranking."""
        is_own = plan.group == "own"
        return seed_for("own", number, fold) if is_own else seed_for(dataset.name, number)

    methods = [m for m in plan.methods if m.takes_sparse or not dataset.is_sparse]
    folds = folds_of(dataset, plan.folds, only, sparse=dataset.is_sparse)
    trials = cross_validate(methods, folds, seed_of)
    return [trial.row(dataset.name, plan.group) for trial in trials]
