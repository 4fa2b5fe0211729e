"""The compiled node learners against scikit-learn and against their definitions."""

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from problems import COLUMN_KINDS, problem
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from dichotomies import NestedDichotomyClassifier, sample_dichotomy
from dichotomies.learners import cart, logistic
from dichotomies.nodes import Nodes, members, sides

kinds, seeds = st.sampled_from(COLUMN_KINDS), st.integers(0, 10**6)


def node_problems(nodes, seed):
    for first, second in sides(sample_dichotomy(nodes.classes, seed)):
        rows = nodes.learner.rows(members(first) + members(second))
        yield nodes.node(first, second).fit, nodes.X[rows], np.isin(nodes.y[rows], members(first))


def check_logistic(X, y, seed):
    nodes = Nodes("logistic", X, y)
    for fit, rows, first in node_problems(nodes, seed):
        peer = LogisticRegression(solver="liblinear", tol=1e-12, max_iter=300).fit(rows, first)

        def objective(w, rows=rows, first=first):
            margins = np.where(first, 1, -1) * (rows @ w[:-1] + w[-1])
            return np.logaddexp(0, -margins).sum() + w @ w / 2

        gap = np.abs(fit.model.first_side(X) - peer.predict_proba(X)[:, 1]).max()
        theirs = objective(np.append(peer.coef_, peer.intercept_))
        assert gap < 1e-3 or objective(fit.model.parameters) <= theirs
        np.testing.assert_allclose(fit.fitted, fit.model.first_side(rows), atol=1e-7)


@pytest.mark.filterwarnings("ignore:Liblinear", "error:Logistic regression did not")
@settings(max_examples=100)
@given(kinds, seeds, st.sampled_from([3, 40, 600]), st.sampled_from([4, 16, 21]))
@example("constant", 12, 600, 4)  # single precision leaves noise in a column that a node lacks
@example("outliers", 8, 40, 4)  # an outlier's old curvature makes every step look small
def test_logistic_reaches_liblinears_optimum(kind, seed, rows, columns):
    check_logistic(*problem(kind, seed, rows=rows, columns=columns), seed)


def test_logistic_warns_when_it_does_not_converge(monkeypatch):
    monkeypatch.setattr(logistic, "MAX_STEPS", 1)
    with pytest.warns(ConvergenceWarning):
        NestedDichotomyClassifier("logistic").fit(*problem("separable", 0))


def test_logistic_on_wide_data_solves_the_same_problem(monkeypatch):
    X, y = problem("plain", 0)
    model = NestedDichotomyClassifier("logistic", random_state=0)
    compiled = model.fit(X, y).predict_proba(X)
    monkeypatch.setattr(logistic, "suits", lambda *_: False)
    np.testing.assert_allclose(model.fit(X, y).predict_proba(X), compiled, atol=1e-3)


def gini_gains(X, first):
    """The fall in rows × Gini impurity of every split, by column and threshold."""

    def impurity(ones, count):
        return 2 * ones * (count - ones) / count

    gains, count, left = {}, len(first), np.arange(1, len(first))
    for column, values in enumerate(X.T):
        ones, values = np.cumsum(first[np.argsort(values)])[:-1], np.sort(values)
        gain = impurity(first.sum(), count) - impurity(ones, left)
        gain -= impurity(first.sum() - ones, count - left)
        for i in np.flatnonzero(values[1:] > values[:-1] + np.float32(1e-7)):
            gains[column, float(values[i]) / 2 + float(values[i + 1]) / 2] = gain[i]
    return gains


def check_cart(fit, X, first):
    np.testing.assert_array_equal(fit.fitted, fit.model.first_side(X))
    tree, least = fit.model.parameters, 1e-4 * len(X)
    pending = [(0, X.astype(np.float32), first)]
    while pending:
        at, X, first = pending.pop()
        column, threshold, child = int(tree[at]), tree[at + 1], int(tree[at + 2])
        gains = gini_gains(X, first) if 0 < first.mean() < 1 else {}
        best = max(gains.values(), default=0)
        if column < 0:
            assert best < least + 1e-9
            assert threshold == first.mean()
        else:
            assert gains[column, threshold] > max(best, least) - 1e-9
            left = X[:, column].astype(np.float64) <= threshold
            pending += [(child, X[left], first[left]), (child + 3, X[~left], first[~left])]


@given(kinds, seeds, st.sampled_from([3, 100, 700]))
def test_every_cart_split_has_the_best_gain(kind, seed, rows):
    for node in node_problems(Nodes("cart", *problem(kind, seed, rows=rows)), seed):
        check_cart(*node)


def test_cart_stops_at_small_gains():
    for node in node_problems(Nodes("cart", *problem("discrete", 0, classes=2, rows=15_000)), 0):
        check_cart(*node)


@given(seeds, st.sampled_from([0.02, 0.3, 2]))
def test_counting_and_sorting_grow_the_same_tree(seed, step):
    X, y = problem("plain", seed, rows=900)
    trees = []
    for limit in (0, 10**6):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(cart, "MAX_THRESHOLDS_PER_COLUMN", limit)
            trees.append(Nodes("cart", (X / step).round(), y).node(0b0101, 0b1010).fit)
    np.testing.assert_array_equal(trees[0].model.parameters, trees[1].model.parameters)


def test_cart_breaks_ties_evenly_between_columns():
    X = np.repeat(np.arange(60.0)[:, None], 3, axis=1)
    nodes = Nodes("cart", X, np.arange(60))
    roots = [
        nodes.node(1 << a, 1 << b).fit.model.parameters[0] for b in range(60) for a in range(b)
    ]
    assert np.bincount(np.array(roots, int)) / len(roots) == pytest.approx([1 / 3] * 3, abs=0.04)


@pytest.mark.filterwarnings("ignore:Liblinear", "error:Logistic regression did not")
def test_learners_on_real_data(first_paper_dataset):
    dataset = first_paper_dataset
    X, y, _, _ = dataset.split(np.random.default_rng(0).permutation(len(dataset.y)) >= 1500)
    y = np.unique(y, return_inverse=True)[1]
    check_logistic(X, y, seed=0)
    check_cart(*list(node_problems(Nodes("cart", X, y), 0))[-1])


def test_cart_is_as_accurate_as_scikit_learns():
    gaps = []
    for seed in range(30):
        X, y = problem(COLUMN_KINDS[seed % 2], seed, rows=1200)
        models = [
            NestedDichotomyClassifier("cart", None, engine, seed) for engine in ("auto", "sklearn")
        ]
        ours, theirs = (model.fit(X[:400], y[:400]).score(X[400:], y[400:]) for model in models)
        gaps.append(ours - theirs)
    assert abs(np.mean(gaps)) < 0.005
