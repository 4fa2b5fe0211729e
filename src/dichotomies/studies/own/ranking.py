"""The methods in order of one metric, with the uncertainty of a cross-validation."""

import numpy as np
import pandas as pd
from scipy import stats

from dichotomies.errors import InputError
from dichotomies.studies.own.methods import is_named

MODEL = ["learner", "method"]
METRICS = {
    "accuracy": "accuracy",
    "balanced_accuracy": "balanced accuracy",
    "f1": "macro F1",
    "log_loss": "log-loss",
}
ALPHA = 0.05


def standard_error(by_fold: pd.DataFrame) -> pd.Series:
    """Of each row's mean over the folds, corrected as by Nadeau and Bengio.

    The folds share training rows, so their scores vary less than independent ones would. The
    correction adds the ratio of test rows to training rows to the usual 1/k.
    """
    folds = by_fold.shape[1]
    return np.sqrt(by_fold.var(axis=1) * (1 / folds + 1 / (folds - 1)))


def p_values(differences: pd.DataFrame) -> pd.Series:
    """The two-sided corrected t-test of each row's mean against zero."""
    differences = differences.round(10)  # rounding noise is no difference
    t = (differences.mean(axis=1) / standard_error(differences)).abs()
    p = pd.Series(2 * stats.t.sf(t, differences.shape[1] - 1), differences.index)
    return p.mask((differences == 0).all(axis=1), 1.0)


def by_fold(scores: pd.DataFrame, metric: str) -> pd.DataFrame:
    """Models × folds. Seeds are averaged: they test the same rows, so they are no new evidence."""
    return scores.groupby([*MODEL, "fold"])[metric].mean().unstack()


def ranking(scores: pd.DataFrame, metric: str) -> pd.DataFrame:
    """One dataset's models, the best first: their means, the metric's interval, and the test.

    The other metrics break ties. A model without probabilities comes last by log-loss.
    """
    measures = [name for name in METRICS if name in scores]  # format 1 has no balanced accuracy
    models = scores.groupby(MODEL)
    table = models[[*measures, "fit_seconds"]].mean().round(10)
    order = list(dict.fromkeys([metric, "log_loss", *measures]))
    table = table.sort_values(order, ascending=[m == "log_loss" for m in order], kind="stable")
    folds = by_fold(scores, metric)
    margin = standard_error(folds) * stats.t.ppf(1 - ALPHA / 2, folds.shape[1] - 1)
    p = p_values(folds - folds.loc[table.index[0]])
    return table.assign(
        place=range(1, len(table) + 1),
        seeds=models["seed"].nunique(),
        low=(table[metric] - margin).clip(0),
        high=(table[metric] + margin).clip(upper=None if metric == "log_loss" else 1),
        p=p,
        tied=p >= ALPHA,
    )


def with_sampling_error(table: pd.DataFrame, metric: str, rows: int) -> pd.DataFrame:
    """A share's interval is at least Wilson's for the rows, even if all folds score alike."""
    if metric == "log_loss":
        return table
    intervals = [
        stats.binomtest(round(share * rows), rows).proportion_ci(1 - ALPHA, "wilson")
        for share in table[metric]
    ]
    low, high = np.transpose(intervals)
    return table.assign(low=np.minimum(table["low"], low), high=np.maximum(table["high"], high))


def chosen(table: pd.DataFrame, wanted: str | None) -> tuple[str, str]:
    """The learner and method to save: the best, or the best of those that the user named."""
    for model in table.index:
        if not wanted or is_named(wanted, *model):
            return model
    raise InputError(
        f"{wanted!r} cannot be saved, since it was left out of the ranking. Name another method, "
        "or follow the advice in own/left_out.csv."
    )
