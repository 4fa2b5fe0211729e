"""Training stored cells of Table 3 again, to see whether they come out the same."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from dichotomies.datasets.dataset import Dataset
from dichotomies.studies.mental_images.experiment import permutation_seed
from dichotomies.studies.mental_images.grid import FOLDS, Reading, Tuning, score_grid


def retrained(
    dataset: Dataset, stored: pd.DataFrame, settings: dict[str, Any]
) -> Iterator[tuple[str, bool]]:
    """A description of each stored cell of the nested selection, and whether it is equal.

    The network counts in whole numbers, so no processor may give another answer.
    """
    reading, seed = Reading.from_config(settings["readings"]), permutation_seed(dataset)
    for fold, cells in stored.groupby("fold"):
        split = dataset.split(dataset.folds(FOLDS) == fold)
        tuning = Tuning(split.X_train, split.y_train, settings["grid"], [reading], seed)
        point = tuning.best(reading)
        found = score_grid(split, [point], [reading], seed)
        for then in cells.itertuples():
            now = found[reading, point, then.system]
            gap = max(abs(now.f1 - then.f1), abs(now.accuracy - then.accuracy))
            yield (
                f"{dataset.name}, {then.system}, fold {fold}: stored F1 {then.f1:.6f} at "
                f"{(then.bits, then.levels)}, now {now.f1:.6f} at {point}",
                gap < 1e-12 and point == (then.bits, then.levels),
            )
