import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from problems import problem
from scipy.sparse import csr_array
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.class_weight import compute_sample_weight

from dichotomies import (
    BestOfKClassifier,
    CompiledLogistic,
    DichotomyEnsembleClassifier,
    DRASiWClassifier,
    HierarchicalDRASiWClassifier,
    NestedDichotomyClassifier,
    sample_dichotomy,
)
from dichotomies.nodes import Nodes
from dichotomies.structure import heuristics

seeds = st.integers(0, 10**6)


def check_equals_repeats(model, seed, form=np.asarray):
    X, y = problem("plain", seed, classes=6)
    repeats = np.random.default_rng(seed).integers(0, 3, len(y)) * (1 + 4 * (y % 3 == 0))
    repeats[:6] = 1
    model.set_params(random_state=seed).fit(form(X.repeat(repeats, axis=0)), y.repeat(repeats))
    expected = model.predict_proba(X)
    np.testing.assert_allclose(model.fit(form(X), y, repeats).predict_proba(X), expected, atol=2e-3)


@pytest.mark.parametrize("heuristic", heuristics.NAMES)
@pytest.mark.parametrize("learner", ["cart", "logistic"])
def test_whole_weights_equal_repeated_rows_in_every_heuristic(heuristic, learner):
    if (heuristic, learner) == ("optimal", "cart"):
        pytest.skip("it takes only logistic regression")
    for seed in range(3):
        check_equals_repeats(NestedDichotomyClassifier(learner, heuristic), seed)
    if heuristic != "mental_images":
        check_equals_repeats(NestedDichotomyClassifier(learner, heuristic), 3, csr_array)


@pytest.mark.parametrize(
    "model",
    [
        BestOfKClassifier("logistic"),
        BestOfKClassifier(make_pipeline(StandardScaler(), CompiledLogistic(C=0.1)), k=3),
        DichotomyEnsembleClassifier(GaussianNB(var_smoothing=1e-6), n_trees=2, k=5),
        DRASiWClassifier(4, 16),
        HierarchicalDRASiWClassifier(4, 16),
    ],
    ids=lambda model: type(model).__name__,
)
def test_and_in_selection_pipelines_and_drasiw(model):
    check_equals_repeats(model, 0)


@settings(max_examples=20)
@given(seeds, st.sampled_from(["cart", "logistic"]), st.sampled_from([np.asarray, csr_array]))
def test_errors_are_the_weights_of_the_wrong_rows(seed, learner, form):
    X, y = problem("discrete", seed, columns=2)
    weights = np.random.default_rng(seed).lognormal(size=len(y))
    nodes, tree = Nodes(learner, form(X), y, weights=weights), sample_dichotomy(range(4), seed)
    assert nodes.errors(tree) == pytest.approx(weights[nodes.train(tree).predict(X) != y].sum())
    row = np.unique(X + 0.0, axis=0, return_inverse=True)[1]
    majorities = sum(np.bincount(y[row == r], weights[row == r]).max() for r in np.unique(row))
    assert Nodes(learner, form(X + 0.0), y, weights=weights).least_errors == pytest.approx(
        weights.sum() - majorities
    )


def test_validation_weighs_the_held_out_rows():
    X, y = problem("plain", 0)
    weights = np.where(y == 2, 50.0, 1.0)
    rest, _, held, held_weights = Nodes("cart", X, y, weights=weights).hold_out(
        np.random.default_rng(0)
    )
    np.testing.assert_array_equal(held_weights, np.where(held == 2, 50, 1))
    assert rest.totals.sum() + held_weights.sum() == weights.sum()


@pytest.mark.parametrize("class_weight", ["balanced", {"c": 5}, dict(a=1, b=2, c=3, d=4, absent=9)])
def test_class_weights_go_by_label(class_weight):
    X, codes = problem("plain", 0)
    y = np.array(list("dcba"))[codes]
    model = BestOfKClassifier("logistic", random_state=0)
    expected = model.fit(X, y, compute_sample_weight(class_weight, y)).predict_proba(X)
    model.set_params(class_weight=class_weight).fit(X, y)
    np.testing.assert_allclose(model.predict_proba(X), expected, atol=1e-9)


def test_balanced_counts_the_sample_weights():
    check_equals_repeats(BestOfKClassifier("logistic", class_weight="balanced"), 0)


def test_a_class_without_weight_is_listed_but_never_predicted():
    X, y = problem("plain", 0)
    model = NestedDichotomyClassifier("cart", ((0, 1), (2, 3)), class_weight={1: 0}).fit(X, y)
    assert (model.classes_.tolist(), model.structure_.classes) == ([0, 1, 2, 3], (0, 2, 3))
    assert not model.predict_proba(X)[:, 1].any()
    np.testing.assert_array_equal(model.predict(X)[y != 1], y[y != 1])
    np.testing.assert_array_equal(model.predict_top_k(X, 4)[0][:, 0], model.predict(X))


@pytest.mark.parametrize(
    ("model", "weight", "cause"),
    [
        (BestOfKClassifier("cart", class_weight={"0": 2}), 1, r"names \['0'\], which y lacks"),
        (BestOfKClassifier("cart", class_weight={0: -1}), 1, "not negative"),
        (BestOfKClassifier("cart", class_weight="even"), 1, "class_weight must be"),
        (BestOfKClassifier("cart"), np.nan, "NaN"),
        (BestOfKClassifier("cart"), [1, 2], "shape"),
        (BestOfKClassifier(KNeighborsClassifier()), 2, "takes no sample_weight"),
        (BestOfKClassifier(make_pipeline(StandardScaler(), KNeighborsClassifier())), 2, "takes no"),
        (DRASiWClassifier(), 0.5, "whole numbers"),
        (DRASiWClassifier(), 10**9, "smaller weights"),
    ],
)
def test_weights_that_cannot_be_honoured_are_refused(model, weight, cause):
    with pytest.raises(ValueError, match=cause):
        model.fit(*problem("plain", 0), sample_weight=weight)
