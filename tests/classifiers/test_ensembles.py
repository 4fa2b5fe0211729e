"""Pooling, the play-off and taxonomies, each against a plain version."""

import pickle
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure
from scipy import sparse
from scipy.special import expit
from sklearn.base import clone
from sklearn.datasets import make_classification
from sklearn.naive_bayes import GaussianNB
from sklearn.svm import SVC, LinearSVC

from dichotomies import (
    BestOfKClassifier,
    CompiledCart,
    DichotomyEnsembleClassifier,
    DichotomyEnsembleClassifierCV,
    LocalSearchClassifier,
    NestedDichotomyClassifier,
    RandomPairClassifier,
    load_model,
    playoff,
    save_model,
)
from dichotomies.forest import largest
from dichotomies.kernels import duels

X, codes = make_classification(
    900, 8, n_informative=6, n_classes=9, n_clusters_per_class=1, random_state=0
)
LABELS = np.array([*"abcdefghi"])
y = LABELS[codes]
TAXONOMY = dict.fromkeys("ace", ("plant", "tree")) | dict.fromkeys("bg", ("plant", "herb"))
TAXONOMY |= {"h": ("plant",), "d": "animal", "f": ["animal"], "i": ()}
LEARNERS = [
    ("logistic", np.asarray),
    ("logistic", sparse.csr_array),
    (CompiledCart(0.01), np.asarray),
    (GaussianNB(), np.asarray),
]


def ensemble(learner="logistic", **options):
    return DichotomyEnsembleClassifier(
        learner, n_trees=3, heuristic="uniform", random_state=0, **options
    )


def plain_geometric(model, rows):
    logs = np.zeros((rows.shape[0], len(LABELS)))
    for tree, nodes in zip(model.structures_, model.estimators_, strict=True):
        for sides, node in zip(tree.splits(), nodes, strict=True):
            for side, p in zip(sides, node.predict_proba(rows).T, strict=True):
                logs[:, np.isin(LABELS, [*side])] += np.log(np.maximum(p, 1e-12))[:, None] / 3
    return np.exp(logs) / np.exp(logs).sum(axis=1, keepdims=True)


