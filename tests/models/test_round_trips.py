"""What `save_model` stores answers exactly as before, and `load_model` opens it without `trust`."""

import pickle

import numpy as np
import pandas as pd
import pytest
import skops.io
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse, stats
from sklearn import compose, ensemble, feature_selection, impute, model_selection, preprocessing
from sklearn.base import BaseEstimator, clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.decomposition import PCA
from sklearn.dummy import DummyClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline, make_union
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeClassifier

import dichotomies as d
from dichotomies import load_model, save_model
from dichotomies.learners.base import CompiledModel
from dichotomies.models.packing import Packed, packed

rng, codes = np.random.default_rng(0), np.arange(120) % 4
X, y = rng.normal(size=(4, 4))[codes] + rng.normal(size=(120, 4)), np.array([*"abcd"])[codes]
ROWS = {
    "dense": X,
    "sparse": sparse.csr_array(X * (X > 0)),
    "single": (1e6 + X).astype(np.float32),  # so coarse that every rounding shows
    "gaps": np.where(X > 1.5, np.nan, X),
    "frame": pd.DataFrame(X, columns=[*"tuvw"]),
    "mixed": pd.DataFrame({"t": X[:, 0], "u": pd.Categorical(codes * 5 % 3), "v": y[::-1]}),
    "text": np.array([f"w{row} the k{row % 4} é{row % 7}" for row in range(120)], object),
}
TREE, FOREST = d.RandomPairClassifier("cart"), ensemble.RandomForestClassifier(2)

# For each parameter, values other than its default. A new parameter must be listed here.
OPTIONS = {
    "C": [10],
    "Cs": [np.logspace(0, 1, 2)],
    "bits": [(3, 5)],
    "bleaching": ["dab", "classic", "vote"],
    "budget": [2],
    "class_weight": ["balanced", {"a": 0, "b": 2.5}],
    "cv": [2, model_selection.StratifiedKFold(2), [(range(60), range(60, 120))]],
    "encoding": ["informative", "discriminant"],
    "engine": ["sklearn"],
    "estimator": ["cart", d.CompiledLogistic(5), GaussianNB()],
    "heuristic": ["centroid", [d.sample_dichotomy("abcd", 0)]],
    "k": [3],
    "levels": [5],
    "min_impurity_decrease": [0.05],
    "n_jobs": [1],
    "n_trees": [1],
    "playoff": [None],
    "playoff_estimator": ["rbf", SVC(C=3), "cart", GaussianNB()],
    "playoff_estimators": [["rbf"], [None]],
    "playoffs": [[None]],
    "pooling": ["geometric"],
    "poolings": [["mean"]],
    "prediction": ["hard", "margin"],
    "rams": [3],
    "random_state": [np.random.default_rng(0), np.random.RandomState(0)],
    "scoring": ["neg_log_loss"],
    "selection": ["validation"],
    "structure": ["kmeans", (("a", "b"), ("c", "d")), d.sample_dichotomy("abcde", 0)],
    "taxonomy": [{"a": ("x", "y"), "b": ["x"], "c": "z", "d": ()}],
    "tol": [0.1],
}
CLASSIFIERS = [
    d.BestOfKClassifier("logistic", k=2),
    d.CompiledCart(),
    d.CompiledLogistic(),
    d.DichotomyEnsembleClassifier("logistic", n_trees=2, playoff=3),
    d.DichotomyEnsembleClassifierCV(n_trees=2, Cs=[3], playoffs=[3], cv=2),
    d.DRASiWClassifier(4, 8),
    d.HierarchicalDRASiWClassifier(4, 8),
    d.LocalSearchClassifier("logistic", budget=3),
    d.NestedDichotomyClassifier("logistic"),
    d.RandomPairClassifier("logistic"),
]


def stored(model, folder, trust=()):
    """Twice, since what was loaded can be saved again."""
    for _ in range(2):
        save_model(model, folder / "model.skops")
        model = load_model(folder / "model.skops", trust)
    return model


def assert_answers_alike(loaded, model, rows, tolerance=0.0):
    assert loaded.predict(rows).tolist() == model.predict(rows).tolist()
    for name in ("predict_proba", "decision_function"):
        assert hasattr(loaded, name) == hasattr(model, name)
        if hasattr(model, name):
            found, expected = getattr(loaded, name)(rows), getattr(model, name)(rows)
            np.testing.assert_allclose(found, expected, rtol=0, atol=tolerance)


