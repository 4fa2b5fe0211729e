"""An exported model answers as the model does, or the export is refused by name."""

import sys

import numpy as np
import onnx
import onnxruntime
import pandas as pd
import pytest
from onnxruntime.capi.onnxruntime_pybind11_state import InvalidArgument
from scipy import sparse
from sklearn import feature_selection as selection
from sklearn import preprocessing as pre
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.compose import ColumnTransformer, make_column_selector, make_column_transformer
from sklearn.datasets import make_classification
from sklearn.decomposition import PCA, TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import RidgeClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline, make_union

import dichotomies as d
from dichotomies import load_model, save_model, to_onnx
from dichotomies.models import onnx_graph, onnx_model, onnx_steps

X, codes = make_classification(
    500, 6, n_informative=5, n_redundant=0, n_classes=9, n_clusters_per_class=1, random_state=0
)
y = np.array([*"abcdefghé"])[codes]
TABLE = pd.DataFrame(
    {
        "size": X[:, 0].astype(np.float32),
        "colour": np.array(["red", "grün", "", "鸢尾"])[codes % 4],
        "count": (3 * X[:, 1]).astype(int),
        "grade": pd.Categorical(codes % 3 * 10),
        "is_wet": X[:, 2] > 0,
        "day": pd.Timestamp("2020-01-01"),
    }
)
TREE = d.RandomPairClassifier("cart", random_state=0)
onnxruntime.set_default_logger_severity(4)  # the tests of bad rows would fill the screen


def ensemble(learner="logistic", **options):
    return d.DichotomyEnsembleClassifier(
        learner, n_trees=3, heuristic="uniform", random_state=0, **options
    )


def search(**options):
    return d.DichotomyEnsembleClassifierCV(n_trees=2, Cs=[30], cv=2, random_state=0, **options)


def runner(proto):
    onnx.checker.check_model(proto, full_check=True)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(proto.SerializeToString(), options)

    def run(rows):
        inputs = session.get_inputs()
        if inputs[0].name != "X":
            return session.run(None, {i.name: np.asarray(rows[i.name])[:, None] for i in inputs})
        dtype = {"tensor(float)": np.float32, "tensor(double)": float}.get(inputs[0].type, object)
        dense = rows.toarray() if sparse.issparse(rows) else rows
        return session.run(None, {"X": np.asarray(dense, dtype)})

    return run


def assert_exact(model, rows):
    run = runner(to_onnx(model, rows[:1]))
    for part in (rows, rows[:1]):
        labels, shares = run(part)
        tolerance = 1e-7 if shares.dtype == np.float32 else 1e-9
        np.testing.assert_allclose(shares, model.predict_proba(part), rtol=0, atol=tolerance)
        assert labels.tolist() == model.predict(part).tolist()
    assert [each.shape for each in run(rows[:0])] == [(0,), (0, len(model.classes_))]
    return run


CLASSIFIERS = [
    (d.RandomPairClassifier("logistic", prediction="hard", random_state=0), np.asarray),
    (d.BestOfKClassifier("logistic", 2, prediction="margin", random_state=0), np.asarray),
    (d.LocalSearchClassifier("cart", prediction="hard", budget=2, random_state=0), np.asarray),
    (d.NestedDichotomyClassifier(d.CompiledCart(1), random_state=0), np.asarray),  # bare leaves
    (ensemble(pooling="geometric"), np.asarray),
    (ensemble(pooling="geometric", playoff=2), np.asarray),
    (ensemble(playoff=4, class_weight={"c": 0}), sparse.csr_array),
    (ensemble(playoff=4, playoff_estimator="cart"), np.asarray),
    (ensemble(playoff=4, playoff_estimator="rbf"), np.asarray),
    (ensemble(playoff=20, playoff_estimator="rbf"), sparse.csr_array),
    (ensemble("cart"), np.asarray),
    (ensemble("cart", playoff=3), np.asarray),
    (ensemble("cart", pooling="geometric", playoff=4), np.asarray),
    (ensemble(d.CompiledCart(0.01), pooling="geometric", playoff=9), np.asarray),
    (search(playoffs=[3], class_weight={"a": 0}), np.asarray),
    (search(playoffs=[4], playoff_estimators=["rbf"]), np.asarray),
    (search(), sparse.csr_array),
]


