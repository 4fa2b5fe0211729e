from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from dichotomies.evaluation.statistics import (
    critical_difference,
    f1_gains,
    friedman_p,
    longest_of,
    mean_interval,
    not_told_apart,
    over_seeds,
    paired_tests,
    sd_ratio,
    wilson,
)
from dichotomies.report.text import with_interval


@given(st.lists(st.floats(0.001, 10), min_size=1, max_size=5), st.integers(1, 4))
def test_longest_of_equals_enumerating_all_resamples(pool, k):
    longest = [max(draws) for draws in product(pool, repeat=k)]
    assert longest_of(k, pool) == pytest.approx((np.mean(longest), np.std(longest)), abs=1e-9)


def test_interval_is_close_to_the_normal_one_and_repeatable():
    sample = np.random.default_rng(0).normal(3, 1, 200)
    estimate = mean_interval([*sample, np.nan])
    assert estimate == mean_interval(sample)
    assert estimate.high - estimate.low == pytest.approx(3.92 * sample.std() / 200**0.5, rel=0.05)
    assert with_interval(mean_interval([0.5])) == "+0.500"


@pytest.mark.parametrize("rows", [1, 7, 500])
def test_wilsons_interval_is_scipys(rows):
    shares = pd.Series([0, 0.3, 0.98, 1])
    theirs = [stats.binomtest(round(s * rows), rows).proportion_ci(method="wilson") for s in shares]
    np.testing.assert_allclose(wilson(shares, rows), theirs, atol=1e-11)


def test_sd_ratio_covers_the_true_ratio():
    top, bottom = np.random.default_rng(0).normal(0, [3, 1], (500, 2)).T
    assert 2.5 < sd_ratio(top, bottom).low < 3 < sd_ratio(top, bottom).high < 3.5
    assert np.isnan(sd_ratio(top, np.ones(9)).value)


def test_sd_ratio_keeps_each_trees_two_scores_together():
    bottom = np.random.default_rng(0).normal(size=30)
    assert sd_ratio(2 * bottom, bottom) == pytest.approx((2, 2, 2))


@pytest.mark.parametrize("seed", range(5))
def test_friedman_equals_scipys_with_ties(seed):
    scores = pd.DataFrame(np.random.default_rng(seed).integers(4, size=(9, 3 + seed)))
    assert friedman_p(scores) == pytest.approx(stats.friedmanchisquare(*scores.T.values).pvalue)


def test_nemenyi_separates_nothing_unless_friedman_rejects():
    # One method is always first and one always last, while the other eight cancel out.
    middle = np.arange(1, 9)
    scores = pd.DataFrame([[9, *(middle[:: 1 - 2 * (row % 2)]), 0] for row in range(3)])
    assert critical_difference(*scores.shape) < 9 and friedman_p(scores) > 0.05
    assert not_told_apart(scores).all(axis=None)
    assert not not_told_apart(pd.concat([scores] * 3)).loc[0, 9]
    assert friedman_p(pd.DataFrame(np.ones((4, 2)))) == 1


def test_wilcoxon_and_holm_on_a_case_worked_by_hand():
    differences = {"up": [1, 2, 3, 4, 5, 6], "mixed": [-1, 2, 3, 4, 5, 6], "same": [1e-16] * 6}
    tests = paired_tests(pd.DataFrame(differences))
    assert tests["p"].tolist() == pytest.approx([2 / 64, 4 / 64, 1])
    assert tests["p_holm"].tolist() == pytest.approx([6 / 64, 8 / 64, 1])
    assert tests.loc["same", ["wins", "ties", "losses"]].tolist() == [0, 6, 0]


def test_critical_difference_of_two_methods_is_that_of_the_sign_test():
    assert critical_difference(datasets=25, methods=2) == pytest.approx(1.96 / 5, abs=1e-3)


def test_spread_is_over_seeds_and_not_over_folds():
    scores = pd.DataFrame({"dataset": "a", "seed": [0, 0, 1, 1], "accuracy": [0, 1, 0.6, 0.8]})
    assert over_seeds(scores, ["dataset"]).loc["a"].tolist() == pytest.approx([0.6, 0.02**0.5])


def test_gain_is_undefined_for_a_perfect_flat_system():
    systems = ["flat", "hierarchical"] * 2
    scores = pd.DataFrame({"dataset": list("aabb"), "system": systems, "f1": [0.8, 0.9, 1, 0.9]})
    assert f1_gains(scores, ["dataset"])["gain"].tolist() == pytest.approx(
        [0.5, np.nan], nan_ok=True
    )
