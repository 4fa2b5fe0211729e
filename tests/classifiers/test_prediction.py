"""Compiled prediction against the plain product along each path, and looking inside a model."""

from functools import reduce
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib import pyplot as plt
from problems import COLUMN_KINDS, problem
from scipy.sparse import csr_array
from scipy.special import expit
from sklearn.datasets import load_digits
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from dichotomies import (
    CompiledCart,
    CompiledLogistic,
    DichotomyEnsembleClassifier,
    HierarchicalDRASiWClassifier,
    NestedDichotomyClassifier,
)
from dichotomies.forest import Forest
from dichotomies.trained import most_probable

forms = st.sampled_from([np.asarray, csr_array])
LEARNERS = [CompiledLogistic(C=3.0), CompiledCart(0.02), CompiledCart()]


def check_predictions(model, X, dense, k):
    plain = np.mean([tree.predict_proba(dense) for tree in model.forest_.trees], axis=0)
    probabilities = model.predict_proba(X)
    np.testing.assert_allclose(probabilities, plain, atol=1e-9)
    np.testing.assert_array_equal(model.predict(X), most_probable(probabilities))
    labels, top = model.predict_top_k(X, k)
    np.testing.assert_array_equal(labels, np.argsort(-probabilities, kind="stable")[:, :k])
    np.testing.assert_allclose(top, -np.sort(-probabilities)[:, :k], rtol=1e-12)


@settings(max_examples=50)
@given(
    *(st.sampled_from(LEARNERS), st.sampled_from(COLUMN_KINDS[:2]), st.integers(0, 10**6)),
    *(forms, forms, st.integers(1, 12), st.integers(1, 4), st.integers(1, 7), st.booleans()),
)
def test_search_equals_sorting(learner, kind, seed, fit_form, form, classes, trees, k, hard):
    X, y = problem(kind, seed, classes)
    model = DichotomyEnsembleClassifier(
        learner, n_trees=trees, heuristic="uniform", random_state=seed
    )
    model.set_params(prediction="hard" if hard else "soft").fit(fit_form(X), y)
    new = X[:40, ::-1] * (X[:40] > -0.5)
    check_predictions(model, form(new), new, k)


def test_search_among_many_classes_looks_sparse_weights_up():
    rng, y = np.random.default_rng(0), np.arange(1200) % 400
    X = (rng.random((400, 40)) * (rng.random((400, 40)) < 0.1))[y] * rng.random((1200, 40))
    model = NestedDichotomyClassifier(CompiledLogistic(30), "kmeans", random_state=0)
    model.fit(csr_array(X), y)
    for k in (1, 5, 100):
        check_predictions(model, csr_array(X[:50]), X[:50], k)


@pytest.mark.parametrize("learner", LEARNERS, ids=str)
def test_a_large_batch_gets_the_answers_of_the_search(learner):
    X, y = problem("discrete", 0, rows=400)
    model = DichotomyEnsembleClassifier(learner, n_trees=3, random_state=0).fit(X[:200], y[:200])
    check_predictions(model, X, X, 2)
    np.testing.assert_array_equal(model.predict(X)[-200:], model.predict(X[-200:]))


@settings(max_examples=25)
@given(
    st.sampled_from([CompiledCart(0), CompiledCart(0.005), *map(CompiledLogistic, (0.3, 30))]),
    *(forms, st.integers(0, 10**6), st.integers(1, 6), st.booleans()),
)
def test_votes_among_many_classes_give_the_most_probable(learner, form, seed, trees, hard):
    rng, y = np.random.default_rng(seed), np.arange(300) % 40
    X = (rng.normal(size=(40, 4))[y] + rng.normal(0, 0.5, (2, 300, 4))).round()  # with many ties
    model = DichotomyEnsembleClassifier(
        learner, n_trees=trees, heuristic="kmeans", random_state=seed
    )
    model.set_params(prediction="hard" if hard else "soft").fit(form(X[0]), y)
    check_predictions(model, form(X[1]), X[1], 1)
    with patch("dichotomies.forest.MAX_POOLED_WORK", 0):
        by_votes = model.predict(form(X[1]))
    np.testing.assert_array_equal(by_votes, model.predict(form(X[1])))


