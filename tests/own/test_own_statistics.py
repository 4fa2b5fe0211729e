import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from dichotomies.evaluation.ranking import p_values, ranking_on_folds, with_sampling_error
from dichotomies.own.methods import named
from dichotomies.own.resampling import resample
from dichotomies.own.stability import recurrence
from dichotomies.tree import Dichotomy, sample_dichotomy

NOISE = np.array([0.02, -0.01, 0.0, 0.01, -0.02])


def scores(seeds=1, **methods):
    """Each method's accuracy by fold. Its F1 is the reverse, and only "c" has a log-loss."""
    return pd.DataFrame(
        {"learner": "cart", "method": name, "seed": seed, "fold": fold, "accuracy": value}
        | {"f1": 1 - value, "log_loss": 1.0 if name == "c" else np.nan, "fit_seconds": 1.0}
        for name, values in methods.items()
        for fold, value in enumerate(values)
        for seed in range(seeds)
    )


THREE = {"a": 0.8 + NOISE, "b": 0.79 - NOISE, "c": 0.5 + 2 * NOISE}


def test_the_interval_and_test_are_the_plain_ones_widened_by_the_overlap():
    table = ranking_on_folds(scores(**THREE), "accuracy").droplevel("learner")
    widening = np.sqrt(1 + 5 / 4)  # 1/5 + 1/4 in place of 1/5
    low, high = stats.ttest_1samp(THREE["a"], 0).confidence_interval()
    assert table.loc["a", "high"] - table.loc["a", "low"] == pytest.approx((high - low) * widening)
    t = stats.ttest_rel(THREE["a"], THREE["b"]).statistic / widening
    assert table.loc["b", "p"] == pytest.approx(2 * stats.t.sf(t, 4))
    assert table["tied"].to_dict() == {"a": True, "b": True, "c": False}


def test_more_seeds_on_the_same_folds_are_no_more_evidence():
    once, often = (ranking_on_folds(scores(seeds, **THREE), "accuracy") for seeds in (1, 20))
    pd.testing.assert_frame_equal(once[["low", "high", "p"]], often[["low", "high", "p"]])


def test_the_test_keeps_its_level_where_the_plain_one_does_not():
    """Two classifiers that are equally good: the nearest class mean on one column or the other."""
    rng, y, folds = np.random.default_rng(0), np.arange(100) % 2, np.arange(100) // 20
    X = rng.normal(size=(4000, 2, 100))
    differences = []
    for fold in range(5):
        train = folds != fold
        means = [X[..., train & (y == label)].mean(axis=2, keepdims=True) for label in (0, 1)]
        says = abs(X[..., ~train] - means[1]) < abs(X[..., ~train] - means[0])
        differences.append(np.subtract(*(says == y[~train]).mean(axis=2).T))
    differences = pd.DataFrame(differences).T
    assert (stats.ttest_1samp(differences, 0, axis=1).pvalue < 0.05).mean() > 0.075
    assert (p_values(differences) < 0.05).mean() < 0.05


@pytest.mark.parametrize(
    ("metric", "order"), [("accuracy", "abc"), ("f1", "cba"), ("log_loss", "cab")]
)
def test_the_metric_decides_the_order(metric, order):
    assert "".join(method for _, method in ranking_on_folds(scores(**THREE), metric).index) == order


def test_equal_methods_are_tied_and_a_steady_loser_is_not():
    table = ranking_on_folds(scores(a=[1.0] * 5, b=[1.0] * 5, d=[0.5] * 5), "accuracy")
    assert list(table["tied"]) == [True, True, False]


def test_a_perfect_score_on_few_rows_is_still_uncertain():
    table = ranking_on_folds(scores(a=[1.0] * 5, b=0.5 + 20 * NOISE), "accuracy")
    widened = with_sampling_error(table, "accuracy", rows=50)
    assert list(widened["low"]) == pytest.approx([50 / (50 + 1.96**2), table["low"].iloc[1]], 1e-4)


def test_the_user_can_name_another_method():
    table = ranking_on_folds(scores(**THREE), "accuracy")
    assert named(None, table.index)[0] == ("cart", "a")
    assert named("c", table.index) == named("C (cart)", table.index) == [("cart", "c")]
    assert not named("random forest", table.index)


def test_a_split_recurs_if_both_its_sides_do():
    tree, *others = map(
        Dichotomy.from_nested,
        [
            (("a", "b"), ("c", "d")),
            (("a", "b"), ("c", "d")),
            ((("a", "b"), "c"), "d"),
            (("a", "b"), "c"),  # it lacks d, so it has no say on c against d
        ],
    )
    shares = dict(zip(tree.splits(), recurrence(tree, others), strict=True))
    assert {"".join(sorted(a | b)): s for (a, b), s in shares.items()} == pytest.approx(
        {"abcd": 2 / 3, "ab": 1, "cd": 1 / 2}
    )


def test_random_trees_do_not_recur():
    tree, *others = (sample_dichotomy(range(8), seed) for seed in range(31))
    assert max(recurrence(tree, others)) < 0.3
    assert recurrence(tree, [tree] * 3) == [1] * 7


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 5)), min_size=1), st.integers(0, 99))
def test_resamples_keep_class_sizes_or_whole_groups(rows, seed):
    y, groups = np.array(rows).T
    drawn = resample(y, np.empty(0), np.random.default_rng(seed))
    assert sorted(y[drawn]) == sorted(y)
    copies = np.bincount(resample(y, groups, np.random.default_rng(seed)), minlength=len(y))
    per_group = [set(copies[groups == group]) for group in set(groups)]
    assert all(len(counts) == 1 for counts in per_group)
    assert sum(map(max, per_group)) == len(per_group)
