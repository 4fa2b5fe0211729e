"""The trees of classes that a method builds when the rows are drawn afresh."""

from dataclasses import replace

import numpy as np
import pandas as pd

from dichotomies.datasets.dataset import Dataset
from dichotomies.evaluation.methods import Method
from dichotomies.evaluation.ranking import MODEL, ranking_on_folds
from dichotomies.evaluation.validation import fit
from dichotomies.files import Row
from dichotomies.own import costs, importance
from dichotomies.own.experiment import about, on_all_rows, own_folds, whole_of
from dichotomies.own.methods import Settings, seed_of
from dichotomies.tree import Dichotomy

RESAMPLES, FEWEST_RESAMPLES = 30, 10


def resample(y: np.ndarray, groups: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Rows drawn with replacement: whole groups if there are any, or else within each class."""
    if len(groups):
        members = list(pd.Series(groups).groupby(groups).indices.values())
        return np.concatenate([members[i] for i in rng.integers(len(members), size=len(members))])
    by_class = pd.Series(y).groupby(y).indices.values()
    return np.concatenate([rng.choice(rows, len(rows)) for rows in by_class])


def resampled_trees(
    dataset: Dataset, scores: pd.DataFrame, methods: list[Method], settings: Settings
) -> dict[str, list[Row]]:
    """The trees that the best method with one tree builds from resampled rows and new seeds.

    Best-of-K is passed over: its candidates are random, so its splits could hardly recur.
    The columns that matter at each split of its tree come with them.
    """
    with_tree = set(scores.dropna(subset="structure").groupby(MODEL).groups)
    fit_to_draw = {m.key: m for m in methods if m.key in with_tree and m.model != "best_of_k"}
    ranked = [key for key in ranking_on_folds(scores, settings.metric).index if key in fit_to_draw]
    if not ranked or len(dataset.classes) < 3:
        return {"resampled": [], "split_importance": []}
    method, whole = fit_to_draw[ranked[0]], whole_of(dataset)
    seconds = costs.fit_seconds(method, costs.size_of(dataset))
    affordable = int(costs.REPEATS_SHARE * 60 * settings.max_minutes / seconds)
    original = on_all_rows(whole, method, scores)
    found = []
    for number in range(min(max(affordable, FEWEST_RESAMPLES), RESAMPLES)):
        seed = seed_of("resample", number)
        rows = resample(dataset.y, dataset.groups, np.random.default_rng(seed))
        fitted = fit(method, replace(whole, train=rows), seed, original.choice)
        if structure := fitted.newick(dataset.classes):
            found.append(about(dataset, method.key) | {"resample": number, "structure": structure})
    tree = Dichotomy.from_newick(original.newick(dataset.classes))
    columns = importance.of_splits(dataset, method, tree, own_folds(dataset, settings.folds))
    return {"resampled": found, "split_importance": columns}