def test_every_public_classifier_is_listed():
    public = [getattr(d, name) for name in d.__all__]
    classes = {
        kind for kind in public if isinstance(kind, type) and issubclass(kind, BaseEstimator)
    }
    assert {*map(type, CLASSIFIERS)} == classes


@pytest.mark.parametrize("plain", CLASSIFIERS, ids=lambda model: type(model).__name__)
def test_each_classifier_with_each_option(plain, tmp_path):
    tags = plain.__sklearn_tags__()
    labels = y if tags.classifier_tags.multi_class else y < "c"
    cases = [({}, "frame")] + [({}, "sparse")] * tags.input_tags.sparse
    cases += [({key: v}, "dense") for key in plain.get_params(deep=False) for v in OPTIONS[key]]
    for options, form in cases:
        if options == {"prediction": "hard"} and hasattr(plain, "playoff"):
            options |= {"playoff": None}  # which needs probabilities
        model = clone(plain).set_params(**options).fit(ROWS[form], labels)
        before = pickle.dumps(model)
        save_model(model, tmp_path / "model.skops")
        assert pickle.dumps(model) == before
        loaded = load_model(tmp_path / "model.skops")
        assert_answers_alike(loaded, model, ROWS[form], 1e-12 if "engine" in options else 0)
        assert vars(loaded).keys() == vars(model).keys()
        assert "random_state" in options or repr(loaded) == repr(model)
        for name in ("structure_", "structures_", "candidate_splits_"):
            assert getattr(loaded, name, None) == getattr(model, name, None)


def before_a_tree(*steps):
    return make_pipeline(*steps, TREE)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    ("model", "form"),
    [
        (before_a_tree(preprocessing.StandardScaler()), "single"),
        (before_a_tree(preprocessing.MaxAbsScaler()), "single"),
        (before_a_tree(preprocessing.StandardScaler(with_mean=False)), "sparse"),
        (
            before_a_tree(preprocessing.StandardScaler(), PCA(2)).set_output(transform="pandas"),
            "dense",
        ),
        (before_a_tree(preprocessing.SplineTransformer(), "passthrough"), "dense"),
        (before_a_tree(preprocessing.FunctionTransformer(np.exp)), "dense"),
        (before_a_tree(impute.SimpleImputer(add_indicator=True)), "gaps"),
        (before_a_tree(feature_selection.SelectKBest(k=2)), "dense"),
        (before_a_tree(feature_selection.SelectFromModel(FOREST)), "dense"),
        (before_a_tree(make_union(preprocessing.StandardScaler(), PCA(1))), "dense"),
        (before_a_tree(TfidfVectorizer(stop_words=["the"], ngram_range=(1, 2), min_df=2)), "text"),
        (
            before_a_tree(
                compose.make_column_transformer(
                    (preprocessing.StandardScaler(), compose.make_column_selector("t")),
                    (preprocessing.OneHotEncoder(), ["u", "v"]),
                )
            ),
            "mixed",
        ),
        (model_selection.GridSearchCV(TREE, {"random_state": range(2)}, cv=2), "dense"),
        (
            model_selection.GridSearchCV(
                d.RandomPairClassifier(LogisticRegression()),
                {"estimator__C": np.array([1.0])},
                cv=model_selection.KFold(2),
                scoring={"f1": "f1_macro", "loss": "neg_log_loss"},
                refit="f1",
            ),
            "dense",
        ),
        (CalibratedClassifierCV(TREE, cv=2), "dense"),
        (CalibratedClassifierCV(LogisticRegression(), method="isotonic", cv=2), "dense"),
        (OneVsRestClassifier(d.CompiledLogistic()), "dense"),
        (ensemble.VotingClassifier([("a", TREE), ("b", FOREST)], voting="soft"), "dense"),
        (d.RandomPairClassifier(FOREST), "frame"),
        (d.RandomPairClassifier(FOREST), "single"),
        (d.RandomPairClassifier(ensemble.AdaBoostClassifier(n_estimators=2)), "dense"),
        (d.RandomPairClassifier(ensemble.BaggingClassifier(n_estimators=2)), "dense"),
        (d.RandomPairClassifier(KNeighborsClassifier()), "dense"),
        (d.RandomPairClassifier(LinearSVC(), prediction="margin"), "sparse"),
        (d.RandomPairClassifier(DummyClassifier()), "text"),
        (d.RandomPairClassifier(make_pipeline(TfidfVectorizer(), LogisticRegression())), "text"),
        (SVC(break_ties=True), "single"),
        (d.DichotomyEnsembleClassifier("cart", playoff=3, playoff_estimator="rbf"), "sparse"),
    ],
    ids=lambda value: "".join(str(value).split())[:70],
)
def test_models_with_parts_of_scikit_learn(model, form, tmp_path):
    model = clone(model).fit(ROWS[form][:60], y[:60])
    assert_answers_alike(stored(model, tmp_path), model, ROWS[form], 1e-9)


