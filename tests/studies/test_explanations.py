"""The experiments that explain the differences from the papers."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from problems import problem
from project import CONFIG

from dichotomies.datasets.dataset import Dataset
from dichotomies.learners.registry import stock_classifier
from dichotomies.nodes import Nodes
from dichotomies.structure import reference_loop
from dichotomies.studies.best_of_k.cells import score_cells
from dichotomies.studies.mental_images.experiment import run_study
from dichotomies.studies.sensitivity import chain, row_by_row, sampler, sampler_claims
from dichotomies.studies.sensitivity.batches import RPND_FORMS
from dichotomies.studies.sensitivity.yardstick import score_permutations
from dichotomies.studies.verdicts import FAILS, HOLDS, IN_PART

READINGS = CONFIG["best_of_k"]["readings"]


@pytest.fixture(scope="module")
def dataset():
    X, y = problem("plain", 0, classes=5, rows=120)
    y[-1] = 5  # a class with a single row, which one training fold lacks
    numeric = np.zeros(X.shape[1], bool)
    return Dataset("toy", list("abcdef"), X, y, numeric, numeric, np.empty(0, int), {})


def test_the_class_that_wins_the_pooled_vote_stands_alone():
    class FirstPair:
        def choice(self, classes, size, replace):
            return np.array(classes[:size])

    # Class 2 lies beside class 0, but the more numerous class 3 lies beside class 1.
    y = np.repeat([0, 1, 2, 3], [10, 10, 10, 30])
    X = np.array([-5.0, 5, -6, 6])[y, None] + np.random.default_rng(0).normal(0, 0.1, (60, 1))
    tree = chain.build(Nodes("logistic", X, y), FirstPair())
    assert set(tree.splits()[0]) == {frozenset({1}), frozenset({0, 2, 3})}


@settings(max_examples=6)
@given(st.integers(0, 1000), st.sampled_from(["cart", "logistic"]))
def test_the_timed_forms_build_the_scored_trees(seed, learner):
    X, y = problem("plain", seed, classes=5, rows=60)
    estimator, nodes = stock_classifier(learner), Nodes(learner, X, y, "sklearn")
    chained = chain.build(nodes, np.random.default_rng(seed))
    assert all(min(map(len, sides)) == 1 for sides in chained.splits())
    described = reference_loop.random_pair(estimator, X, y, np.random.default_rng(seed))
    for pick in (row_by_row.by_mask, row_by_row.by_row):
        assert (
            row_by_row.plain_tree(True, pick, estimator, X, y, np.random.default_rng(seed))
            == chained
        )
        assert (
            row_by_row.plain_tree(False, pick, estimator, X, y, np.random.default_rng(seed))
            == described
        )


@pytest.mark.parametrize(
    ("solver", "changed"),
    [
        ("default", {}),
        ("default", {"shuffle": "per_seed", "prediction": "hard"}),
        ("liblinear", {}),
    ],
)
def test_the_described_form_is_table_2_with_fresh_trees(dataset, solver, changed):
    rows = chain.score_forms(dataset, "logistic", solver, [0, 1], 3, READINGS | changed)
    engine = "sklearn" if solver == "liblinear" else "auto"
    readings = READINGS | changed | {"trees": "fresh", "engine": engine}
    cells = score_cells(dataset, "logistic", ["RPND"], [0, 1], range(3), 3, readings)
    fresh = {(r["seed"], r["fold"]): r["accuracy"] for r in rows if r["form"] == "fresh"}
    assert fresh == {(r["seed"], r["fold"]): r["accuracy"] for r in cells}
    alone = chain.score_forms(dataset, "logistic", solver, [1], 3, READINGS | changed)
    assert alone == [row for row in rows if row["seed"] == 1]


def test_no_test_row_reaches_the_chain(dataset, monkeypatch):
    def trees_of_first_fold(dataset):
        trees = []

        def recorded(nodes, rng):
            trees.append((chain.build(nodes, rng), nodes.rows_of(0).tolist()))
            return trees[-1][0]

        monkeypatch.setattr(chain, "FORMS", {"chain": recorded})
        chain.score_forms(dataset, "logistic", "default", range(3), 3, READINGS)
        return trees[:3]

    values = np.where(dataset.folds(3)[:, None] == 0, 100 - dataset.values, dataset.values)
    assert trees_of_first_fold(dataset) == trees_of_first_fold(replace(dataset, values=values))


def test_every_kind_gets_its_pool(dataset):
    pools = {"random": 3} | dict.fromkeys(RPND_FORMS, 1)
    settings = {"learner": "cart", "fold_count": 3, "one_hot": "catalogue"}
    rows = pd.DataFrame(row_by_row.time_forms(dataset, **settings, pools=pools))
    assert rows["kind"].value_counts().to_dict() == pools


def test_the_yardstick_repeats_the_main_run_where_they_meet(dataset):
    grid = CONFIG["mental_images"]["grid"] | {"bits": [2, 8], "levels": [4, 16]}
    readings = CONFIG["mental_images"]["readings"]
    ours = pd.DataFrame(score_permutations(dataset, grid, readings, range(3)))
    assert len(ours) == 5 * 4 * 3
    main = {k: pd.DataFrame(v) for k, v in run_study(dataset, grid, readings, 3, 1).items()}
    points = main["scores"].query("selection == 'nested' and system == 'flat'")
    nested = ours.merge(points[["fold", "bits", "levels"]])[main["permutations"].columns]
    pd.testing.assert_frame_equal(nested, main["permutations"])


def test_the_rules_tell_the_two_samplers_apart():
    counts = pd.DataFrame(sampler.count_trees(1500, [4]))
    even, naive = (
        sampler_claims.evenness(counts[counts["sampler"] == name]) for name in sampler.SAMPLERS
    )
    assert [sampler_claims.uniform(tests).verdict for tests in (even, naive)] == [HOLDS, FAILS]
    assert [sampler_claims.uneven(tests).verdict for tests in (even, naive)] == [FAILS, HOLDS]
    # Three of the seven root splits are balanced, and each gives one tree.
    draws = counts[counts["sampler"] == "random_splits"]["draws"]
    assert draws.nlargest(3).sum() / 1500 == pytest.approx(3 / 7, abs=0.04)


def test_a_tree_that_is_never_drawn_counts_against_a_sampler():
    tests = sampler_claims.evenness(pd.DataFrame({"classes": 4, "draws": [100] * 14}))
    assert tests.loc[4, "trees"] == 15
    assert tests.loc[4, "p"] < 0.001


@pytest.mark.parametrize(("exponent", "verdict"), [(1, HOLDS), (1.4, IN_PART), (2, FAILS)])
def test_the_rule_for_linear_time(exponent, verdict):
    times = pd.DataFrame(sampler.time_sampler([4, 16, 64]))
    times["cpu_seconds"] = (1 + times["repeat"]) * times["classes"] ** exponent
    assert sampler_claims.linear(times).verdict == verdict