@pytest.mark.parametrize(("model", "form"), CLASSIFIERS)
def test_classifiers_on_near_and_far_rows(model, form, monkeypatch):
    monkeypatch.setattr(onnx_graph, "BLOCK_VALUES", 1000)
    model, rows = clone(model).fit(form(X[:300]), y[:300]), np.r_[X, 0 * X[:1], 30 * X[:20]]
    assert_exact(model, rows.astype(np.float32))
    run = assert_exact(model, rows)
    for bad in (np.nan, np.inf, -np.inf):
        with pytest.raises(InvalidArgument, match="A row holds NaN or infinity"):
            run(np.r_[X[:2], [[0, 0, 0, 0, 0, bad]]])


@pytest.mark.parametrize("labels", [codes > 3, codes - 4, 2.0 * codes, y.astype(object)])
def test_labels(labels):
    assert_exact(ensemble(playoff=2).fit(X, labels), X)


@pytest.mark.parametrize("classes", [25, 60])
def test_chains_of_sure_nodes_neither_overflow_nor_underflow(classes):
    labels = np.arange(120) % classes
    chain = d.Dichotomy.from_splitter(range(classes), lambda group: group[:1])
    model = ensemble("cart", pooling="geometric").set_params(heuristic=[chain] * 3)
    assert_exact(model.fit(X[:120], labels), X[:200])


def test_cart_parts_values_beside_its_thresholds_as_python_does():
    model = ensemble("cart", playoff=3).fit(whole := (3 * X).round(), y)
    rows = np.vstack([(whole + 0.5) * (1 + step) for step in (0, 1e-12, 5e-8, 1e-7, -1e-7)])
    assert_exact(model, rows)


def exported_steps(step, rows, monkeypatch):
    """The export of a step, with the classifier replaced by one that shows its input."""

    class Shows(ClassifierMixin, BaseEstimator):
        def fit(self, X, y):
            self.n_features_in_, self.classes_ = X.shape[1], np.arange(X.shape[1])
            return self

    monkeypatch.setattr(onnx_model, "_check_classifier", lambda model: None)
    monkeypatch.setattr(onnx_model, "answers", lambda g, model, x: (g.constant([0]), x))
    model = make_pipeline(clone(step), Shows()).fit(rows[:300], y[:300])
    return model[0], lambda rows: runner(to_onnx(model, rows[:1]))(rows)[1]


STEPS = [
    (pre.StandardScaler(), "gaps"),
    (pre.StandardScaler(with_mean=False), "sparse"),
    (pre.StandardScaler(with_std=False), ""),
    (pre.RobustScaler(), "gaps"),
    (pre.RobustScaler(with_centering=False), "sparse"),
    (pre.MinMaxScaler((-1, 0.3), clip=True), "gaps"),
    (pre.MaxAbsScaler(), "sparse"),
    (SimpleImputer(add_indicator=True), "gaps"),
    (SimpleImputer(add_indicator=True), ""),
    (SimpleImputer(strategy="median", keep_empty_features=True), "gaps"),
    (SimpleImputer(strategy="constant", fill_value=7), "gaps"),
    (SimpleImputer(missing_values=1, strategy="most_frequent"), ""),
    (pre.PolynomialFeatures(), "sparse"),
    (pre.PolynomialFeatures((2, 4), include_bias=False), ""),
    (pre.PolynomialFeatures(3, interaction_only=True), ""),
    (pre.Binarizer(threshold=0.1), "sparse"),
    (pre.KBinsDiscretizer(4, encode="ordinal"), ""),
    (pre.KBinsDiscretizer(3, strategy="uniform", dtype=np.float32), ""),
    (pre.OneHotEncoder(handle_unknown="ignore", drop="first"), "gaps"),
    (pre.OneHotEncoder(handle_unknown="ignore", drop="if_binary", dtype=np.int8), ""),
    (pre.OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=-1), "gaps"),
    (pre.Normalizer(), "sparse"),
    (pre.Normalizer("l1"), ""),
    (pre.Normalizer("max"), ""),
    (PCA(3, whiten=True), ""),
    (TruncatedSVD(3), "sparse"),
    (selection.RFE(RidgeClassifier(), step=3), ""),
    (selection.RFECV(RidgeClassifier(), step=5, cv=2), ""),
    (selection.SelectFromModel(RidgeClassifier()), ""),
    (selection.SelectKBest(k=3), "sparse"),
    (selection.SelectPercentile(percentile=50), ""),
    (selection.VarianceThreshold(), ""),
    (make_union(pre.MaxAbsScaler(), "passthrough", "drop"), "sparse"),
    (
        make_column_transformer(
            (make_pipeline(SimpleImputer(), pre.MinMaxScaler()), [3, 0]),
            (pre.StandardScaler(), slice(1, 3)),
            (pre.Binarizer(), []),
            remainder="passthrough",
        ),
        "gaps",
    ),
]


