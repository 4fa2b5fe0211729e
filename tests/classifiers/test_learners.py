"""The compiled node learners against scikit-learn and against their definitions."""

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from problems import COLUMN_KINDS, problem
from scipy.sparse import csr_array, random_array
from sklearn.datasets import load_iris
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize
from sklearn.tree import DecisionTreeClassifier

from dichotomies import CompiledCart, CompiledLogistic, NestedDichotomyClassifier, sample_dichotomy
from dichotomies.binary import as_classifier
from dichotomies.learners import cart, logistic, plain_newton
from dichotomies.nodes import Nodes, members, sides

kinds, seeds = st.sampled_from(COLUMN_KINDS), st.integers(0, 10**6)


def node_problems(nodes, seed):
    for first, second in sides(sample_dichotomy(nodes.classes, seed)):
        rows = nodes.learner.rows(members(first) + members(second))
        X = nodes.X[rows].toarray() if nodes.sparse else nodes.X[rows]
        sides_of_rows = np.isin(nodes.y[rows], members(first))
        yield nodes.node(first, second).fit, X, sides_of_rows, nodes.weights[rows]


def check_logistic(X, y, seed, C=1, form=np.asarray, weights=None, allowed=1e-3):
    nodes = Nodes(CompiledLogistic(C), form(X), y, weights=weights)
    for fit, rows, first, counts in node_problems(nodes, seed):
        peer = LogisticRegression(solver="liblinear", C=C, tol=1e-12, max_iter=300)
        peer.fit(rows, first, sample_weight=counts)

        def objective(w, rows=rows, first=first, counts=counts):
            margins = np.where(first, 1, -1) * (rows @ w[:-1] + w[-1])
            return C * counts @ np.logaddexp(0, -margins) + w @ w / 2

        ours = as_classifier(fit.model, {}, X.shape[1])
        gap = np.abs(fit.model.first_side(X) - peer.predict_proba(X)[:, 1]).max()
        theirs = objective(np.append(peer.coef_, peer.intercept_))
        assert gap < allowed or objective(-np.append(ours.coef_, ours.intercept_)) <= theirs
        np.testing.assert_allclose(fit.fitted, fit.model.first_side(rows), atol=1e-7)


@pytest.mark.filterwarnings("ignore:Liblinear", "error:Logistic regression did not")
@settings(max_examples=100)
@given(kinds, seeds, st.sampled_from([3, 40, 600]), st.sampled_from([4, 16, 21]))
@example("constant", 12, 600, 4)  # single precision leaves noise in a column that a node lacks
@example("outliers", 8, 40, 4)  # an outlier's old curvature makes every step look small
def test_logistic_reaches_liblinears_optimum(kind, seed, rows, columns):
    check_logistic(*problem(kind, seed, rows=rows, columns=columns), seed)


@pytest.mark.filterwarnings("ignore:Liblinear", "error:Logistic regression did not")
@settings(max_examples=80)
@given(
    kinds,
    seeds,
    st.sampled_from([0.01, 1, 30]),
    st.sampled_from([np.asarray, csr_array]),
    st.booleans(),
    st.booleans(),
)
def test_so_it_does_with_any_c_sparse_rows_and_weights(kind, seed, C, form, weighted, conjugate):
    X, y = problem(kind, seed, rows=80, columns=8)
    weights = np.random.default_rng(seed).lognormal(size=len(y)) if weighted else None
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(plain_newton, "MAX_FACTORED_COLUMNS", 0 if conjugate else 200)
        check_logistic(X, y, seed, C, form, weights)


@pytest.mark.parametrize("C", [0.001, 1, 30, 1000])
def test_coordinate_descent_alone_solves_rows_like_text(C, monkeypatch):
    X = normalize(random_array((400, 300), density=0.03, rng=0).toarray())
    y = (X @ np.random.default_rng(0).normal(size=(300, 4))).argmax(axis=1)
    monkeypatch.delattr(plain_newton, "solve")
    monkeypatch.setattr(logistic, "MAX_SWEEPS", 3000)
    check_logistic(X, y, 0, C, csr_array)
    monkeypatch.setattr(logistic, "FEW_VALUES", 0)
    check_logistic(X, y, 0, C, csr_array, allowed=5e-3)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("form", [np.asarray, csr_array])
