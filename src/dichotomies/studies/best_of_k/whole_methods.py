"""Tables 2 and 3 for a method that is a whole classifier, on the paper's folds."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import groupby

from dichotomies.datasets.dataset import Dataset
from dichotomies.evaluation.folds import Fold
from dichotomies.evaluation.methods import Method
from dichotomies.evaluation.metrics import METRICS
from dichotomies.evaluation.timing import time_in_turns
from dichotomies.evaluation.validation import cross_validate, fit
from dichotomies.files import Row
from dichotomies.seeds import seed_for
from dichotomies.studies.best_of_k.cells import shuffle_of


def score_method(
    dataset: Dataset,
    method: Method,
    fold_count: int,
    readings: dict[str, str],
    methods: Sequence[str],
    seeds: Sequence[int],
    folds: Sequence[int],
) -> list[Row]:
    """`methods` holds the name of the one method."""
    whole, rows = Fold.whole(dataset, one_hot=readings["one_hot"]), []
    about = {"dataset": dataset.name, "learner": method.learner, "method": methods[0]}
    for shuffle, sharing in groupby(seeds, lambda seed: shuffle_of(readings, seed)):
        shared = [*sharing]
        cut = (f for f in whole.cut(dataset.folds(fold_count, shuffle)) if f.number in folds)

        def seed_of(number: int, fold: int, seeds: list[int] = shared) -> int:
            return seed_for(dataset.name, seeds[number])

        for trial in cross_validate([replace(method, seeds=len(shared))], cut, seed_of):
            measured = {
                "accuracy": METRICS["accuracy"].score(trial.answers),
                "structure": trial.fitted.newick(dataset.classes),
            }
            rows.append(about | {"seed": shared[trial.seed], "fold": trial.fold.number} | measured)
    return rows


def time_method(
    dataset: Dataset, method: Method, fold_count: int, one_hot: str, pools: Mapping[str, int]
) -> list[Row]:
    """Seconds for one fit on the first training fold."""
    fold = next(Fold.whole(dataset, one_hot=one_hot).cut(dataset.folds(fold_count)))

    def train(kind: str, number: int) -> None:
        fit(method, fold, seed_for(dataset.name, "timing", number))

    train(method.name, -1)  # the first fit loads code
    about = {"dataset": dataset.name, "learner": method.learner}
    return [about | row for row in time_in_turns(train, pools)]
