"""The search for the best tree, against enumeration with a solver that shares none of its code."""

from functools import cache
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from problems import COLUMN_KINDS, problem
from scipy.sparse import csr_array
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from tqdm import tqdm

from dichotomies import (
    CompiledLogistic,
    Dichotomy,
    DichotomyEnsembleClassifier,
    NestedDichotomyClassifier,
)
from dichotomies.learners import plain_newton
from dichotomies.learners.base import Problem
from dichotomies.nodes import Nodes
from dichotomies.structure.heuristics import local_search, optimal

seeds = st.integers(0, 10**6)


def splits_of(classes):
    for size in range(1, len(classes)):
        for second in combinations(classes[1:], size):
            yield tuple(c for c in classes if c not in second), second


def all_trees(classes):
    if len(classes) == 1:
        return [classes[0]]
    return [(p, q) for a, b in splits_of(classes) for p in all_trees(a) for q in all_trees(b)]


def plain_losses(X, y, costs):
    """A tree's loss, from full Newton steps on well-scaled rows."""

    @cache
    def of_split(a, b):
        rows = np.isin(y, [*a, *b])
        Z = np.c_[X, np.ones(len(y))][rows] * np.where(np.isin(y[rows], [*a]), 1, -1)[:, None]
        w, c = np.zeros(Z.shape[1]), costs[rows]
        for _ in range(15):
            p = expit(-Z @ w)
            w -= np.linalg.solve(np.eye(len(w)) + Z.T * (c * p * (1 - p)) @ Z, w - (c * p) @ Z)
        return w @ w / 2 + c @ np.logaddexp(0, -Z @ w)

    return lambda tree: sum(of_split(*split) for split in tree.splits())


def best_tree(X, y, learner="logistic", weights=None, **options):
    return NestedDichotomyClassifier(learner, "optimal", **options).fit(X, y, weights).structure_


@settings(max_examples=12)
@given(seeds, st.integers(1, 5), st.sampled_from([0.01, 1, 30]), st.booleans(), st.booleans())
def test_no_tree_has_a_lower_loss(seed, classes, C, sparse, weighted):
    X, y = problem("discrete", seed, classes, rows=80)
    weights = np.random.default_rng(seed).uniform(0.1, 3, len(y)) if weighted else np.ones(len(y))
    rows, learner = csr_array(X) if sparse else X, CompiledLogistic(C)
    tree, loss = best_tree(rows, y, learner, weights), plain_losses(X, y, C * weights)
    least = min(loss(Dichotomy.from_nested(each)) for each in all_trees(tuple(range(classes))))
    assert loss(tree) == pytest.approx(least, rel=1e-6)
    assert optimal.loss(Nodes(learner, rows, y, weights=weights), tree) == pytest.approx(least)


@pytest.mark.parametrize("kind", COLUMN_KINDS)
@pytest.mark.parametrize("few_classes", [0, 10])
def test_the_bounds_cut_off_nothing_better(kind, few_classes, monkeypatch):
    """From a poor start, against fitting all 301 splits of six classes."""
    nodes = Nodes("logistic", *problem(kind, few_classes, classes=6))
    monkeypatch.setattr(optimal, "FEW_CLASSES", few_classes)
    chain = Dichotomy.from_nested((0, (1, (2, (3, (4, 5))))))
    monkeypatch.setattr(local_search, "build", lambda *_: chain)

    def value(a, b):
        node = Problem(np.array(a + b), len(a), seed=0)
        return nodes.learner.objective(node, nodes.learner.model(node)).value

    @cache
    def least(classes):
        totals = [value(a, b) + least(a) + least(b) for a, b in splits_of(classes)]
        return min(totals, default=0)

    found = optimal.loss(nodes, optimal.build(nodes, None))
    assert found == pytest.approx(least(tuple(range(6))), rel=1e-5)


