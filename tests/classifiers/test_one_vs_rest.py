"""The same uses through OneVsRestClassifier and through a tree."""

import pickle

import numpy as np
import pandas as pd
import pytest
from lightgbm import LGBMClassifier
from scipy import sparse
from sklearn import config_context
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from sklearn.svm import LinearSVC
from sklearn.utils import _safe_indexing

from dichotomies import (
    BestOfKClassifier,
    CompiledCart,
    CompiledLogistic,
    Dichotomy,
    DichotomyEnsembleClassifier,
    LocalSearchClassifier,
    NestedDichotomyClassifier,
    RandomPairClassifier,
)

RNG = np.random.default_rng(0)
CODES = np.arange(160) % 4
Y = np.array(["ant", "bee", "cat", "dog"])[CODES]
NUMBERS = np.abs(6 * np.eye(4)[CODES] + RNG.normal(size=(160, 4)))
FRAME = pd.DataFrame(NUMBERS, columns=list("abcd"), index=RNG.permutation(160))
MIXED = FRAME[["a"]].assign(kind=pd.Categorical(Y), note="none")
TEXTS = [f"the {label} number {number}" for number, label in enumerate(Y)]
LIGHTGBM = LGBMClassifier(
    n_estimators=10, min_child_samples=2, min_data_per_group=2, n_jobs=1, verbose=-1
)
LINEAR = LogisticRegression()


def by_name(step, columns):
    return make_pipeline(make_column_transformer((step, columns)), LINEAR)


USES = {
    "CSR": (MultinomialNB(), sparse.csr_matrix(NUMBERS)),
    "CSC, compiled logistic": (CompiledLogistic(), sparse.csc_array(NUMBERS)),
    "CSR, compiled CART": (CompiledCart(), sparse.csr_array(NUMBERS)),
    "columns by name": (by_name(StandardScaler(), list("abcd")), FRAME),
    "categories by name": (by_name(OneHotEncoder(handle_unknown="ignore"), ["kind"]), MIXED),
    "a column of text": (by_name(TfidfVectorizer(), "text"), FRAME.assign(text=TEXTS)),
    "LightGBM on categories": (LIGHTGBM, MIXED[["a", "kind"]]),
    "LightGBM with gaps": (LIGHTGBM, FRAME.assign(e=np.nan)),
    "LightGBM on CSR": (LIGHTGBM, sparse.csr_matrix(NUMBERS)),
    "a list of texts": (make_pipeline(TfidfVectorizer(), LinearSVC()), TEXTS),
    "a Series of texts": (make_pipeline(TfidfVectorizer(), LINEAR), pd.Series(TEXTS, FRAME.index)),
    "dicts": (make_pipeline(DictVectorizer(), LINEAR), FRAME.to_dict("records")),
}
WRAPPERS = {
    "one against rest": OneVsRestClassifier,
    "best of k": lambda learner: BestOfKClassifier(learner, k=2, random_state=0),
    "local search": lambda learner: LocalSearchClassifier(learner, budget=1, random_state=0),
    "ensemble": lambda learner: DichotomyEnsembleClassifier(
        learner, n_trees=1, k=2, selection="validation", random_state=0
    ),
}
either = pytest.mark.parametrize("wrap", [OneVsRestClassifier, RandomPairClassifier])


@pytest.mark.parametrize("wrap", WRAPPERS.values(), ids=WRAPPERS)
@pytest.mark.parametrize(("learner", "X"), USES.values(), ids=USES)
def test_input_reaches_the_learner(wrap, learner, X):
    train, test = _safe_indexing(X, slice(120)), _safe_indexing(X, slice(120, 160))
    model = pickle.loads(pickle.dumps(wrap(learner).fit(train, Y[:120])))
    assert model.score(test, Y[120:]) > 0.9


@either
@pytest.mark.parametrize("learner", [CompiledLogistic(), CompiledCart()], ids=str)
def test_one_hot_columns_before_the_classifier(wrap, learner):
    assert (
        make_pipeline(OneHotEncoder(), wrap(learner)).fit(Y[:, None], Y).score(Y[:, None], Y) == 1
    )


@either
def test_a_search_over_the_learners_parameter(wrap):
    search = GridSearchCV(
        wrap(CompiledLogistic()), {"estimator__C": [1e-6, 1]}, scoring="neg_log_loss", cv=2
    )
    assert search.fit(NUMBERS, Y).best_params_ == {"estimator__C": 1}


