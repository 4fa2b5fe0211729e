"""Tables 2 and 3 for a method that is a whole classifier, on the paper's folds."""

import time
from dataclasses import replace
from itertools import groupby

from threadpoolctl import threadpool_limits

from dichotomies.datasets.dataset import Dataset
from dichotomies.evaluation.folds import Fold
from dichotomies.evaluation.methods import Method
from dichotomies.evaluation.metrics import METRICS
from dichotomies.evaluation.validation import cross_validate, fit
from dichotomies.files import Row
from dichotomies.seeds import seed_for
from dichotomies.studies.best_of_k.cells import shuffle_of


def score_method(
    dataset: Dataset,
    method: Method,
    fold_count: int,
    readings: dict[str, str],
    cell: tuple[int, int] | None = None,
) -> list[Row]:
    """All seeds and folds, or only the `cell` of one seed and fold."""
    whole, rows = Fold.whole(dataset, one_hot=readings["one_hot"]), []
    about = {"dataset": dataset.name, "learner": method.learner, "method": method.name}
    for shuffle, sharing in groupby(
        cell[:1] if cell else range(method.seeds), lambda seed: shuffle_of(readings, seed)
    ):
        seeds = [*sharing]
        folds = (
            f
            for f in whole.cut(dataset.folds(fold_count, shuffle))
            if not cell or f.number == cell[1]
        )

        def seed_of(number: int, fold: int, seeds: list[int] = seeds) -> int:
            return seed_for(dataset.name, seeds[number])

        for trial in cross_validate([replace(method, seeds=len(seeds))], folds, seed_of):
            measured = {
                "accuracy": METRICS["accuracy"].score(trial.answers),
                "structure": trial.fitted.newick(dataset.classes),
            }
            rows.append(about | {"seed": seeds[trial.seed], "fold": trial.fold.number} | measured)
    return rows


def time_method(
    dataset: Dataset, method: Method, fold_count: int, one_hot: str, count: int
) -> list[Row]:
    """Seconds for one fit on the first training fold."""
    fold = next(Fold.whole(dataset, one_hot=one_hot).cut(dataset.folds(fold_count)))
    about, rows = {"dataset": dataset.name, "learner": method.learner, "kind": method.name}, []
    for number in range(-1, min(count, method.seeds)):  # the first fit loads code
        with threadpool_limits(1):
            start = time.perf_counter()
            cpu_seconds = fit(method, fold, seed_for(dataset.name, "timing", number)).seconds
        rows.append(
            about
            | {"tree": number, "seconds": time.perf_counter() - start, "cpu_seconds": cpu_seconds}
        )
    return rows[1:]