def test_every_exported_step_is_tested():
    assert {*onnx_steps.COMPUTING, *onnx_steps.SELECTING} <= {type(step) for step, _ in STEPS}
    assert {*onnx_model.EXPORTED} == {type(model) for model, _ in CLASSIFIERS}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(("step", "form"), STEPS, ids=lambda value: f"{value!s:.40}")
def test_steps_give_the_same_bits(step, form, monkeypatch):
    rows = np.c_[X[:, :2].round(1), 1.7e9 + (300 * X[:, 2]).round(), X[:, 3] > 0, X[:, 4] ** 5]
    rows = np.c_[rows, np.full(len(X), np.nan if form == "gaps" else 0.1)]
    rows[7, :5], rows[::9, 0] = 0, np.nan if form == "gaps" else 1
    if isinstance(step, pre.PolynomialFeatures | PCA | TruncatedSVD):
        rows[:, 2] %= 1000  # no overflow, and no sums that cancel
    is_summing = type(step) in (pre.Normalizer, PCA, TruncatedSVD)
    forms = [np.asarray] + [sparse.csr_array] * (form == "sparse")
    for as_form, fit_dtype in [(each, dtype) for each in forms for dtype in (np.float32, float)]:
        fitted, run = exported_steps(step, as_form(rows.astype(fit_dtype)), monkeypatch)
        for dtype in (np.float32, float) + (np.int64,) * (form != "gaps"):
            given = as_form(rows.astype(dtype))
            if is_summing and fitted.transform(given).dtype == np.float32:
                with pytest.raises(ValueError, match=f"{type(step).__name__}.*float64 rows"):
                    run(given)
                continue
            expected = fitted.transform(given)
            expected = expected.toarray() if sparse.issparse(expected) else expected
            found, tolerance = run(given), 1e-11 * is_summing
            np.testing.assert_allclose(found, expected.astype(found.dtype), tolerance, tolerance)


BY_NAME = make_column_transformer(
    (pre.StandardScaler(), ["size"]),
    (pre.OneHotEncoder(), ["colour", "grade"]),
    (pre.OrdinalEncoder(), ["is_wet", "colour"]),
    (pre.RobustScaler(), make_column_selector("count|size")),
    ("passthrough", ["count", "is_wet"]),
)


@pytest.mark.parametrize(
    ("steps", "rows"),
    [
        ([pre.StandardScaler()], (1e6 + X).astype(np.float32)),
        ([pre.KBinsDiscretizer(strategy="uniform")], 1.7e9 + (300 * X).round()),
        ([SimpleImputer(), "passthrough", pre.PolynomialFeatures()], np.where(X > 2, np.nan, X)),
        ([pre.Normalizer(), PCA(4), pre.StandardScaler()], X),
        ([pre.MaxAbsScaler(), pre.Binarizer(threshold=1 - 1e-9)], 1 - 1e-8 - codes[:, None] / 9),
        ([BY_NAME], TABLE),
        ([clone(BY_NAME).set_params(sparse_threshold=1), pre.MaxAbsScaler()], TABLE),
        (
            [ColumnTransformer([("a", pre.StandardScaler(), ["size"])], remainder="passthrough")],
            TABLE[["count", "size", "is_wet"]],
        ),
        (
            [
                pre.MinMaxScaler().set_output(transform="pandas"),
                make_column_transformer((pre.Binarizer(threshold=0.5), ["size", "count"])),
            ],
            TABLE[["count", "grade", "size"]],
        ),
        ([pre.OneHotEncoder()], np.c_[TABLE["colour"], y[::-1]]),
    ],
)
def test_pipelines_as_they_were_fitted_and_as_they_are_loaded(steps, rows, tmp_path):
    model = clone(make_pipeline(*steps, make_pipeline(TREE))).fit(rows[:300], y[:300])
    assert_exact(model, rows)
    save_model(model, tmp_path / "model.skops")
    assert to_onnx(load_model(tmp_path / "model.skops"), rows) == to_onnx(model, rows)


