"""Pooling, the play-off, the search, taxonomies and ONNX, each against a plain version."""

import pickle
import warnings
from itertools import combinations

import numpy as np
import onnxruntime
import pytest
import skl2onnx
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure
from scipy import sparse
from sklearn.base import clone
from sklearn.datasets import make_classification
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import log_loss
from sklearn.model_selection import GroupKFold
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from sklearn.utils.estimator_checks import parametrize_with_checks

from dichotomies import (
    BestOfKClassifier,
    CompiledCart,
    CompiledLogistic,
    DichotomyEnsembleClassifier,
    DichotomyEnsembleClassifierCV,
    DRASiWClassifier,
    LocalSearchClassifier,
    NestedDichotomyClassifier,
    RandomPairClassifier,
    load_model,
    save_model,
    to_onnx,
)
from dichotomies.core import pooling
from dichotomies.forest import largest
from dichotomies.learners import logistic
from dichotomies.learners.base import Start
from dichotomies.nodes import Nodes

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
    duels = dict(zip(model._playoff.pairs, model._playoff.models, strict=True))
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


def test_the_playoff_helps_linear_nodes_and_keeps_few_pairs(monkeypatch):
    plain, played = (ensemble(playoff=k).fit(X[:600], y[:600]) for k in (None, 5))
    assert played.score(X[600:], y[600:]) > plain.score(X[600:], y[600:]) + 0.02
    monkeypatch.setattr(pooling, "PAIRS_PER_PLACE", 1)
    assert len(ensemble(playoff=2).fit(X, y)._playoff.pairs) <= 2 * 9


@given(
    st.lists(st.lists(st.sampled_from([0, 0.1, 0.5]), min_size=30, max_size=30), min_size=1),
    st.integers(1, 4),
)
def test_the_largest_are_those_of_a_stable_sort(rows, k):
    rows = np.array(rows, float)
    assert (largest(rows, k)[0] == np.argsort(-rows, axis=1, kind="stable")[:, :k]).all()


