"""Intervals and tests. The unit is the dataset unless a caller says otherwise."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy  # it loads scipy.stats, which is slow, only when that is used
from numpy.typing import ArrayLike

ALPHA = 0.05
RESAMPLES = 10_000


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


def mean_interval(values: ArrayLike) -> Estimate:
    """The mean with its 95% percentile bootstrap interval. Missing values are left out."""
    sample = pd.Series(values, dtype=float).dropna()
    if len(sample) < 2:
        return Estimate(sample.mean(), np.nan, np.nan)
    result = scipy.stats.bootstrap(
        [sample.to_numpy()], np.mean, n_resamples=RESAMPLES, method="percentile", rng=0
    )
    return Estimate(sample.mean(), *result.confidence_interval)


def mean_intervals(samples: pd.DataFrame) -> pd.DataFrame:
    """One row for each column, with the fields of its `Estimate`."""
    return pd.DataFrame([mean_interval(column) for _, column in samples.items()], samples.columns)


def wilson(shares: pd.Series, rows: pd.Series | int) -> pd.DataFrame:
    """The ends `low` and `high` of Wilson's 95% interval, for shares of so many rows."""
    hits, z = (shares * rows).round(), scipy.special.ndtri(1 - ALPHA / 2)
    centre = (hits + z**2 / 2) / (rows + z**2)
    reach = z * np.sqrt(hits * (rows - hits) / rows + z**2 / 4) / (rows + z**2)
    return pd.DataFrame({"low": centre - reach, "high": centre + reach}).round(12)


def sd_ratio(top: np.ndarray, bottom: np.ndarray) -> Estimate:
    """The ratio of two paired samples' standard deviations. The bootstrap keeps pairs together."""
    if len(top) < 2 or np.ptp(bottom) == 0:
        return Estimate(np.nan, np.nan, np.nan)
    generator = np.random.default_rng(0)
    draws = (generator.integers(len(top), size=len(top)) for _ in range(1000))
    with np.errstate(divide="ignore", invalid="ignore"):
        ratios = [top[pairs].std() / bottom[pairs].std() for pairs in draws]
        return Estimate(top.std() / bottom.std(), *np.quantile(ratios, [0.025, 0.975]))


def paired_tests(differences: pd.DataFrame, tie: float = 0) -> pd.DataFrame:
    """Test each column against zero; the columns are one family for Holm's correction."""
    differences = differences.round(10)  # rounding noise is no win
    changed = [column[column.abs() > 0] for _, column in differences.items()]
    tests = mean_intervals(differences).rename(columns={"value": "mean"})
    tests = tests.assign(
        wins=(differences > tie).sum(),
        ties=(differences.abs() <= tie).sum(),
        losses=(differences < -tie).sum(),
        p=[scipy.stats.wilcoxon(sample).pvalue if len(sample) else 1.0 for sample in changed],
    )
    rising = tests["p"].sort_values()
    return tests.assign(p_holm=(rising * np.arange(len(rising), 0, -1)).cummax().clip(upper=1))


def mean_ranks(scores: pd.DataFrame) -> pd.Series:
    """Each column's mean rank over the rows; the highest score has rank 1."""
    return scores.round(10).rank(axis=1, ascending=False).mean()


def friedman_p(scores: pd.DataFrame) -> float:
    """Friedman's test that all columns rank alike. Unlike scipy's, it also takes two columns."""
    methods = scores.shape[1]
    centred = scores.round(10).rank(axis=1).to_numpy() - (methods + 1) / 2
    if not centred.any():
        return 1.0
    statistic = (methods - 1) * (centred.sum(axis=0) ** 2).sum() / (centred**2).sum()
    return scipy.stats.chi2.sf(statistic, methods - 1)


def not_told_apart(scores: pd.DataFrame) -> pd.DataFrame:
    """Columns × columns. Nemenyi's test separates a pair only once Friedman's has rejected."""
    ranks = mean_ranks(scores)
    distance = np.abs(np.subtract.outer(ranks.to_numpy(), ranks.to_numpy()))
    alike = (distance <= critical_difference(*scores.shape)) | (friedman_p(scores) >= ALPHA)
    return pd.DataFrame(alike, ranks.index, ranks.index)


def critical_difference(datasets: int, methods: int) -> float:
    """The least difference in mean rank that Nemenyi's test finds significant."""
    quantile = scipy.stats.studentized_range.ppf(1 - ALPHA, methods, np.inf)
    return quantile * np.sqrt(methods * (methods + 1) / (12 * datasets))


def longest_of(k: int, pool: ArrayLike) -> tuple[float, float]:
    """Mean and sd of the largest of k draws with replacement, exactly as over all resamples."""
    ordered = np.sort(pool)
    chance = np.diff(np.linspace(0, 1, len(ordered) + 1) ** k)
    mean = chance @ ordered
    return mean, np.sqrt(chance @ (ordered - mean) ** 2)


def over_seeds(scores: pd.DataFrame, keys: list[str], value: str = "accuracy") -> pd.DataFrame:
    """Mean and sd, over the seeds, of each seed's mean over the folds."""
    per_seed = scores.groupby([*keys, "seed"], sort=False)[value].mean()
    return per_seed.groupby(keys, sort=False).agg(mean="mean", sd="std")


def f1_gains(scores: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """Both systems' mean F1, Δr and Gain. Gain is undefined where the flat system is perfect."""
    f1 = scores.pivot_table("f1", keys, "system", sort=False)
    flat, delta = f1["flat"], (f1["hierarchical"] - f1["flat"]).round(10)
    gain = delta / (1 - flat).where(flat < 1)
    return pd.DataFrame(
        {"f1_flat": flat, "f1_hierarchical": f1["hierarchical"], "gain": gain, "delta_r": delta}
    )