@pytest.mark.parametrize("fit_form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_geometric_pooling_is_exact_for_near_and_far_rows(fit_form, form):
    model, rows = ensemble(pooling="geometric"), X[:200] * np.geomspace(0.01, 1e4, 200)[:, None]
    found = model.fit(fit_form(X), y).predict_proba(form(rows))
    np.testing.assert_allclose(found, plain_geometric(model, rows), rtol=1e-9)


@pytest.mark.parametrize(("learner", "form"), LEARNERS)
def test_pooling_and_playoff_equal_their_definitions(learner, form, tmp_path):
    rows = form(X[600:620])
    trees = ensemble(learner, pooling="geometric").fit(form(X[:600]), y[:600])
    expected = plain_geometric(trees, rows)
    np.testing.assert_allclose(trees.predict_proba(rows), expected, atol=1e-6)

    model = ensemble(learner, pooling="geometric", playoff=4).fit(form(X[:600]), y[:600])
    duels = dict(zip(model.forest_.playoff.pairs, model.forest_.playoff.models, strict=True))
    expected = trees.predict_proba(rows)
    for at, shares in enumerate(expected):
        leaders, sums = sorted(np.argsort(-shares, kind="stable")[:4]), np.zeros(9)
        for a, b in combinations(leaders, 2):
            duel = duels.get(9 * a + b)
            p = (
                duel.first_side(rows[[at]])[0]
                if duel
                else (shares[a] + 1e-12) / (shares[a] + shares[b] + 2e-12)
            )
            sums[[a, b]] += 1 / np.maximum([p, 1 - p], 1e-12)
        scores = 1 / (sums[leaders] - 2)
        shares[leaders] = shares[leaders].sum() * scores / scores.sum()
    save_model(model, tmp_path / "a.skops")
    trusted = load_model(tmp_path / "a.skops")
    for each in (model, pickle.loads(pickle.dumps(model)), trusted):
        np.testing.assert_allclose(each.predict_proba(rows), expected, atol=1e-6)
    order = np.argsort(-model.predict_proba(rows), axis=1, kind="stable")[:, :5]
    assert (model.predict_top_k(rows)[0] == LABELS[order]).all()
    assert (model.predict(rows) == LABELS[order[:, 0]]).all()
    steps = [step for step in model.explain(rows[[0]]) if step.node is None]
    assert len(steps) == 3 and steps[0].product == pytest.approx(expected[0].max(), abs=1e-6)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_a_batch_gets_the_duels_of_single_rows(form):
    model = ensemble(playoff=2).fit(form(X[:90]), y[:90])
    assert len(model.forest_.playoff.pairs) < 36  # so that some duels have no model
    singly = [model.predict_proba(form(X[[row]]))[0] for row in range(0, 900, 9)]
    np.testing.assert_allclose(model.predict_proba(form(X))[::9], singly, atol=1e-10)


def test_the_playoff_helps_linear_nodes_and_keeps_few_pairs(monkeypatch):
    plain, played = (ensemble(playoff=k).fit(X[:600], y[:600]) for k in (None, 5))
    assert played.score(X[600:], y[600:]) > plain.score(X[600:], y[600:]) + 0.02
    monkeypatch.setattr(playoff, "PAIRS_PER_PLACE", 1)
    assert len(ensemble(playoff=2).fit(X, y).forest_.playoff.pairs) <= 2 * 9


@pytest.mark.parametrize("call_cost", [0, 100])  # pair by pair, or all in one call
@pytest.mark.parametrize("fit_form", [np.asarray, sparse.csr_array])
def test_rbf_duels_are_those_of_an_svc_for_each_pair(call_cost, fit_form, monkeypatch):
    monkeypatch.setattr(playoff, "CALL_COST", call_cost)
    weights, machine = 1 + np.arange(400) % 3, SVC(C=5, gamma=0.1, tol=1e-9)
    model = ensemble(playoff=4, playoff_estimator=machine).fit(fit_form(X[:400]), y[:400], weights)
    stored = model.forest_.playoff.models
    shares = model.forest_.pooled(X[400:401], "mean")[0]
    leaders = largest(shares[None], 4)[0][0]
    odds = [
        sum(1 / s.probability - 1 for s in model.explain(X[400], c) if s.node is None)
        for c in LABELS[leaders]
    ]
    scores = (shares[leaders] + 1e-12) ** playoff.RBF_PRIOR / (1 + np.array(odds))
    expected = shares[leaders].sum() * scores / scores.sum()
    np.testing.assert_allclose(model.predict_proba(X[400:401])[0, leaders], expected, atol=1e-6)
    assert stored.vectors.shape[0] == len(np.unique(stored.used)) <= 400 < len(stored.used)
    for at, form in enumerate([np.asarray, sparse.csr_array], 400):
        steps = [step for step in model.explain(form(X[[at]])) if step.node is None]
        assert len(steps) == 3
        for step in steps:
            own = np.isin(y[:400], [*step.taken, *step.other])
            pair = clone(machine).fit(X[:400][own], y[:400][own] == min(step.taken), weights[own])
            expected = expit(playoff.SLOPE * pair.decision_function(X[[at]])[0])
            assert step.probability == pytest.approx(expected, abs=1e-5)


def test_an_rbf_playoff_of_all_classes_answers_like_an_svc(tmp_path):
    model = ensemble(playoff=9, playoff_estimator="rbf").fit(X[:600], y[:600])
    machine = SVC(C=30, break_ties=True).fit(X[:600], y[:600])
    assert np.mean(model.predict(X[600:]) == machine.predict(X[600:])) > 0.9  # but for close calls
    save_model(model, tmp_path / "a.skops")
    for each in (pickle.loads(pickle.dumps(model)), load_model(tmp_path / "a.skops")):
        np.testing.assert_array_equal(each.predict_proba(X), model.predict_proba(X))
    np.testing.assert_array_equal(model.predict_proba(X[37:38]), model.predict_proba(X)[37:38])


@pytest.mark.parametrize("nodes", ["logistic", GaussianNB()], ids=str)
@pytest.mark.parametrize("duellist", ["cart", GaussianNB(), LinearSVC()], ids=str)
def test_any_learner_holds_the_duels(nodes, duellist):
    frame = pd.DataFrame(X[:200]).add_prefix("x")
    model = ensemble(nodes, playoff=2, playoff_estimator=duellist).fit(frame, y[:200])
    step = model.explain(frame[:1])[-1]
    own = np.isin(y[:200], [*step.taken, *step.other])
    pair = NestedDichotomyClassifier(
        duellist, prediction="margin" if isinstance(duellist, LinearSVC) else "soft"
    ).fit(frame[own], y[:200][own] == min(step.taken))
    assert step.probability == pytest.approx(pair.predict_proba(frame[:1])[0, 1], abs=1e-3)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_the_compiled_mean_is_the_plain_one(form):
    forest = ensemble().fit(form(X), y).forest_
    rows = X[:70] * np.geomspace(0.01, 1e4, 70)[:, None]
    plain = np.mean([tree.predict_proba(rows) for tree in forest.trees], axis=0)
    np.testing.assert_allclose(forest.pooled(form(rows), "mean"), plain, atol=1e-10)


@given(
    st.lists(st.lists(st.sampled_from([0, 0.1, 0.5]), min_size=30, max_size=30), min_size=1),
    st.integers(1, 4),
)
def test_the_largest_are_those_of_a_stable_sort(rows, k):
    rows = np.array(rows, float)
    assert (largest(rows, k)[0] == np.argsort(-rows, axis=1, kind="stable")[:, :k]).all()
    duels.find_leaders(rows * (1 + 1e-13 * np.arange(30)), leaders := np.empty((len(rows), k), int))
    assert (leaders == np.sort(largest(rows, k)[0])).all()


@pytest.mark.parametrize(
    "options",
    [
        {"pooling": "max"},
        {"playoff": 1},
        {"playoff_estimator": "rbf"},
        {"playoff": 3, "playoff_estimator": "poly"},
        {"playoff": 3, "prediction": "hard"},
        {"learner": LinearSVC(), "pooling": "geometric"},
    ],
)
def test_what_cannot_be_pooled_is_refused(options):
    with pytest.raises(ValueError, match=r"pooling|playoff"):
        ensemble(**options).fit(X, y)


def test_an_ensemble_is_refitted_with_its_own_trees():
    trees = ensemble().fit(X[:300], y[:300]).structures_
    assert (
        clone(DichotomyEnsembleClassifier("cart", heuristic=trees)).fit(X, y).structures_ == trees
    )


@pytest.mark.parametrize(
    "model",
    [
        NestedDichotomyClassifier("cart", "centroid"),
        BestOfKClassifier("logistic", k=3),
        RandomPairClassifier(GaussianNB()),
        LocalSearchClassifier("logistic", budget=5),
        ensemble(playoff=3),
        DichotomyEnsembleClassifierCV(Cs=[1], n_trees=3),
    ],
)
def test_no_node_cuts_across_a_group(model):
    model = clone(model).set_params(taxonomy=TAXONOMY).fit(X, y)
    trees = getattr(model, "structures_", None) or [model.structure_]
    assert len(trees) == getattr(model, "n_trees", 1)
    for tree in trees:
        subtrees = {"".join(sorted(a | b)) for a, b in tree.splits()}
        assert {"ace", "bg", "abcegh", "df"} < subtrees
    notes = {text.get_text() for text in model.draw(ax=Figure().subplots()).texts}
    assert {"plant", "tree", "herb", "animal"} < notes


def test_a_coarse_answer_is_the_narrowest_that_is_sure_enough():
    model = ensemble(taxonomy=TAXONOMY).fit(X, y)
    shares, paths = (
        model.predict_proba(X),
        [(*p, c) for p, c in zip(model._paths, LABELS, strict=True)],
    )

    def share(path):
        return shares[:, [each[: len(path)] == path for each in paths]].sum(axis=1)

    np.testing.assert_allclose(model.predict_group_proba(X).T, [*map(share, model.groups_)])
    known = {path[:depth] for path in paths for depth in range(4)}
    expected = [max((p for p in known if share(p)[row] >= 0.6), key=len) for row in range(100)]
    assert model.predict_coarse(X[:100], 0.6) == expected and {*map(len, expected)} == {0, 1, 2, 3}
    assert [path[-1] for path in model.predict_coarse(X, 0)] == model.predict(X).tolist()


def test_a_taxonomy_must_hold_every_label_and_fit_a_given_tree():
    with pytest.raises(ValueError, match=r"lacks the labels \['b'\]"):
        ensemble(taxonomy={"a": "x"}).fit(X[:4], [*"abab"])
    with pytest.raises(ValueError, match=r"cuts across.*'x'"):
        NestedDichotomyClassifier(
            "cart", (("a", "b"), "c"), taxonomy={"a": "x", "b": (), "c": "x"}
        ).fit(X[:3], [*"abc"])
