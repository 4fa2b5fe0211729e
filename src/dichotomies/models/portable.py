"""scikit-learn's fitted models as plain arrays, which predict alike under any of its versions."""

import inspect
from collections.abc import Callable, Iterator
from importlib import import_module
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse, special
from sklearn.base import BaseEstimator
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.utils import Tags, check_array
from sklearn.utils.extmath import safe_sparse_dot

from dichotomies.kernels.leaf_sums import add_leaves

State = dict[str, Any]  # an estimator's attributes, or the arrays that are made of them
Rows: TypeAlias = np.ndarray | sparse.csr_array
Method = Callable[["Portable", Rows], np.ndarray]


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


def _leaf_sums(model: "Portable", X: Rows, start: np.ndarray) -> np.ndarray:
    sums, feature = np.tile(start, (X.shape[0], 1)), model.feature
    if sparse.issparse(X):
        used, feature = np.unique(np.maximum(feature, 0), return_inverse=True)
        X, feature = X[:, used], feature.astype(np.int32)
    for rows in _batches(X.shape[0], X.shape[1]):
        batch = X[rows] if isinstance(X, np.ndarray) else X[rows].toarray()
        batch = np.array(batch, np.float64, order="C")
        links = model.roots, model.left, model.right, feature
        add_leaves(batch, *links, model.threshold, model.gaps_left, model.values, sums[rows])
    return sums


def _batches(rows: int, width: int) -> Iterator[slice]:
    step = 1 + 2_000_000 // width
    return (slice(start, start + step) for start in range(0, rows, step))


def _forest_shares(model: "Portable", X: Rows) -> np.ndarray:
    sums = _leaf_sums(model, X.astype(np.float32), np.zeros(model.values.shape[1]))
    return sums / len(model.roots)


def _support_vector_scores(model: "Portable", X: Rows) -> np.ndarray:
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


def _logits(model: "Portable", X: Rows) -> np.ndarray:
    return safe_sparse_dot(X, model.coef_.T, dense_output=True) + model.intercept_


class Kind(NamedTuple):
    module: str
    attributes: str  # those that are read
    methods: dict[str, Method] = {}  # without any, the running version's own class is built
    to_arrays: Callable[[State], State] = lambda state: {}
    requires: dict[str, tuple[Any, ...]] = {}


def _with_probabilities(logits: Method) -> dict[str, Method]:
    def predict_proba(model: "Portable", X: Rows) -> np.ndarray:
        if (scores := logits(model, X)).shape[1] == 1:
            return np.hstack([1 - special.expit(scores), special.expit(scores)])
        is_one_vs_rest = model.settings.get("solver") == "liblinear"
        return special.softmax(special.log_expit(scores) if is_one_vs_rest else scores, axis=1)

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
    ),
    "LogisticRegression": Kind(
        "linear_model",
        "coef_ intercept_",
        _with_probabilities(_logits),
        requires={"multi_class": (None, "deprecated", "auto")},
    ),
    "MaxAbsScaler": Kind("preprocessing", "max_abs_ n_samples_seen_ scale_"),
    "Pipeline": Kind("pipeline", ""),
    "RandomForestClassifier": _FOREST,
    "SVC": Kind(
        "svm",
        "support_vectors_ dual_coef_ intercept_ _n_support _gamma",
        {"decision_function": _support_vector_scores},
        requires={"kernel": ("rbf",), "break_ties": (True,), "_sparse": (False,)}
        | {"probability": (None, False, "deprecated"), "decision_function_shape": ("ovr",)},
    ),
    "StandardScaler": Kind("preprocessing", "mean_ n_samples_seen_ scale_ var_"),
}


def original_class(kind: str) -> type[BaseEstimator]:
    return getattr(import_module(f"sklearn.{KINDS[kind].module}"), kind)


def parameters_of(kind: str) -> set[str]:
    return {*inspect.signature(original_class(kind)).parameters}


