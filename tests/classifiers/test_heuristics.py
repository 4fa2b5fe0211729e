from collections import Counter
from itertools import combinations, islice

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from problems import problem
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist
from scipy.stats import chisquare
from sklearn.naive_bayes import GaussianNB
from sklearn.tree import DecisionTreeClassifier

from dichotomies import (
    BestOfKClassifier,
    Dichotomy,
    DichotomyEnsembleClassifier,
    NestedDichotomyClassifier,
    sample_dichotomy,
)
from dichotomies.nodes import Nodes, sides
from dichotomies.structure import heuristics
from dichotomies.structure.heuristics import agglomerative, kmeans, local_search, uniform_splits
from dichotomies.structure.selection import candidates

seeds = st.integers(0, 10**6)


def tree_of(heuristic, X, y, seed=0, learner="logistic"):
    return NestedDichotomyClassifier(learner, heuristic, random_state=seed).fit(X, y).structure_


@pytest.mark.parametrize(
    ("heuristic", "learner"),
    [
        (heuristic, learner)
        for heuristic in heuristics.NAMES
        for learner in ["logistic", "cart", GaussianNB()]
        if heuristic != "optimal" or learner == "logistic"
    ],
    ids=str,
)
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_every_heuristic_copes_with_equal_rows_and_tiny_classes(heuristic, learner):
    X, y = np.zeros((12, 2)), np.array([0, 1, 2, 2, *[3] * 8])
    X[-1] = 1
    assert tree_of(heuristic, X, y, learner=learner).classes == (0, 1, 2, 3)


@pytest.mark.parametrize(
    "heuristic", ["agglomerative", "centroid", "best_split", "kmeans", "mental_images"]
)
def test_data_driven_heuristics_find_two_clusters(heuristic):
    y = np.arange(400) % 4
    X = np.array([[0, 0], [9, 8], [0, 1], [8, 9]])[y] + np.random.default_rng(0).normal(
        size=(400, 2)
    )
    assert tree_of(heuristic, X, y) == Dichotomy.from_nested(((0, 2), (1, 3)))


@given(seeds, st.integers(2, 12))
def test_balanced_trees_are_balanced(seed, classes):
    X, y = problem("plain", seed, classes)
    sizes = np.bincount(y)
    assert all(abs(len(a) - len(b)) <= 1 for a, b in tree_of("class_balanced", X, y, seed).splits())
    for a, b in tree_of("data_balanced", X, y, seed).splits():
        assert abs(sizes[list(a)].sum() - sizes[list(b)].sum()) <= sizes[list(a | b)].max()


@settings(max_examples=15)
@given(seeds)
def test_a_climb_ends_where_no_neighbour_has_a_lower_log_loss(seed):
    X, y = problem("plain", seed, classes=5)
    nodes, rng = Nodes("logistic", X, y), np.random.default_rng(seed)

    def log_loss(tree):
        return -np.log(nodes.train(tree).predict_proba(X)[np.arange(len(y)), y]).sum()

    def groups(tree):
        return {a | b for a, b in tree.splits()}

    losses = local_search.Losses(nodes, rng, budget=300)
    end = local_search.climb(sample_dichotomy(range(5), rng), losses, rng)
    assert sum(losses(*pair) for pair in sides(end)) == pytest.approx(log_loss(end))
    trees = set(islice(candidates(range(5), 0), 1000))
    neighbours = [tree for tree in trees if len(groups(tree) - groups(end)) == 1]
    assert len(neighbours) == 6
    assert log_loss(end) <= min(map(log_loss, neighbours)) + 1e-6


def test_local_search_fits_fewer_rows_than_its_budget_of_trees():
    X, y = problem("plain", 0, classes=20, rows=600)
    search, best_of_20 = Nodes("logistic", X, y), Nodes("logistic", X, y)
    local_search.build(search, np.random.default_rng(0), budget=20)
    for tree in islice(candidates(range(20), 0), 20):
        best_of_20.train(tree)
    rows = [sum(len(node.fit.fitted) for node in n._cache.values()) for n in (search, best_of_20)]
    assert rows[1] / 2 < rows[0] < rows[1]


def test_an_ensemble_averages_the_best_trees_and_shares_their_nodes():
    X, y = problem("plain", 0, classes=5)
    model = DichotomyEnsembleClassifier(
        "logistic", n_trees=8, heuristic="uniform", k=20, random_state=0
    )
    alone = [
        NestedDichotomyClassifier("logistic", t).fit(X, y)
        for t in islice(candidates(range(5), 0), 20)
    ]
    best = sorted(alone, key=lambda single: -single.score(X, y))[:8]
    assert model.fit(X, y).structures_ == [single.structure_ for single in best]
    np.testing.assert_allclose(
        model.predict_proba(X), np.mean([m.predict_proba(X) for m in best], axis=0)
    )
    distinct = {split for tree in model.structures_ for split in tree.splits()}
    assert len({id(node) for tree in model._trained for node in tree.models}) == len(distinct) < 32


