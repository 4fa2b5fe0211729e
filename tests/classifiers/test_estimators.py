import pickle

import numpy as np
import pandas as pd
import pytest
from problems import problem
from sklearn.datasets import load_iris
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, SVR, LinearSVC
from sklearn.utils.estimator_checks import check_estimator

import dichotomies
from dichotomies import (
    BestOfKClassifier,
    CompiledCart,
    CompiledLogistic,
    Dichotomy,
    DichotomyEnsembleClassifier,
    DRASiWClassifier,
    LocalSearchClassifier,
    NestedDichotomyClassifier,
    RandomPairClassifier,
)

KINDS = [
    NestedDichotomyClassifier,
    BestOfKClassifier,
    RandomPairClassifier,
    LocalSearchClassifier,
    DichotomyEnsembleClassifier,
]
every_kind = pytest.mark.parametrize("kind", KINDS)
every_learner = pytest.mark.parametrize("learner", ["logistic", "cart", GaussianNB()], ids=str)


@every_kind
@every_learner
def test_scikit_learns_checks(kind, learner):
    results = check_estimator(kind(learner), on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 40
    passed = {result["check_name"] for result in results if result["status"] == "passed"}
    assert "check_sample_weight_equivalence_on_dense_data" in passed
    assert ("check_sample_weight_equivalence_on_sparse_data" in passed) == isinstance(learner, str)


@pytest.mark.parametrize("learner", [CompiledLogistic(), CompiledCart()], ids=str)
def test_scikit_learns_checks_on_the_binary_learners(learner):
    results = check_estimator(learner, on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 40


@every_kind
def test_frames_text_labels_pipelines_searches_and_pickles(kind):
    iris = load_iris(as_frame=True)
    X, y = iris.data, pd.Series(iris.target_names[iris.target])
    pipeline = make_pipeline(StandardScaler(), kind("cart", random_state=0))
    grid = {f"{kind.__name__.lower()}__estimator": ["cart", "logistic"]}
    search = pickle.loads(pickle.dumps(GridSearchCV(pipeline, grid, cv=3).fit(X, y)))
    assert search.best_score_ > 0.9
    assert set(search.predict(X)) == set(iris.target_names)


@every_kind
@every_learner
def test_a_prediction_does_not_depend_on_other_rows(kind, learner):
    X, y = problem("plain", 1, rows=300)
    model = kind(learner, random_state=0).fit(X, y)
    alone = np.vstack([model.predict_proba(row[None]) for row in X[::20]])
    np.testing.assert_allclose(alone, model.predict_proba(X)[::20], rtol=1e-12)


@every_kind
@pytest.mark.parametrize("learner", ["logistic", "cart"])
@pytest.mark.filterwarnings("ignore:The number of unique classes")
def test_hundreds_of_classes_with_one_row_each(kind, learner):
    X, y = np.random.default_rng(0).normal(size=(200, 60)) * 50, np.arange(200)
    small = {"budget": 2} if kind is LocalSearchClassifier else {}
    assert kind(learner, random_state=0, **small).fit(X, y).score(X, y) > 0.9


def test_a_structure_may_name_classes_without_rows():
    X, y = [[0], [1], [2]], ["a", "c", "e"]
    model = NestedDichotomyClassifier("cart", (("a", "b"), (("d", "f"), ("c", "e")))).fit(X, y)
    assert model.structure_ == Dichotomy.from_nested(("a", ("c", "e")))
    assert model.predict(X).tolist() == y


def test_probabilities_are_products_along_the_path():
    X, y = problem("plain", 0, classes=3)
    root = GaussianNB().fit(X, y == 1).predict_proba(X)
    below = GaussianNB().fit(X[y != 1], y[y != 1]).predict_proba(X)
    expected = np.column_stack([root[:, 0] * below[:, 0], root[:, 1], root[:, 0] * below[:, 1]])
    model = NestedDichotomyClassifier(GaussianNB(), (1, (0, 2)))
    np.testing.assert_allclose(model.fit(X, y).predict_proba(X), expected, atol=1e-12)
    followed = np.where(root[:, 1] > 0.5, 1, 2 * below.argmax(axis=1))
    np.testing.assert_array_equal(
        model.set_params(prediction="hard").fit(X, y).predict(X), followed
    )


@every_kind
def test_a_learner_without_probabilities_decides(kind):
    X, y = load_iris(return_X_y=True)
    assert kind(LinearSVC(), random_state=0).fit(X, y).score(X, y) > 0.7


def test_a_learner_may_handle_missing_values():
    X, y = load_iris(return_X_y=True)
    X[::7, 0] = np.nan
    assert (
        BestOfKClassifier(make_pipeline(SimpleImputer(), GaussianNB())).fit(X, y).score(X, y) > 0.9
    )


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (BestOfKClassifier("svm"), "estimator must be"),
        (BestOfKClassifier("cart", k=0), "k must be"),
        (BestOfKClassifier("cart", engine="fast"), "engine must be"),
        (BestOfKClassifier("cart", selection="test"), "selection must be"),
        (RandomPairClassifier("cart", prediction="firm"), "prediction must be"),
        (NestedDichotomyClassifier("cart", (0, (1, 2))), r"lacks the classes \[3\]"),
        (NestedDichotomyClassifier("cart", "centroids"), "Choose from"),
        (RandomPairClassifier(Ridge()), "must be a classifier"),
        (RandomPairClassifier(make_pipeline(StandardScaler(), SVR())), "must be a classifier"),
        (RandomPairClassifier(StandardScaler()), "must be a classifier"),
        (RandomPairClassifier(GaussianNB), r"write GaussianNB\(\)"),
        (RandomPairClassifier(SVC(kernel="precomputed")), "precomputed kernel"),
        (RandomPairClassifier(SVC(class_weight={0: 1, 1: 1, 2: 50})), "tree's own class_weight"),
        (RandomPairClassifier(make_pipeline(SVC(class_weight={1: 5}))), "tree's own class_weight"),
        (RandomPairClassifier(GridSearchCV(SVC(), {"class_weight": [{1: 5}]})), "tree's own"),
        (RandomPairClassifier(GaussianNB(priors=[0.9, 0.1])), "tree's own class_weight"),
        (RandomPairClassifier(GaussianNB(), prediction="margin"), "needs a decision_function"),
        (RandomPairClassifier("cart", prediction="margin"), "needs a decision_function"),
        (RandomPairClassifier(CompiledLogistic(C=0)), "C must be"),
        (RandomPairClassifier(CompiledCart(np.nan)), "min_impurity_decrease must be"),
        (DichotomyEnsembleClassifier("cart", n_trees=5, k=2), "cannot give"),
    ],
)
def test_bad_settings_are_named(model, cause):
    with pytest.raises(ValueError, match=cause):
        model.fit(*problem("plain", 0))