@pytest.mark.parametrize(
    "options",
    [
        {"pooling": "max"},
        {"playoff": 1},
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


@parametrize_with_checks(
    [DichotomyEnsembleClassifierCV(n_trees=2, Cs=[3], playoffs=[3], poolings=["geometric"])],
    expected_failed_checks=lambda model: {
        f"check_sample_weight_equivalence_on_{form}_data": "repeated rows fall into other folds"
        for form in ("dense", "sparse")
    },
)
def test_the_search_is_a_scikit_learn_classifier(estimator, check):
    check(estimator)


def test_the_search_needs_no_scaling_takes_lone_classes_and_is_calibrated(tmp_path):
    labels = np.where(np.arange(600) == 0, "lone", y[:600])
    a, b = (
        DichotomyEnsembleClassifierCV(n_trees=3, random_state=0).fit(X[:600] * unit, labels)
        for unit in (1, 10.0 ** np.arange(-4, 4))
    )
    np.testing.assert_allclose(
        a.predict_proba(X), b.predict_proba(X * 10.0 ** np.arange(-4, 4)), atol=1e-3
    )
    assert a.best_score_ == a.cv_results_["mean_test_score"].max() and "lone" in a.classes_
    save_model(a, tmp_path / "a.skops")
    assert (load_model(tmp_path / "a.skops").predict_proba(X) == a.predict_proba(X)).all()
    sure = DichotomyEnsembleClassifierCV(Cs=[1e4], n_trees=3, random_state=0).fit(X[:90], y[:90])
    calibrated = log_loss(y[90:], sure.predict_proba(X[90:]))
    sure.temperature_, sure.even_share_ = 1, 0
    assert calibrated < 0.7 * log_loss(y[90:], sure.predict_proba(X[90:]))


@pytest.mark.parametrize(
    ("form", "weights"),
    [(np.asarray, None), (np.asarray, 1 + np.arange(600) % 2), (sparse.csr_array, None)],
)
def test_a_warm_start_gives_the_scores_of_a_cold_one(form, weights, monkeypatch):
    def scores(Cs):
        search = DichotomyEnsembleClassifierCV(
            Cs=Cs, n_trees=2, playoffs=[None, 3], scoring="neg_log_loss", random_state=0
        )
        return search.fit(form(X[:600]), y[:600], weights).cv_results_["mean_test_score"]

    starts, problem = [], Nodes._problem
    monkeypatch.setattr(
        Nodes,
        "_problem",
        lambda own, a, b: starts.append((tuple(a), tuple(b)) in own.warm) or problem(own, a, b),
    )
    cold = np.concatenate([scores([C]) for C in (3, 300, 0.1)])
    assert not any(starts)
    starts.clear()
    np.testing.assert_allclose(scores([3, 300, 0.1]), cold, rtol=1e-3)
    assert np.mean(starts) > 0.5


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_a_node_that_starts_at_its_optimum_needs_no_more_steps(form, monkeypatch):
    learner = Nodes(CompiledLogistic(30), form(X), np.unique(y, return_inverse=True)[1]).learner
    node = np.array([0, 2]), np.array([1, 3, 4]), 0
    optimum = learner.fit(*node)
    monkeypatch.setattr(logistic, "MAX_STEPS", 1)
    monkeypatch.setattr(logistic, "MAX_SWEEPS", 1)
    with pytest.warns(ConvergenceWarning):
        learner.fit(*node)
    with warnings.catch_warnings(action="error"):
        again = learner.fit(*node, Start(optimum.model, 1.0))
    np.testing.assert_allclose(again.fitted, optimum.fitted, atol=1e-3)


def test_the_search_scores_probabilities_though_a_lone_class_is_never_held_out():
    labels = np.where(np.arange(300) == 0, "lone", y[:300])
    search = DichotomyEnsembleClassifierCV(n_trees=1, scoring="neg_log_loss", random_state=0)
    assert -np.log(10) < search.fit(X[:300], labels).best_score_ < 0


def test_rows_that_weigh_nothing_reach_neither_the_choice_nor_the_calibration():
    weights, wrong = np.arange(400) % 4 > 0, np.roll(y[:400], 1)
    cv = [(range(200), range(200, 400))]
    a, b = (
        DichotomyEnsembleClassifierCV(n_trees=1, cv=cv, random_state=0).fit(X[:400], own, weights)
        for own in (y[:400], np.where(weights, y[:400], wrong))
    )
    np.testing.assert_array_equal(a.predict_proba(X), b.predict_proba(X))


def test_the_search_stays_unsure_between_classes_that_it_always_told_apart():
    rows = np.r_[np.linspace(-2, -1, 15), np.linspace(1, 2, 15)][:, None]
    search = DichotomyEnsembleClassifierCV(random_state=0).fit(rows, rows[:, 0] > 0)
    assert search.best_score_ == 1
    assert 0.5 < search.predict_proba([[0.1]])[0, 1] < 0.8 < search.predict_proba([[2]])[0, 1] < 1


@pytest.mark.parametrize(
    "options", [{"Cs": []}, {"Cs": 3}, {"Cs": [1, 0]}, {"poolings": "mean"}, {"playoffs": [1, 5]}]
)
def test_bad_lists_are_refused(options):
    with pytest.raises(ValueError, match=next(iter(options))[:-1]):
        DichotomyEnsembleClassifierCV(**options).fit(X, y)


@pytest.mark.parametrize("cv", [None, 3, GroupKFold(3)])
def test_the_search_holds_out_whole_groups(cv):
    rng, subject = np.random.default_rng(0), np.arange(240) // 8
    rows, labels = rng.normal(size=(30, 40))[subject], subject % 3
    search = DichotomyEnsembleClassifierCV(
        n_trees=1, cv=cv, scoring="balanced_accuracy", random_state=0
    )
    assert search.fit(rows, labels, groups=subject).best_score_ < 0.7
    assert search.set_params(cv=None).fit(rows, labels).best_score_ > 0.95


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


def answers(proto, rows):
    session = onnxruntime.InferenceSession(proto.SerializeToString())
    (given,) = session.get_inputs()
    return session.run(None, {given.name: rows})


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize(
    ("model", "form"),
    [
        (RandomPairClassifier("logistic", prediction="hard", random_state=0), np.asarray),
        (ensemble("cart"), np.asarray),
        (ensemble(CompiledCart(0.01), pooling="geometric", playoff=9), np.asarray),
        (ensemble(playoff=4, class_weight={"c": 0}), sparse.csr_array),
        (DichotomyEnsembleClassifierCV(n_trees=2, playoffs=[3], random_state=0), np.asarray),
    ],
)
def test_onnxruntime_gives_the_same_answers(model, form, dtype):
    model, rows = clone(model).fit(form(X[:600]), y[:600]), X[600:].astype(dtype)
    labels, probabilities = answers(to_onnx(model, rows[:1]), rows)
    np.testing.assert_allclose(probabilities, model.predict_proba(rows), atol=1e-5)
    assert labels.tolist() == model.predict(rows).tolist()


def test_a_pipeline_converts_with_skl2onnx_too():
    model, rows = make_pipeline(StandardScaler(), ensemble()).fit(X, codes), X.astype(np.float32)
    for proto in (to_onnx(model, rows), skl2onnx.to_onnx(model, rows[:1])):
        assert answers(proto, rows)[0].tolist() == model.predict(rows).tolist()


@pytest.mark.parametrize(
    ("model", "name"),
    [(ensemble(GaussianNB()), "GaussianNB"), (DRASiWClassifier(), "DRASiWClassifier")],
)
def test_what_cannot_be_exported_is_named(model, name):
    with pytest.raises(ValueError, match=name):
        to_onnx(clone(model).fit(X, y), X[:1])