def test_validation_chooses_by_held_out_errors():
    X, y = problem("plain", 3, classes=6, rows=300)
    rng = np.random.default_rng(0)
    trees = [sample_dichotomy(range(6), rng) for _ in range(10)]
    rest, X_held, y_held, _ = Nodes("cart", X, y).hold_out(rng)
    assert sorted(np.vstack([rest.X, X_held]).tolist()) == sorted(X.tolist())
    scores = [
        NestedDichotomyClassifier("cart", t).fit(rest.X, rest.y).score(X_held, y_held)
        for t in trees
    ]
    model = BestOfKClassifier("cart", selection="validation", random_state=0).fit(X, y)
    assert model.structure_ == trees[np.argmax(scores)] != trees[0]


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (lambda classes: None, "returned None"),
        (lambda classes: ((0, 1), (2, 3)), r"returned \(\(0, 1\)"),
        (lambda classes: sample_dichotomy(classes[1:]), r"lacks classes \[0\]"),
        (lambda classes: sample_dichotomy([*classes, "x"]), r"unknown classes \['x'\]"),
        (lambda classes: Dichotomy(tuple(classes), ((0, 1), (0, 9))), "malformed"),
        (lambda classes: Dichotomy.from_splitter(classes, list), "does not split"),
        (lambda classes: Dichotomy.from_nested(classes), "two children"),
    ],
)
def test_a_bad_tree_is_blamed_on_its_heuristic(build, cause):
    def my_heuristic(nodes, rng):
        return build(nodes.classes)

    with pytest.raises(ValueError, match=f"my_heuristic.*{cause}"):
        tree_of(my_heuristic, *problem("plain", 0))


def test_a_heuristic_cannot_send_the_kernels_astray():
    nodes = Nodes("logistic", *problem("plain", 0))
    with pytest.raises(ValueError, match="must have 5 columns"):
        nodes.first_side([0], [1], np.zeros((1, 9)))
    for first, second in [([0], [4]), ([0], []), ([0, 1], [1])]:
        with pytest.raises(ValueError, match="two separate groups"):
            nodes.first_side(first, second, nodes.X)


def test_mental_images_name_missing_values():
    X, y = problem("plain", 0)
    X[0, 0] = np.nan
    with pytest.raises(ValueError, match="missing values"):
        tree_of("mental_images", X, y, learner=GaussianNB())


@given(seeds, st.integers(3, 24), st.booleans())
def test_kmeans_ends_with_halves_that_a_further_round_would_keep(seed, classes, sparse):
    X, y = problem("plain", seed, classes)
    means = np.array([X[y == label].mean(axis=0) for label in range(classes)])
    means /= np.linalg.norm(means, axis=1, keepdims=True) if sparse else 1
    nodes = Nodes("cart", csr_array(X) if sparse else X, y)
    tree = kmeans.build(nodes, np.random.default_rng(seed))
    for a, b in tree.splits():
        assert abs(len(a) - len(b)) <= 1
        first, second = means[list(a)], means[list(b)]
        centres = np.array([first.mean(axis=0), second.mean(axis=0)])
        centres /= np.linalg.norm(centres, axis=1, keepdims=True) if sparse else 1
        direction = centres[0] - centres[1]
        assert (first @ direction).min() >= (second @ direction).max() - 1e-9
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(kmeans, "MAX_TABLE", 6)
        assert kmeans.build(nodes, np.random.default_rng(seed)) == tree


@settings(max_examples=20)
@given(seeds, st.integers(1, 9), st.sampled_from(["dense", "sparse", "offset"]))
def test_agglomerative_joins_the_groups_whose_rows_are_closest(seed, classes, form):
    X, y = problem("plain", seed, classes, rows=60)
    weights = np.random.default_rng(seed).uniform(0.1, 3, len(y))
    distances, groups = cdist(X, X), {(label,): label for label in range(classes)}

    def mean_distance(pair):
        a, b = (weights * np.isin(y, group) for group in pair)
        return a @ distances @ b / (a.sum() * b.sum())

    while len(groups) > 1:
        a, b = min(combinations(groups, 2), key=mean_distance)
        groups[a + b] = groups.pop(a), groups.pop(b)
    rows = {"dense": X, "sparse": csr_array(X), "offset": X + 1e9}[form]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(agglomerative, "DISTANCES_AT_ONCE", 300)
        tree = agglomerative.build(Nodes("cart", rows, y, weights=weights), None)
    assert tree == Dichotomy.from_nested(*groups.values())


def test_agglomerative_passes_over_missing_values():
    y = np.arange(80) % 4
    X = np.array([[0.0, 0], [9, 8], [0, 1], [8, 9]])[y]
    X[::3, 0] = X[0] = np.nan
    tree = tree_of("agglomerative", X, y, learner=DecisionTreeClassifier())
    assert tree == Dichotomy.from_nested(((0, 2), (1, 3)))


def test_uniform_splits_are_uniform_at_each_node():
    nodes, rng = Nodes("cart", *problem("plain", 0)), np.random.default_rng(0)
    counts = Counter(uniform_splits.build(nodes, rng) for _ in range(2100))
    # Each of the root's seven splits is as likely, and a side of three classes has three more.
    expected = [300 if len(tree.splits()[0][0]) == 2 else 100 for tree in counts]
    assert len(counts) == 15
    assert chisquare([*counts.values()], expected).pvalue > 0.01