@either
@pytest.mark.parametrize(
    "learner", [LINEAR, LIGHTGBM, CompiledLogistic(), "pipeline"], ids=lambda x: type(x).__name__
)
def test_routed_weights(wrap, learner):
    weights, noise = np.where(Y == "cat", 1000.0, 1.0), np.zeros((160, 1))

    def share_of_cats(model, X, y):
        return np.mean(model.predict(X) == "cat")

    with config_context(enable_metadata_routing=True):
        asking = clone(LINEAR if learner == "pipeline" else learner).set_fit_request(
            sample_weight=True
        )
        model = wrap(make_pipeline(asking) if learner == "pipeline" else asking)
        shares = cross_val_score(
            model, noise, Y, scoring=share_of_cats, cv=2, params={"sample_weight": weights}
        )
    assert shares.tolist() == [1, 1]


def test_the_tree_may_ask_for_weights_itself():
    with config_context(enable_metadata_routing=True):
        tree = RandomPairClassifier("cart")
        with pytest.raises(ValueError, match="set_fit_request"):
            make_pipeline(tree).fit(NUMBERS, Y, sample_weight=CODES)
        model = make_pipeline(tree.set_fit_request(sample_weight=True))
        assert "ant" not in model.fit(NUMBERS, Y, sample_weight=CODES).predict(NUMBERS)


@pytest.mark.parametrize(
    "model",
    [OneVsRestClassifier(LinearSVC()), RandomPairClassifier(LinearSVC(), prediction="margin")],
)
def test_margins_rank_classes_and_can_be_calibrated(model):
    assert cross_val_score(model, NUMBERS, Y, scoring="top_k_accuracy", cv=2).mean() > 0.99
    calibrated = CalibratedClassifierCV(model, cv=2).fit(NUMBERS, Y)
    assert calibrated.predict_proba(NUMBERS)[np.arange(160), CODES].mean() > 0.8


def test_names_categories_and_sparseness_arrive_unchanged():
    seen = []
    spy = make_pipeline(
        FunctionTransformer(lambda X: seen.append(X) or np.ones((X.shape[0], 1))), LINEAR
    )
    for X in (FRAME, MIXED):
        RandomPairClassifier(spy).fit(X, Y).predict(X)
        assert all(rows.dtypes.equals(X.dtypes) for rows in seen)
        seen.clear()
    RandomPairClassifier(spy).fit(sparse.coo_array(NUMBERS), Y).predict(sparse.coo_array(NUMBERS))
    assert {rows.format for rows in seen} == {"csr"}


class RowByRow(GaussianNB):
    def predict_proba(self, X):
        return np.array([GaussianNB.predict_proba(self, row[None])[0] for row in X])


@pytest.mark.parametrize(
    "learner", [make_pipeline(FunctionTransformer(lambda X: X[:, :3]), LINEAR), RowByRow()]
)
def test_a_learner_that_needs_an_array_gets_one_from_a_numeric_frame(learner):
    model = RandomPairClassifier(learner, random_state=0)
    expected = model.fit(NUMBERS, Y).predict_proba(NUMBERS)
    np.testing.assert_array_equal(model.fit(FRAME, Y).predict_proba(FRAME), expected)


def test_a_heuristic_gets_floats_and_the_learner_its_names():
    def build(nodes, rng):
        assert (type(nodes.X), nodes.X.dtype) == (np.ndarray, np.float64)
        assert nodes.first_side([0], [1], nodes.rows_of(0)).min() > 0.5
        return Dichotomy.from_nested(((0, 1), (2, 3)))

    NestedDichotomyClassifier(USES["columns by name"][0], build).fit(FRAME.astype(int), Y)


@pytest.mark.parametrize("heuristic", ["centroid", "kmeans", "mental_images"])
def test_what_needs_numbers_says_so(heuristic):
    with pytest.raises(ValueError, match=f"{heuristic} needs numbers"):
        NestedDichotomyClassifier(USES["a list of texts"][0], heuristic).fit(TEXTS, Y)
    with pytest.raises(ValueError, match="compiled learners need numbers"):
        NestedDichotomyClassifier("logistic", heuristic).fit(TEXTS, Y)
