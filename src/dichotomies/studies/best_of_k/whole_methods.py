"""Tables 2 and 3 for a method that is a whole classifier, on the paper's folds."""

from collections.abc import Mapping, Sequence
from itertools import product

from dichotomies.datasets.dataset import Dataset
from dichotomies.evaluation.folds import papers_fold
from dichotomies.evaluation.methods import Method
from dichotomies.evaluation.timing import time_in_turns
from dichotomies.evaluation.validation import fit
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
    about, rows = {"dataset": dataset.name, "learner": method.learner, "method": methods[0]}, []
    for number, seed in product(folds, seeds):
        shuffle = shuffle_of(readings, seed)
        fold = papers_fold(dataset, fold_count, number, readings["one_hot"], shuffle)
        fitted = fit(method, fold, seed_for(dataset.name, seed))
        hits = fitted.model.predict(fold.split.X_test) == fold.split.y_test
        measured = {"accuracy": float(hits.mean()), "structure": fitted.newick(dataset.classes)}
        rows.append(about | {"seed": seed, "fold": number} | measured)
    return rows


def time_method(
    dataset: Dataset, method: Method, fold_count: int, one_hot: str, pools: Mapping[str, int]
) -> list[Row]:
    """Seconds for one fit on the first training fold."""
    fold = papers_fold(dataset, fold_count, 0, one_hot)

    def train(kind: str, number: int) -> None:
        fit(method, fold, seed_for(dataset.name, "timing", number))

    train(method.name, -1)  # the first fit loads code
    about = {"dataset": dataset.name, "learner": method.learner}
    return [about | row for row in time_in_turns(train, pools)]
