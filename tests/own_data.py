"""Small tables of a user's, and the settings of the methods that are ranked on them."""

from copy import deepcopy

import numpy as np
import pandas as pd
from project import CONFIG

from dichotomies.datasets.own import prepare_own
from dichotomies.own.methods import Plan, methods

LABELS = ["10", "9", "NA", "鸢尾"]


def config(**best_of_k):
    small = deepcopy(CONFIG)
    small["best_of_k"] |= {"k": [3], **best_of_k}
    small["mental_images"]["grid"] |= {"bits": [2, 8], "levels": [8, 16], "inner_folds": 2}
    small["own"] |= {"folds": 3, "seeds": 2}
    return small


def table(rows=72, seed=0):
    """Each site has one kind, which its size and colour betray."""
    rng, site = np.random.default_rng(seed), np.arange(rows) % 12
    kind = site % 4
    size = np.where(rng.random(rows) < 0.1, np.nan, kind + rng.normal(0, 0.3, rows))
    colour = np.array(["red", "blue"])[kind % 2]
    columns = {"site": site, "size": size, "noise": rng.normal(0, 1000, rows), "colour": colour}
    return pd.DataFrame(columns | {"kind": np.array(LABELS)[kind]})


def prepared(folder, frame=None, **options):
    (table() if frame is None else frame).to_csv(folder / "mine.csv", index=False)
    return prepare_own("mine", options, folder / "mine.csv", folds=3)


def method(learner, name, settings=None):
    return next(each for each in methods(settings or config()) if each.key == (learner, name))


def plan(*chosen):
    return Plan([*chosen], folds=3, max_minutes=5, max_memory_gb=8)