@pytest.mark.parametrize("structure", ["kmeans", reduce(lambda a, b: (a, b), range(60))])
def test_votes_settle_most_rows_of_a_text(structure, monkeypatch):
    rng, y = np.random.default_rng(0), np.arange(1200) % 60
    X = rng.random((1200, 900)) < 0.005 + 0.4 * (np.arange(900) // 15 == y[:, None])
    model = NestedDichotomyClassifier(CompiledLogistic(30), structure, random_state=0)
    model.fit(csr_array(X[:600]), y[:600])
    check_predictions(model, csr_array(X[600:]), X[600:], 1)
    searched, search = [], Forest._search
    monkeypatch.setattr(
        Forest, "_search", lambda own, X, k: searched.append(X.shape[0]) or search(own, X, k)
    )
    model.predict(csr_array(X[600:]))
    assert sum(searched) < 60


def test_top_k_gives_labels_under_any_learner():
    X, y = problem("plain", 0)
    model = NestedDichotomyClassifier(GaussianNB()).fit(X, np.array(list("abcd"))[y])
    labels, probabilities = model.predict_top_k(X)
    assert labels.shape == probabilities.shape == (len(X), 4)
    np.testing.assert_array_equal(labels[:, 0], model.predict(X))
    with pytest.raises(ValueError, match="k must be"):
        model.predict_top_k(X, 0)


def test_margins_multiply_sigmoids():
    X, y = problem("plain", 0, classes=3)
    model = NestedDichotomyClassifier(LinearSVC(), (1, (0, 2)), prediction="margin").fit(X, y)
    root = expit(LinearSVC().fit(X, y == 1).decision_function(X))
    below = expit(LinearSVC().fit(X[y != 1], y[y != 1]).decision_function(X))
    expected = np.column_stack([(1 - root) * (1 - below), root, (1 - root) * below])
    np.testing.assert_allclose(model.predict_proba(X), expected, atol=1e-4)
    np.testing.assert_allclose(np.exp(model.decision_function(X)), expected, atol=1e-4)
    assert not hasattr(model.set_params(prediction="soft"), "decision_function")


@pytest.mark.parametrize("learner", [*LEARNERS[:2], GaussianNB()], ids=str)
def test_estimators_paths_and_accuracies_agree_with_the_prediction(learner):
    X, codes = problem("plain", 0, classes=6)
    y = np.array(list("fedcba"))[codes]
    model = NestedDichotomyClassifier(learner, random_state=0).fit(X, y)
    splits, estimators = model.structure_.splits(), model.estimators_
    assert [repr(estimator) for estimator in estimators] == [repr(learner)] * 5
    for label, probability in zip(model.classes_, model.predict_proba(X[:1])[0], strict=True):
        steps = model.explain(X[0], label)
        assert (steps[0].node, steps[-1].taken) == (0, {label})
        assert steps[-1].product == pytest.approx(probability)
        for step in steps:
            side = splits[step.node].index(step.taken)
            assert step.probability == pytest.approx(
                estimators[step.node].predict_proba(X[:1])[0, side]
            )
    assert model.explain(X[:1])[-1].taken == set(model.predict(X[:1]))
    for (a, b), estimator, accuracy in zip(
        splits, estimators, model.node_accuracies(X, y), strict=True
    ):
        own = np.isin(y, list(a | b))
        assert accuracy == estimator.score(X[own], np.isin(y[own], list(b)))
    with pytest.raises(ValueError, match="one row"):
        model.explain(X)


@pytest.mark.parametrize("learner", ["cart", DecisionTreeClassifier()], ids=str)
def test_importances_find_the_columns_that_matter(learner):
    X = np.random.default_rng(0).normal(size=(300, 5))
    y = (X[:, 1] > 0) + 2 * (X[:, 3] > 0)
    model = DichotomyEnsembleClassifier(learner, n_trees=3, random_state=0).fit(X, y)
    assert model.feature_importances_[[1, 3]].sum() == pytest.approx(1, abs=0.1)
    assert [len(estimators) for estimators in model.estimators_] == [3] * 3
    assert not hasattr(model.set_params(estimator="logistic").fit(X, y), "feature_importances_")


@pytest.mark.parametrize("learner", ["cart", make_pipeline(StandardScaler(), LinearSVC())])
def test_a_drawing_puts_each_note_at_its_node(learner):
    X = pd.DataFrame({"$top$": [0, 0, 0, 0, 9, 9], "low": [0, 0, 9, 9, 4, 5]})
    model = NestedDichotomyClassifier(learner, (("a", "b"), "c")).fit(X, list("aabbcc"))
    ax = model.draw(X, list("abbbcc"), features=1)
    notes = sorted((text.xy[0], text.get_text()) for text in ax.texts if text.xy[0] < 0)
    assert notes == [(-2, "100.0%\n$top$"), (-1, "75.0%\nlow")]
    plt.close(ax.figure)


@pytest.mark.parametrize("bleaching", ["rdab", "dab", "classic", "vote"])
def test_hierarchical_drasiws_largest_probability_is_its_prediction(bleaching):
    X, y = load_digits(return_X_y=True)
    for bits in (2, 32):  # narrow RAMs tie often, and wide ones often know no address
        model = HierarchicalDRASiWClassifier(bits, 4, bleaching, 0).fit(X[:200], y[:200])
        probabilities = model.predict_proba(X[200:600])
        np.testing.assert_array_equal(probabilities.argmax(axis=1), model.predict(X[200:600]))
        np.testing.assert_allclose(probabilities.sum(axis=1), 1)
        assert probabilities.max(axis=1).min() < 0.6  # a close call shows
