"""Unusual input to the library gets the right answer or one clear line."""

import os
import subprocess
import sys
from functools import reduce

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.datasets import make_classification
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from dichotomies import (
    CompiledCart,
    CompiledLogistic,
    Dichotomy,
    DichotomyEnsembleClassifier,
    NestedDichotomyClassifier,
)

X, y = make_classification(800, 8, n_informative=5, n_classes=6, flip_y=0.3, random_state=0)


def test_a_colon_in_newick_starts_a_number():
    with pytest.raises(ValueError, match="'def' after a colon is no branch length"):
        Dichotomy.from_newick("(DESC:def,(LOC:city,HUM:gr));")
    assert Dichotomy.from_newick("('a:b':1e-3,c:.5);").classes == ("a:b", "c")


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("span", [1e5, 3e10])
def test_two_times_in_milliseconds_reach_the_optimum(form, weighted, span):
    rng = np.random.default_rng(0)
    start, side = np.round(1.7e12 + rng.uniform(0, span, 400)), rng.integers(0, 2, 400)
    gap = np.round(rng.normal(200 + 60 * (side - 0.5), 30))
    times = form(np.column_stack([start, start + gap]))
    model = CompiledLogistic().fit(times, side, np.full(400, 1.001) if weighted else None)
    # The same problem turned by 45 degrees, where the huge column acts as a free intercept.
    turned = np.column_stack([gap / 2**0.5, (start + gap / 2) / 1e9])
    plain = LogisticRegression(solver="newton-cholesky", fit_intercept=False, tol=1e-10)
    expected = plain.fit(turned, side).predict_proba(turned)
    np.testing.assert_allclose(model.predict_proba(times), expected, atol=2e-3)


@pytest.mark.parametrize("rows", [100, 400])
@pytest.mark.parametrize("k", [1, 3])
def test_ties_have_one_winner_however_it_is_asked_for(rows, k):
    coarse = np.sign(X[:, :3])
    model = DichotomyEnsembleClassifier(CompiledCart(0), n_trees=7, random_state=0)
    model.fit(coarse[:60], y[:60])
    winners = model.predict(coarse[:rows]).tolist()
    assert model.predict_top_k(coarse[:rows], k)[0][:, 0].tolist() == winners
    assert model.predict_proba(coarse[:rows]).argmax(axis=1).tolist() == winners


def test_a_learner_that_only_decides_cannot_rank():
    model = NestedDichotomyClassifier(LinearSVC(), random_state=0).fit(X, y)
    with pytest.raises(ValueError, match='prediction="margin"'):
        model.predict_top_k(X, 3)
    assert model.set_params(prediction="margin").fit(X, y).predict_top_k(X, 3)[1].min() > 0


def test_a_very_deep_structure_is_copied_as_a_dichotomy():
    nested = reduce(lambda tree, label: (tree, label), range(2000))
    with pytest.raises(ValueError, match=r"Dichotomy\.from_nested"):
        clone(NestedDichotomyClassifier("cart", nested))
    tree = Dichotomy.from_nested(nested)
    assert clone(NestedDichotomyClassifier("cart", tree)).structure == tree


@pytest.mark.parametrize(("dtype", "kind"), [("boolean", "b"), ("Int64", "i")])
@pytest.mark.parametrize("model", [CompiledCart(), NestedDichotomyClassifier("cart")])
def test_nullable_labels_keep_their_type(model, dtype, kind):
    assert model.fit(X, pd.Series(y % 2, dtype=dtype)).predict(X).dtype.kind == kind


def test_without_the_compiler_there_is_one_clear_line():
    code = "import dichotomies\ndichotomies.CompiledLogistic().fit([[0], [1]], [0, 1])"
    env = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    done = subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True)
    assert done.stderr.splitlines()[-1].endswith("Unset NUMBA_DISABLE_JIT.")
