"""Caches, early stops and workers against the plain loop."""

from itertools import islice
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from problems import COLUMN_KINDS, problem
from scipy.sparse import csr_array
from sklearn.naive_bayes import GaussianNB
from sklearn.tree import DecisionTreeClassifier

from dichotomies import (
    BestOfKClassifier,
    DichotomyEnsembleClassifier,
    RandomPairClassifier,
    sample_dichotomy,
)
from dichotomies.nodes import Nodes
from dichotomies.structure import reference_loop
from dichotomies.structure.selection import best_of_each, candidates

kinds, seeds = st.sampled_from(COLUMN_KINDS), st.integers(0, 10**6)
learners = st.sampled_from(["cart", "logistic"])


def check_same_choice(learner, X, y, seed, k, hard=False):
    with patch("dichotomies.nodes.CACHE_BYTES", 0):
        uncached = Nodes(learner, X, y, hard=hard)
    trees = list(islice(candidates(uncached.classes, seed), k))
    errors = [(uncached.train(tree).predict(X) != y).sum() for tree in trees]
    assert [uncached.errors(tree) for tree in trees] == errors
    assert uncached.least_errors <= min(errors)
    chosen = best_of_each(Nodes(learner, X, y, hard=hard), range(1, k + 1), seed)
    assert list(chosen.values()) == [trees[np.argmin(errors[:size])] for size in chosen]


@settings(max_examples=50)
@given(learners, kinds, seeds, st.integers(2, 9), st.booleans())
def test_savings_do_not_change_the_chosen_tree(learner, kind, seed, classes, hard):
    check_same_choice(learner, *problem(kind, seed, classes), seed, 12, hard)


@given(learners, seeds)
def test_errors_are_counted_right_among_many_ties(learner, seed):
    X = np.random.default_rng(seed).integers(2, size=(48, 3)).astype(float)
    check_same_choice(learner, X, np.arange(48) % 8, seed, 12)


@pytest.mark.parametrize("learner", ["cart", "logistic"])
def test_savings_on_real_data(first_paper_dataset, learner):
    X, y, _, _ = first_paper_dataset.split(first_paper_dataset.folds(10) == 0)
    check_same_choice(learner, X, y, seed=0, k=4)


@settings(max_examples=8)
@given(st.sampled_from([GaussianNB(), DecisionTreeClassifier(max_depth=2)]), seeds)
def test_stock_learners_equal_the_plain_loop(estimator, seed):
    X, y = problem("discrete", seed, classes=5)
    expected = reference_loop.best_of(estimator, X, y, islice(candidates(range(5), seed), 8))
    model = BestOfKClassifier(estimator, k=8, random_state=seed).fit(X, y)
    assert model.structure_ == expected.tree
    np.testing.assert_allclose(model.predict_proba(X), expected.predict_proba(X))
    rpnd = reference_loop.random_pair(estimator, X, y, np.random.default_rng(seed))
    assert RandomPairClassifier(estimator, random_state=seed).fit(X, y).structure_ == rpnd


@pytest.mark.parametrize("estimator", ["cart", "logistic", GaussianNB()])
def test_workers_choose_the_same_tree(estimator):
    for seed, kind in enumerate(COLUMN_KINDS[:4]):
        X, y = problem(kind, seed, classes=6)
        one, two = (BestOfKClassifier(estimator, 15, n_jobs=n, random_state=seed) for n in (1, 2))
        assert one.fit(X, y).structure_ == two.fit(X, y).structure_


@pytest.mark.parametrize("estimator", ["cart", "logistic", DecisionTreeClassifier(max_features=1)])
@pytest.mark.parametrize("form", [np.asarray, csr_array])
def test_workers_train_the_same_nodes(estimator, form):
    X, y = problem("plain", 0, classes=6)
    for model in (
        RandomPairClassifier(estimator, random_state=0),
        DichotomyEnsembleClassifier(estimator, n_trees=3, k=5, random_state=0),
        BestOfKClassifier(
            estimator, 4, random_state=0, selection="validation", class_weight="balanced"
        ),
    ):
        one, two = (model.set_params(n_jobs=n).fit(form(X), y).predict_proba(X + 1) for n in (1, 2))
        np.testing.assert_array_equal(one, two)


@patch("dichotomies.nodes.CACHE_BYTES", 50_000)
def test_the_cache_is_bounded_and_shared():
    nodes = Nodes("cart", *problem("plain", 0, classes=8))
    assert nodes.node(1, 6) is nodes.node(6, 1)
    for seed in range(30):
        nodes.errors(sample_dichotomy(nodes.classes, seed))
    assert 40_000 < sum(node.size for node in nodes._cache.values()) <= 50_000


def test_errors_are_counted_right_where_only_the_models_are_kept():
    X, y = problem("plain", 0, classes=14, rows=600, columns=11)
    check_same_choice("logistic", X, y, seed=0, k=6)
    nodes = Nodes("logistic", X, y)
    assert nodes.node(1, 2**14 - 2).size < y.nbytes
