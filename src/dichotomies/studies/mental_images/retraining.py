"""Training stored cells of Table 3 again, to see whether they come out the same."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from dichotomies.datasets.dataset import Dataset
from dichotomies.evaluation.folds import folds_of
from dichotomies.evaluation.grid import FOLDS, Reading, Tuning, score_grid
from dichotomies.studies.mental_images.experiment import permutation_seed


def retrained(
    dataset: Dataset, stored: pd.DataFrame, settings: dict[str, Any]
) -> Iterator[tuple[str, bool]]:
    """A description of each stored cell of the nested selection, and whether it is equal.

    The network counts in whole numbers, so no processor may give another answer.
    """
    reading, seed = Reading.from_config(settings["readings"]), permutation_seed(dataset)
    folds = {fold.number: fold for fold in folds_of(dataset, FOLDS)}
    for fold, cells in stored.groupby("fold"):
        point = Tuning(folds[fold], settings["grid"], [reading], seed).best(reading)
        found = score_grid(folds[fold].split, [point], [reading], seed)
        for then in cells.itertuples():
            now = found[reading, point, then.system]
            gap = max(abs(now.f1 - then.f1), abs(now.accuracy - then.accuracy))
            yield (
                f"{dataset.name}, {then.system}, fold {fold}: stored F1 {then.f1:.6f} at "
                f"{(then.bits, then.levels)}, now {now.f1:.6f} at {point}",
                gap < 1e-12 and point == (then.bits, then.levels),
            )
