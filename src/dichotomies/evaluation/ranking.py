"""The methods in order of one metric, with the uncertainty of a cross-validation."""

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit  # Student's t, without the slow import of scipy.stats

from dichotomies.evaluation.metrics import METRICS
from dichotomies.evaluation.statistics import ALPHA, wilson

MODEL = ["learner", "method"]


def standard_error(by_fold: pd.DataFrame) -> pd.Series:
    """Of each row's mean over the folds, corrected as by Nadeau and Bengio.

    The folds share training rows, so their scores vary less than independent ones would. The
    correction adds the ratio of test rows to training rows to the usual 1/k.
    """
    folds = by_fold.shape[1]
    return np.sqrt(by_fold.var(axis=1) * (1 / folds + 1 / (folds - 1)))


def over_folds(by_fold: pd.DataFrame) -> pd.DataFrame:
    """Each row's mean over the folds, with its corrected 95% interval."""
    mean = by_fold.mean(axis=1)
    margin = standard_error(by_fold) * stdtrit(by_fold.shape[1] - 1, 1 - ALPHA / 2)
    return pd.DataFrame({"value": mean, "low": mean - margin, "high": mean + margin})


def p_values(differences: pd.DataFrame) -> pd.Series:
    """The two-sided corrected t-test of each row's mean against zero."""
    differences = differences.round(10)  # rounding noise is no difference
    t = (differences.mean(axis=1) / standard_error(differences)).abs()
    p = 2 * stdtr(differences.shape[1] - 1, -t)
    return p.mask((differences == 0).all(axis=1), 1.0)


def means_by(scores: pd.DataFrame, unit: str) -> pd.DataFrame:
    """For each dataset or fold. Seeds test the same rows, so they are no new evidence."""
    measures = [name for name in [*METRICS, "fit_seconds"] if name in scores]
    measures = [m for m in measures if m != "steps" or scores[m].notna().any()]
    return scores.groupby([unit, *MODEL], sort=False)[measures].mean()


def ranking(means: pd.DataFrame, metric: str = "accuracy") -> pd.DataFrame:
    """The models of `means_by`, the best first among those that ran on all `units`.

    The other metrics break ties, and a model that lacks one comes last by it. Time is averaged
    geometrically.
    """
    models = means.assign(fit_seconds=np.log(means["fit_seconds"].clip(1e-6))).groupby(MODEL)
    table = models.agg(lambda values: values.mean(skipna=False)).round(10)
    table = table.assign(fit_seconds=np.exp(table["fit_seconds"]), units=models.size())
    order = [name for name in dict.fromkeys([metric, "log_loss", *METRICS]) if name in table]
    rising = [False, *(METRICS[name].lower_is_better for name in order)]
    table = table.sort_values(["units", *order], ascending=rising, kind="stable")
    return table.assign(place=range(1, len(table) + 1))


def ranking_on_folds(scores: pd.DataFrame, metric: str) -> pd.DataFrame:
    """One dataset's ranking, with the metric's interval and the test against the best."""
    means = means_by(scores, "fold")
    most = None if METRICS[metric].lower_is_better else 1
    table, folds = ranking(means, metric), means[metric].unstack("fold")
    interval, p = over_folds(folds), p_values(folds - folds.loc[table.index[0]])
    return table.assign(
        seeds=scores.groupby(MODEL)["seed"].nunique(),
        low=interval["low"].where(table[metric].notna()).clip(0),
        high=interval["high"].where(table[metric].notna()).clip(upper=most),
        p=p,
        tied=p >= ALPHA,
    )


def with_sampling_error(table: pd.DataFrame, metric: str, rows: int) -> pd.DataFrame:
    """A share's interval is at least Wilson's for the rows, even if all folds score alike."""
    if METRICS[metric].lower_is_better:
        return table
    ends = wilson(table[metric], rows)
    return table.assign(
        low=table["low"].clip(upper=ends["low"]), high=table["high"].clip(lower=ends["high"])
    )