@pytest.mark.parametrize("kind", COLUMN_KINDS)
@pytest.mark.parametrize("form", [np.asarray, csr_array])
def test_a_floor_lies_below_the_exact_optimum_even_at_a_loose_tolerance(kind, form):
    X, y = problem(kind, 1, classes=2)
    learner = Nodes(CompiledLogistic(3, tol=300), form(X), y).learner
    node, rows = Problem(np.arange(2), 1, seed=0), X[np.argsort(y, kind="stable")]
    value, floor = learner.objective(node, learner.model(node))
    w, _ = plain_newton.solve(rows, (y == 0).sum(), np.full(len(y), 3.0), None, 1000)
    exact = w @ w / 2 + 3 * np.logaddexp(0, (2 * y - 1) * (X @ w[:-1] + w[-1])).sum()
    assert floor <= exact * (1 + 1e-12) and exact <= value * (1 + 1e-9)


def test_most_splits_are_never_fitted_and_the_rest_start_from_a_neighbour(monkeypatch):
    nodes, starts = Nodes("logistic", *problem("plain", 0, classes=9, rows=400)), []
    start = local_search.build(nodes, np.random.default_rng(0))
    search = optimal.Search(nodes, start, tqdm(disable=True))
    fit = nodes.learner.model
    monkeypatch.setattr(nodes.learner, "model", lambda p: starts.append(p.start) or fit(p))
    search.run()
    assert 36 < len(starts) < 9330 / 3  # of all splits
    assert starts.count(None) == 36  # the pairs
    for (a, b), loss in search.losses.items():
        assert 0.99 * loss < search.floors[search.digits[a] + 2 * search.digits[b]] < loss


def test_with_a_taxonomy_it_is_the_best_tree_that_keeps_the_groups():
    X, y = problem("plain", 2, classes=5, rows=80)
    loss, trees = plain_losses(X, y, np.ones(len(y))), all_trees(tuple(range(5)))
    trees = [*map(Dichotomy.from_nested, trees)]
    kept = [tree for tree in trees if {0, 2, 3} in [a | b for a, b in tree.splits()]]
    found = best_tree(X, y, taxonomy={0: "g", 1: (), 2: "g", 3: "g", 4: ()})
    assert found == min(kept, key=loss) != min(trees, key=loss)


def test_too_many_classes_are_refused_before_any_fit_and_the_advice_works(monkeypatch):
    X, y = problem("separable", 0, classes=20)
    with monkeypatch.context() as patch:
        patch.delattr(Nodes, "node")
        for taxonomy in (None, {c: "small" if c < 3 else () for c in range(20)}):
            with pytest.raises(ValueError, match=r"at most 16 classes.*local_search.*taxonomy"):
                best_tree(X, y, taxonomy=taxonomy)
    assert len(best_tree(X, y, taxonomy={c: c % 4 for c in range(20)}).classes) == 20


@pytest.mark.parametrize(
    ("learner", "engine"),
    [("cart", "auto"), ("logistic", "sklearn"), (LogisticRegression(), "auto")],
    ids=str,
)
def test_learners_without_a_proof_are_refused(learner, engine):
    with pytest.raises(ValueError, match=r"proved only for.*local_search"):
        best_tree(*problem("plain", 0), learner, engine=engine)


def test_a_long_search_shows_progress_and_an_interrupt_keeps_the_old_model(monkeypatch, capsys):
    X, y = problem("plain", 0, classes=6)
    model = NestedDichotomyClassifier("logistic", "optimal").fit(X, y)
    before = model.predict_proba(X)
    assert "Searching" not in capsys.readouterr().err

    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(optimal, "QUIET_SECONDS", 0)
    monkeypatch.setattr(optimal.Search, "_without_easiest", interrupt)
    with pytest.raises(KeyboardInterrupt):
        model.fit(X[y < 5], y[y < 5])
    assert "Searching for the optimal tree" in capsys.readouterr().err
    np.testing.assert_array_equal(model.predict_proba(X), before)


def test_an_ensemble_searches_once(monkeypatch):
    X, y = problem("plain", 0, classes=5)
    expected, run, runs = best_tree(X, y), optimal.Search.run, []
    monkeypatch.setattr(optimal.Search, "run", lambda self: runs.append(1) or run(self))
    model = DichotomyEnsembleClassifier("logistic", n_trees=3, heuristic="optimal").fit(X, y)
    assert (set(model.structures_), runs) == ({expected}, [1])
