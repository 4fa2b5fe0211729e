"""scikit-learn's fitted models as plain arrays, which predict alike under any of its versions."""

import inspect
from collections.abc import Callable, Iterator
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse, special
from sklearn.base import BaseEstimator
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.utils import check_array

from dichotomies.kernels.jit import kernel

State = dict[str, Any]  # an estimator's attributes, or the arrays that are made of them


def _joined(trees: list[State]) -> State:
    """One array of each kind for the nodes of all trees. A leaf's left child is negative."""
    roots = np.cumsum([0, *(len(tree["left"]) for tree in trees[:-1])])
    arrays = {key: np.concatenate([tree[key] for tree in trees]) for key in trees[0]}
    for side in ("left", "right", "feature"):
        arrays[side] = arrays[side].astype(np.int32)
    return arrays | {"roots": roots}


def _forest(state: State) -> State:
    trees = []
    for member in state.get("estimators_", [state]):
        nodes, values = member["tree_"]["nodes"], member["tree_"]["values"][:, 0]
        trees.append(
            {"left": nodes["left_child"], "right": nodes["right_child"]}
            | {"feature": nodes["feature"], "threshold": nodes["threshold"]}
            | {"gaps_left": nodes["missing_go_to_left"]}
            | {"values": values * (nodes["left_child"] < 0)[:, None]}  # zeros take no room
        )
    return _joined(trees)


def _boosting(state: State) -> State:
    trees = [
        {"left": np.where(nodes["is_leaf"], -1, nodes["left"].astype(int)), "right": nodes["right"]}
        | {"feature": nodes["feature_idx"], "threshold": nodes["num_threshold"]}
        | {"gaps_left": nodes["missing_go_to_left"], "values": nodes["value"][:, None]}
        for stage in state["_predictors"]
        for nodes in (tree["nodes"] for tree in stage)
    ]
    return _joined(trees) | {"start": state["_baseline_prediction"].ravel()}


@kernel
def _add_leaves(X, roots, left, right, feature, threshold, gaps_left, values, sums):  # type: ignore[no-untyped-def]
    width = values.shape[1]
    for tree, root in enumerate(roots):
        first = tree * width % sums.shape[1]  # boosting's trees serve the classes in turn
        for row in range(len(X)):
            node = root
            while left[node] >= 0:
                value = X[row, feature[node]]
                is_left = gaps_left[node] != 0 if np.isnan(value) else value <= threshold[node]
                node = root + (left[node] if is_left else right[node])
            for column in range(width):
                sums[row, first + column] += values[node, column]


def _leaf_sums(model: Any, X: Any, start: np.ndarray) -> np.ndarray:
    sums, feature = np.tile(start, (X.shape[0], 1)), model.feature
    if sparse.issparse(X):
        used, feature = np.unique(np.maximum(feature, 0), return_inverse=True)
        X, feature = X[:, used], feature.astype(np.int32)
    for rows in _batches(X.shape[0], X.shape[1]):
        batch = np.array(
            X[rows].toarray() if sparse.issparse(X) else X[rows], np.float64, order="C"
        )
        links = model.roots, model.left, model.right, feature
        _add_leaves(batch, *links, model.threshold, model.gaps_left, model.values, sums[rows])
    return sums


def _batches(rows: int, width: int) -> Iterator[slice]:
    step = 1 + 2_000_000 // width
    return (slice(start, start + step) for start in range(0, rows, step))


def _forest_shares(model: Any, X: Any) -> np.ndarray:
    sums = _leaf_sums(model, X.astype(np.float32), np.zeros(model.values.shape[1]))
    return sums / len(model.roots)


def _support_vector_scores(model: Any, X: Any) -> np.ndarray:
    """The votes of all pairs of classes, with their summed margins to break a tie."""
    ends, classes = np.cumsum(model._n_support), len(model.classes_)
    first, second = np.triu_indices(classes, 1)
    scores = np.zeros((len(X), classes if classes > 2 else 1))
    for rows in _batches(len(X), len(model.support_vectors_) + classes**2):
        near = np.split(rbf_kernel(X[rows], model.support_vectors_, model._gamma), ends[:-1], 1)
        weights = np.split(model.dual_coef_, ends[:-1], 1)
        pulls = np.stack([part @ weight.T for part, weight in zip(near, weights, strict=True)])
        margins = (pulls[first, :, second - 1] + pulls[second, :, first]).T + model.intercept_
        if classes == 2:
            scores[rows] = margins
        else:
            sides = [sparse.eye_array(classes, format="csr")[side] for side in (first, second)]
            summed = margins @ sides[0] - margins @ sides[1]
            votes = (margins >= 0) @ sides[0] + (margins < 0) @ sides[1]
            scores[rows] = votes + summed / (3 * (np.abs(summed) + 1))
    return scores


def _standardised(model: Any, X: Any) -> Any:
    X = X - model.mean_ if model.settings["with_mean"] else X
    return _scaled(model, X) if model.settings["with_std"] else X


def _scaled(model: Any, X: Any) -> Any:
    return X @ sparse.diags_array(1 / model.scale_) if sparse.issparse(X) else X / model.scale_


class Kind(NamedTuple):
    module: str
    attributes: str  # those that are read
    methods: dict[str, Callable[[Any, Any], Any]]
    to_arrays: Callable[[State], State] = lambda state: {}
    requires: dict[str, tuple[Any, ...]] = {}