def _is_local_default(key: str, value: object) -> bool:
    """Whether some versions spell a default so, and others would refuse or misread it."""
    spellings: list[Any] = [("penalty", "l2"), ("l1_ratio", None), ("solver", "auto")]
    spellings += [("transform_input", ("X_val",))]
    is_plain = isinstance(value, str | tuple | None)
    return is_plain and (value == "deprecated" or (key, value) in spellings)


class Portable(BaseEstimator):
    """Stands in for a fitted scikit-learn model. Its clone is that model's class, unfitted."""

    kind: str
    settings: State
    classes_: np.ndarray
    n_features_in_: int

    def __setstate__(self, state: State) -> None:
        is_fitted = "classes_" in state
        if "settings" not in state:  # the attributes of scikit-learn's own object
            kind = state["kind"]
            settings = {key: state.pop(key) for key in parameters_of(kind) & state.keys()}
            if is_fitted and (arrays := KINDS[kind].to_arrays(state)):
                read = KINDS[kind].attributes.split()
                state = {key: value for key, value in state.items() if key not in read} | arrays
            state["settings"] = settings
        self.__dict__ = state
        if not is_fitted:  # a pipeline, a scaler or mere settings: public attributes are all of it
            self._become(self.__sklearn_clone__())
            self.__dict__.update({key: value for key, value in state.items() if key.endswith("_")})

    def _become(self, original: BaseEstimator) -> None:
        # A pipeline leaves notes on a step while it fits it, and looks for them afterwards.
        notes = {key: value for key, value in vars(self).items() if key.startswith("_")}
        self.__dict__, self.__class__ = notes | vars(original), type(original)

    def __sklearn_clone__(self) -> BaseEstimator:
        known = parameters_of(self.kind) & self.settings.keys()
        given = {key: self.settings[key] for key in known}
        own = {key: value for key, value in given.items() if not _is_local_default(key, value)}
        return original_class(self.kind)(**own)

    def __sklearn_tags__(self) -> Tags:
        return self.__sklearn_clone__().__sklearn_tags__()

    def __repr__(self, N_CHAR_MAX: int = 700) -> str:
        return f"Portable({self.__sklearn_clone__()!r})"

    def fit(self, X: ArrayLike, y: ArrayLike, **arguments: object) -> BaseEstimator:
        """Turns into the original class, since a pipeline keeps the object that it has fitted."""
        self._become(self.__sklearn_clone__().fit(X, y, **arguments))
        return self

    def __getattr__(self, name: str) -> Any:
        methods = KINDS[vars(self)["kind"]].methods if "kind" in vars(self) else {}
        if name == "predict" and methods:
            return self._predict
        if name == "predict_log_proba" and "predict_proba" in methods:
            return lambda X: np.log(self.predict_proba(X))
        if name not in methods:
            raise AttributeError(f"A saved scikit-learn model has no {name!r}. Fit a clone of it.")

        def method(X: ArrayLike) -> np.ndarray:
            answer = methods[name](self, self._checked(X))
            is_single = name == "decision_function" and answer.shape[1] == 1
            return answer.ravel() if is_single else answer

        return method

    def _checked(self, X: ArrayLike) -> Rows:
        if (tags := self.__sklearn_tags__()).no_validation:
            return X if sparse.issparse(X) else np.asarray(X, object)
        finite = "allow-nan" if tags.input_tags.allow_nan else True
        is_boosted = "start" in vars(self)  # those trees take infinities too
        rows = check_array(X, accept_sparse="csr", ensure_all_finite=not is_boosted and finite)
        if rows.shape[1] != self.n_features_in_:  # the kernel checks no index
            raise ValueError(f"X has {rows.shape[1]} columns, not {self.n_features_in_}.")
        return rows

    def _predict(self, X: ArrayLike) -> np.ndarray:
        scores = getattr(self, next(iter(KINDS[self.kind].methods)))(X)
        return self.classes_[scores.argmax(axis=1) if scores.ndim > 1 else (scores > 0).astype(int)]