def test_a_unix_time_among_many_columns_does_not_stop_logistic(form):
    X, y = load_iris(return_X_y=True)
    rng = np.random.default_rng(0)
    X = np.column_stack([X, 1.7e9 + 1e7 * rng.random(150), rng.normal(size=(150, 996)) / 10])
    model = NestedDichotomyClassifier("logistic", (0, (1, 2)))
    narrow = model.fit(X[:, :5], y).predict_proba(X[:, :5])
    assert model.fit(form(X), y).score(X, y) > 0.95
    X[:, 5:] = 0
    np.testing.assert_allclose(model.fit(form(X), y).predict_proba(X), narrow, atol=1e-4)


@pytest.mark.parametrize("form", [np.asarray, csr_array])
def test_logistic_warns_when_it_does_not_converge(monkeypatch, form):
    X, y = problem("separable", 0)
    monkeypatch.setattr(logistic, "MAX_STEPS", 1)
    monkeypatch.setattr(logistic, "MAX_SWEEPS", 1)
    with pytest.warns(ConvergenceWarning):
        NestedDichotomyClassifier("logistic").fit(form(X), y)


def test_a_sparse_model_stores_only_the_columns_of_its_rows():
    X = csr_array((np.ones(99), np.arange(99) % 3 * 10**5, np.arange(100)), (99, 10**6))
    nodes = Nodes("logistic", X, np.arange(99) % 3)
    assert nodes.node(1, 4).fit.model.columns.tolist() == [0, 200_000]


def test_logistic_in_double_precision_may_watch_only_its_own_rows(monkeypatch):
    monkeypatch.setattr(logistic, "MAX_WATCHED_CLASSES", 0)
    check_logistic(*problem("unscaled", 1), seed=1)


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


def check_cart(fit, X, first, _):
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


@given(kinds, seeds, st.sampled_from([0, 1e-4, 0.02]))
def test_sparse_rows_weights_and_small_nodes_grow_the_same_tree(kind, seed, decrease):
    X, y = problem(kind, seed, rows=200)
    rng = np.random.default_rng(seed)
    X, repeats = X * (rng.random(X.shape) < 0.6), rng.integers(1, 4, len(y))
    repeated = X.repeat(repeats, axis=0), y.repeat(repeats)

    def tree(X, y, weights=None):
        nodes = Nodes(CompiledCart(decrease), X, y, weights=weights)
        return nodes.node(0b0001, 0b1010).fit.model.parameters

    expected = tree(*repeated)
    np.testing.assert_array_equal(tree(csr_array(repeated[0]), repeated[1]), expected)
    np.testing.assert_array_equal(tree(X, y, repeats / 4), expected)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(cart, "SMALL_NODE", 1)
        patch.setattr(cart, "MAX_THRESHOLDS_PER_COLUMN", 0)
        np.testing.assert_array_equal(tree(*repeated), expected)


@pytest.mark.parametrize("weighted", [False, True])
def test_cart_without_ties_equals_scikit_learns(weighted):
    X, y = problem("plain", 2, classes=2, rows=2000)
    weights = np.random.default_rng(0).random(len(y)) if weighted else None
    ours = CompiledCart(0.002).fit(X, y, weights)
    theirs = DecisionTreeClassifier(min_impurity_decrease=0.002).fit(X, y, weights)
    assert theirs.get_n_leaves() > 4
    np.testing.assert_allclose(
        ours.predict_proba(X + 0.1), theirs.predict_proba(X + 0.1), atol=1e-12
    )
    np.testing.assert_allclose(ours.feature_importances_, theirs.feature_importances_, atol=1e-12)


def test_cart_with_no_least_decrease_splits_without_gain():
    X, y = [[0, 0], [0, 1], [1, 0], [1, 1], [1, 1], [1, 1], [1, 1]], [0, 1, 1, 0, 0, 0, 1]
    assert CompiledCart(0).fit(X[:4], y[:4]).predict(X[:4]).tolist() == y[:4]
    assert CompiledCart(0).fit(X, y).predict_proba([[1, 1]]).tolist() == [[0.75, 0.25]]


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