def test_a_new_category_fails_as_it_does_in_python():
    run = runner(to_onnx(clone(make_pipeline(BY_NAME, TREE)).fit(TABLE, y), TABLE))
    with pytest.raises(InvalidArgument, match=r"a category that .*Encoder"):
        run(TABLE.assign(colour="blue"))


@pytest.mark.parametrize(
    ("steps", "rows", "message"),
    [
        ([ensemble(GaussianNB())], X, "GaussianNB"),
        ([ensemble(playoff=2, playoff_estimator=GaussianNB())], X, "GaussianNB"),
        ([d.DRASiWClassifier(2, 4)], X, "DRASiWClassifier"),
        ([TfidfVectorizer(), TREE], [f"w{code} and" for code in codes], "TfidfVectorizer"),
        ([make_column_transformer((TfidfVectorizer(), "colour")), TREE], TABLE, "TfidfVectorizer"),
        ([pre.FunctionTransformer(np.abs), TREE], X, "FunctionTransformer"),
        ([pre.PowerTransformer(), TREE], X, "PowerTransformer"),
        ([PCA(), pre.StandardScaler(), pre.Binarizer(), TREE], X, "Binarizer.*PCA"),
        ([pre.OneHotEncoder(min_frequency=2), TREE], X.round(), "OneHotEncoder.*rare"),
        ([pre.OneHotEncoder(), TREE], 2**60 + codes[:, None], "OneHotEncoder.*large"),
        ([pre.OneHotEncoder(), TREE], TABLE[["colour"]].replace("", None), "OneHotEncoder.*gaps"),
        ([pre.OneHotEncoder(), TREE], TABLE[["day"]], "OneHotEncoder.*no plain numbers"),
        (
            [SimpleImputer(strategy="most_frequent"), pre.OneHotEncoder(), TREE],
            TABLE[["colour"]],
            "SimpleImputer.*no plain numbers",
        ),
        (
            [make_union(PCA()).set_params(transformer_weights={"pca": 2}), TREE],
            X,
            "FeatureUnion.*weights",
        ),
        ([pre.PolynomialFeatures(3), TREE], sparse.csr_array(X[:, :2]), "Polynomial.*sparse"),
        ([pre.StandardScaler(), TREE], X.astype(np.float16), "float16"),
    ],
)
def test_what_cannot_be_exported_is_named(steps, rows, message):
    model = clone(make_pipeline(*steps)).fit(rows, y)
    with pytest.raises(ValueError, match=message):
        to_onnx(model, rows[:1])


def test_a_sample_of_other_columns_is_refused():
    model = clone(TREE).fit(frame := TABLE[["size", "count"]], y)
    for rows in (X, X[0, :2], X[:0, :2]):
        with pytest.raises(ValueError, match="matrix of 2 columns"):
            to_onnx(model, rows)
    with pytest.raises(ValueError, match=r"in this order: \['size', 'count'\]"):
        to_onnx(model, frame[["count", "size"]])
    assert to_onnx(model, [[1, 2]]) == to_onnx(model, frame)


def test_too_large_a_model_and_a_missing_package_are_named(monkeypatch):
    monkeypatch.setattr(onnx_graph, "MOST_VALUES", 50)
    with pytest.raises(ValueError, match="too large"):
        to_onnx(model := ensemble().fit(X, y), X)
    monkeypatch.setitem(sys.modules, "onnx", None)
    with pytest.raises(ImportError, match=r"dichotomies\[onnx\]"):
        to_onnx(model, X)