@pytest.mark.parametrize(
    "model", [BestOfKClassifier("logistic"), CompiledLogistic(), DRASiWClassifier(4, 8)], ids=str
)
def test_a_failed_fit_leaves_the_old_model_whole(model):
    X, y = problem("plain", 0, classes=2)
    with pytest.raises(ValueError, match="Negative"):
        model.fit(X, y, sample_weight=-y)
    assert not hasattr(model, "classes_")
    before = model.fit(X, y).predict(X)
    with pytest.raises(ValueError, match="Negative"):
        model.fit(X[:, :1], y + 7, sample_weight=-y)
    np.testing.assert_array_equal(model.predict(X), before)
    with pytest.raises(ValueError, match="expecting 5 features"):
        model.predict(X[:, :1])


@pytest.mark.parametrize("y", [np.eye(3, dtype=int), [[0], [0, 1], [2]], pd.DataFrame(np.eye(3))])
@pytest.mark.parametrize("model", [BestOfKClassifier("cart"), DRASiWClassifier()], ids=str)
def test_multilabel_targets_are_refused(model, y):
    with pytest.raises(ValueError, match="multilabel"):
        model.fit(np.eye(3), y)


@pytest.mark.filterwarnings("ignore:The number of unique classes")
def test_too_many_classes_are_refused():
    with pytest.raises(ValueError, match="10,001 classes, and the limit is 10,000"):
        BestOfKClassifier("cart").fit(np.zeros((10_001, 1)), np.arange(10_001))


def test_every_public_name_can_be_imported_and_is_documented():
    assert {"BestOfKClassifier", "load_model", "read_dataset"} < {*dichotomies.__all__}
    assert all(len(getattr(dichotomies, name).__doc__) > 50 for name in dichotomies.__all__)
    with pytest.raises(ImportError):
        from dichotomies import BestOfK  # noqa: F401