def _with_probabilities(logits: Callable[[Any, Any], np.ndarray]) -> dict[str, Any]:
    def predict_proba(model: Any, X: Any) -> np.ndarray:
        if (scores := logits(model, X)).shape[1] > 1:
            return special.softmax(scores, axis=1)
        return np.hstack([1 - special.expit(scores), special.expit(scores)])

    return {"decision_function": logits, "predict_proba": predict_proba}


_FOREST = Kind(
    "ensemble", "estimators_ tree_ nodes values", {"predict_proba": _forest_shares}, _forest
)
KINDS = {
    "DecisionTreeClassifier": _FOREST._replace(module="tree"),
    "DummyClassifier": Kind(
        "dummy",
        "class_prior_",
        {"predict_proba": lambda model, X: np.tile(model.class_prior_, (X.shape[0], 1))},
        requires={"strategy": ("prior",)},
    ),
    "ExtraTreesClassifier": _FOREST,
    "HistGradientBoostingClassifier": Kind(
        "ensemble",
        "_predictors _baseline_prediction nodes",
        _with_probabilities(lambda model, X: _leaf_sums(model, X, model.start)),
        _boosting,
        {"is_categorical_": (None,)},
    ),
    "LogisticRegression": Kind(
        "linear_model",
        "coef_ intercept_",
        _with_probabilities(lambda model, X: X @ model.coef_.T + model.intercept_),
        requires={"multi_class": (None, "deprecated", "auto")},
    ),
    "MaxAbsScaler": Kind(
        "preprocessing", "scale_", {"transform": _scaled}, requires={"clip": (None, False)}
    ),
    "Pipeline": Kind("pipeline", "", {}),
    "RandomForestClassifier": _FOREST,
    "SVC": Kind(
        "svm",
        "support_vectors_ dual_coef_ intercept_ _n_support _gamma",
        {"decision_function": _support_vector_scores},
        requires={"kernel": ("rbf",), "break_ties": (True,), "_sparse": (False,)}
        | {"probability": (None, False, "deprecated")},
    ),
    "StandardScaler": Kind("preprocessing", "mean_ scale_", {"transform": _standardised}),
}


def original_class(kind: str) -> Any:
    return getattr(import_module(f"sklearn.{KINDS[kind].module}"), kind)


def parameters_of(kind: str) -> set[str]:
    return {*inspect.signature(original_class(kind)).parameters}


def _is_local_default(key: str, value: Any) -> bool:
    """Whether some versions spell a default so, and others would refuse or misread it."""
    spellings: list[Any] = [("penalty", "l2"), ("l1_ratio", None), ("solver", "auto")]
    spellings += [("transform_input", ("X_val",))]
    return isinstance(value, str | tuple | None) and (
        value == "deprecated" or (key, value) in spellings
    )


class Portable(BaseEstimator):
    """Stands in for a fitted scikit-learn model. Its clone is that model's class, unfitted."""

    kind: str
    settings: State
    classes_: np.ndarray
    n_features_in_: int

    def __setstate__(self, state: State) -> None:
        is_fitted = "n_features_in_" in state
        if "settings" not in state:  # the attributes of scikit-learn's own object
            kind = state["kind"]
            settings = {key: state.pop(key) for key in parameters_of(kind) & state.keys()}
            if is_fitted and (arrays := KINDS[kind].to_arrays(state)):
                read = KINDS[kind].attributes.split()
                state = {key: value for key, value in state.items() if key not in read} | arrays
            state["settings"] = settings
        self.__dict__ = state
        if not is_fitted:  # such as a pipeline, which is only settings: build this version's
            original = self.__sklearn_clone__()
            self.__dict__, self.__class__ = vars(original), type(original)

    def __sklearn_clone__(self) -> Any:
        known = parameters_of(self.kind) & self.settings.keys()
        return original_class(self.kind)(
            **{
                key: self.settings[key]
                for key in known
                if not _is_local_default(key, self.settings[key])
            }
        )

    def __sklearn_tags__(self) -> Any:
        return self.__sklearn_clone__().__sklearn_tags__()

    def __repr__(self, N_CHAR_MAX: int = 700) -> str:
        return f"Portable({self.__sklearn_clone__()!r})"

    def fit(self, X: Any, y: Any = None) -> Any:
        """A new model of the original class."""
        return self.__sklearn_clone__().fit(X, y)

    def __getattr__(self, name: str) -> Any:
        methods = KINDS[vars(self)["kind"]].methods if "kind" in vars(self) else {}
        if name == "predict" and methods and "transform" not in methods:
            return self._predict
        if name not in methods:
            raise AttributeError(f"A saved scikit-learn model has no {name!r}. Fit a clone of it.")

        def method(X: Any) -> Any:
            finite = "allow-nan" if self.__sklearn_tags__().input_tags.allow_nan else True
            X = check_array(X, accept_sparse="csr", ensure_all_finite=finite)
            if X.shape[1] != self.n_features_in_:  # the kernel checks no index
                raise ValueError(f"X has {X.shape[1]} columns, not {self.n_features_in_}.")
            answer = methods[name](self, X)
            return (
                answer.ravel() if name == "decision_function" and answer.shape[1] == 1 else answer
            )

        return method

    def _predict(self, X: Any) -> np.ndarray:
        scores = getattr(self, next(iter(KINDS[self.kind].methods)))(X)
        return self.classes_[scores.argmax(axis=1) if scores.ndim > 1 else (scores > 0).astype(int)]