@pytest.mark.parametrize(
    ("model", "option", "value"),
    [
        (
            CalibratedClassifierCV(d.RandomPairClassifier("logistic"), ensemble=False),
            "method",
            "temperature",
        ),
        (LogisticRegression(), "solver", "liblinear"),
        (DecisionTreeClassifier(), "categorical_features", [0]),
        (FOREST, "categorical_features", [0]),
        (ensemble.HistGradientBoostingClassifier(max_iter=2), "categorical_features", [0]),
    ],
)
@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_options_of_only_some_versions(model, option, value, tmp_path):
    rows, labels = np.c_[codes * 3 % 5, X], y < "c" if option == "categorical_features" else y
    try:
        model = clone(model).set_params(**{option: value}).fit(rows, labels)
    except ValueError:
        pytest.skip(f"this scikit-learn has no {option}={value!r} here")
    loaded = stored(model, tmp_path, "functools.partial")  # which encodes categories
    assert_answers_alike(loaded, model, rows, 1e-12)


def test_a_loaded_pipeline_can_be_fitted_again_in_place(tmp_path):
    model = make_pipeline(preprocessing.StandardScaler(), LogisticRegression()).fit(X, y)
    loaded = stored(model, tmp_path)
    np.testing.assert_allclose(loaded[0].inverse_transform(loaded[0].transform(X)), X)
    assert_answers_alike(loaded.fit(-X, y), model.fit(-X, y), X)


def test_weights_of_the_classes_false_and_true_stay_apart(tmp_path):
    model = d.RandomPairClassifier("cart", class_weight={False: 1, True: 9}).fit(X, y < "c")
    assert stored(model, tmp_path).class_weight == {False: 1, True: 9}


def test_a_search_over_distributions_says_what_can_be_saved(tmp_path):
    search = model_selection.RandomizedSearchCV(
        TREE, {"random_state": stats.randint(0, 9)}, n_iter=1
    )
    with pytest.raises(ValueError, match="best_estimator_"):
        save_model(search.fit(X, y), tmp_path / "model.skops")
    assert_answers_alike(stored(search.best_estimator_, tmp_path), search, X)


def unpacked(value):
    content = skops.io.dumps(packed(value))
    return skops.io.loads(content, skops.io.get_untrusted_types(data=content))


SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=2)


@settings(max_examples=20)
@given(
    st.recursive(
        SCALARS | st.lists(st.integers(0, 9).map(np.int32), min_size=7, max_size=9),
        lambda inner: (
            st.lists(inner) | st.lists(inner).map(tuple) | st.dictionaries(SCALARS, inner)
        ),
        max_leaves=12,
    )
)
def test_packing_keeps_values_and_their_types(value):
    assert repr(unpacked(value)) == repr(value)


def test_unpacking_calls_only_our_records():
    with pytest.raises(TypeError, match="never packed"):
        Packed("records", np.exp, [1])


def test_packing_keeps_shared_nodes_shared_and_stores_few_objects():
    nodes = [CompiledModel(0, np.arange(size, dtype=float)) for size in range(100)]
    first, second = unpacked([nodes, nodes[::-1]])
    assert all(a is b for a, b in zip(first, second[::-1], strict=True))
    assert [node.parameters.tolist() for node in first] == [[*range(size)] for size in range(100)]
    assert skops.io.dumps(packed([nodes, nodes])).count(b"__loader__") < 30
