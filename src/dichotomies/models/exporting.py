"""Trees and ensembles with compiled nodes as ONNX. Importing this registers them with skl2onnx."""

from contextlib import suppress
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils.validation import check_is_fitted

from dichotomies import estimators
from dichotomies.core import packing
from dichotomies.core.calibration import LEAST_PROBABILITY
from dichotomies.core.pooling import LEAST, Playoff
from dichotomies.ensemble import DichotomyEnsembleClassifier
from dichotomies.kernels.node_predict import LINEAR
from dichotomies.learners.base import SparseModel
from dichotomies.search import DichotomyEnsembleClassifierCV
from dichotomies.validation.inputs import last_step

OPSETS = {"": 17, "ai.onnx.ml": 3}
MOST_VALUES = 100_000_000  # in one constant; a model's file may have 2 GB
EXPORTED = (
    estimators.BestOfKClassifier,
    estimators.LocalSearchClassifier,
    estimators.NestedDichotomyClassifier,
    estimators.RandomPairClassifier,
    DichotomyEnsembleClassifier,
    DichotomyEnsembleClassifierCV,
)


def to_onnx(model: Any, X: Any) -> Any:
    """Export a fitted classifier, so that onnxruntime alone can predict with it.

    Parameters
    ----------
    model : classifier
        A tree or an ensemble with "logistic" or "cart" nodes, alone or at the end of a pipeline
        whose other steps skl2onnx converts.
    X : array, DataFrame or sparse matrix
        A row or more. They show the number of columns, and whether the input has single or double
        precision. The exported model takes a dense matrix.

    Returns
    -------
    onnx.ModelProto
        It has one input. Its outputs are the labels, and the probabilities as a matrix.

    Raises
    ------
    ValueError
        If the model or its learner cannot be exported. The message names it.
    """
    try:
        import skl2onnx
    except ImportError:
        raise ImportError("to_onnx needs: pip install 'dichotomies[onnx]'") from None
    _ensemble_of(last := last_step(model))
    row = X[:1].toarray() if sparse.issparse(X) else np.asarray(X[:1])
    if row.dtype.kind in "biuf":
        row = row.astype(np.float32 if row.dtype == np.float32 else np.float64)
        if row.shape[1:] != (width := getattr(model, "n_features_in_", row.shape[-1]),):
            raise ValueError(f"X must be a matrix of {width} columns, such as X[:1].")
    return skl2onnx.to_onnx(model, row, options={id(last): {"zipmap": False}}, target_opset=OPSETS)


def _ensemble_of(model: Any) -> Any:
    if type(model) not in EXPORTED:
        raise ValueError(
            f"{type(model).__name__} cannot be exported: only trees and ensembles of classes can."
        )
    check_is_fitted(model)
    inner = getattr(model, "best_estimator_", model)
    if not packing.is_compiled(inner._trained[0].models):
        cause = (
            "it has one class"
            if len(inner._present) < 2
            else f"its nodes are {inner.estimators_!r:.60}"
        )
        raise ValueError(
            f"{type(model).__name__} cannot be exported: {cause}. "
            'Only compiled "logistic" and "cart" nodes can.'
        )
    return inner


class _Graph:
    """`graph.Add(a, b)` adds that operator, and names its output. Arrays become constants."""

    def __init__(self, scope: Any, container: Any) -> None:
        self.scope, self.container = scope, container

    def constant(self, value: Any) -> str:
        from onnx import numpy_helper

        if (value := np.asarray(value)).size > MOST_VALUES:
            raise ValueError(
                f"The model is too large to export: one table has {value.size:,} values."
            )
        tensor = numpy_helper.from_array(
            value, name := self.scope.get_unique_variable_name("constant")
        )
        self.container.add_initializer(
            name, tensor.data_type, value.shape, [*tensor.string_data] or tensor
        )
        return name

    def __getattr__(self, operator: str) -> Any:
        def add(*given: Any, outputs: Any = 1, **attributes: Any) -> Any:
            inputs = [each if isinstance(each, str) else self.constant(each) for each in given]
            names = (
                outputs
                if isinstance(outputs, list)
                else [self.scope.get_unique_variable_name(operator) for _ in range(outputs)]
            )
            self.container.add_node(
                operator,
                inputs,
                names,
                name=self.scope.get_unique_operator_name(operator),
                **attributes,
            )
            return names[0] if len(names) == 1 else names

        return add


_FLOAT, _INTEGER, _DOUBLE = 1, 7, 11  # ONNX's numbers for its types


def _linear_weights(models: list[Any], width: int) -> tuple[Any, np.ndarray] | None:
    """Columns × models, and the intercepts, if the models are compiled and linear."""
    if isinstance(models[0], SparseModel):
        intercepts = np.array([model.intercept for model in models])
        return packing.sparse_weights(models, width).T.tocsr(), intercepts
    if getattr(models[0], "kind", None) != LINEAR:
        return None
    weights = np.array([model.parameters for model in models]).T
    return weights[:-1].copy(), weights[-1]


def _first_sides(g: _Graph, X: str, models: list[Any], width: int) -> str:
    if linear := _linear_weights(models, width):
        if width * len(models) > MOST_VALUES:
            raise ValueError(
                f"The model is too large to export: it has {width * len(models):,} weights."
            )
        weights = linear[0].toarray() if sparse.issparse(linear[0]) else linear[0]
        return g.Div(1.0, g.Add(1.0, g.Exp(g.Neg(g.Add(g.MatMul(X, weights), linear[1])))))
    column, value, link = np.vstack([model.parameters.reshape(-1, 3) for model in models]).T
    sizes = [len(model.parameters) // 3 for model in models]
    owner, number = np.repeat(range(len(models)), sizes), np.concatenate([*map(np.arange, sizes)])
    is_leaf, single = column < 0, value.astype(np.float32)
    left = np.where(is_leaf, 0, link // 3).astype(int)
    lists = {
        "nodes_treeids": owner,
        "nodes_nodeids": number,
        "nodes_featureids": np.maximum(column, 0).astype(int),
        # The rows have single precision, so this threshold parts them as ours does.
        "nodes_values": np.where(single > value, np.nextafter(single, np.float32(-np.inf)), single),
        "nodes_modes": np.where(is_leaf, "LEAF", "BRANCH_LEQ"),
        "nodes_truenodeids": left,
        "nodes_falsenodeids": left + ~is_leaf,
        "target_treeids": owner[is_leaf],
        "target_nodeids": number[is_leaf],
        "target_ids": owner[is_leaf],
        "target_weights": value[is_leaf],
    }
    attributes = {name: values.tolist() for name, values in lists.items()}
    leaves = g.TreeEnsembleRegressor(
        g.Cast(X, to=_FLOAT),
        op_domain="ai.onnx.ml",
        op_version=3,
        n_targets=len(models),
        **attributes,
    )
    return g.Cast(leaves, to=_DOUBLE)


def _of_trees(g: _Graph, X: str, model: Any) -> str:
    trees, is_geometric = model._trained, getattr(model, "_pooling", "mean") == "geometric"
    first = _first_sides(g, X, packing.distinct_models(trees)[0], model.n_features_in_)
    if trees[0].hard:
        first = g.Cast(g.GreaterOrEqual(first, 0.5), to=_DOUBLE)
    sides = g.Log(g.Max(g.Concat(first, g.Sub(1.0, first), axis=1), LEAST if is_geometric else 0.0))
    on_path = model.forest_.paths()
    depths = np.diff(on_path.indptr)
    steps = np.full((len(depths), depths.max()), on_path.shape[1])  # short paths end in log 1
    steps[np.arange(depths.max()) < depths[:, None]] = on_path.indices
    padded = g.Pad(sides, [0, 0, 0, 1])
    logs = g.ReduceSum(
        g.Gather(padded, steps.reshape(len(trees), -1, depths.max()), axis=1), [3], keepdims=0
    )
    mean = g.Div(
        g.ReduceSum(logs if is_geometric else g.Exp(logs), [1], keepdims=0), float(len(trees))
    )
    return g.Softmax(mean, axis=1) if is_geometric else mean


def _after_playoff(
    g: _Graph, X: str, shares: str, playoff: Playoff, classes: int, width: int
) -> str:
    top, leaders = g.TopK(shares, [playoff.places], axis=1, outputs=2)
    own = g.Add(g.Unsqueeze(top, [2]), LEAST)
    chances = g.Div(own, g.Add(own, g.Transpose(own, perm=[0, 2, 1])))
    if not isinstance(playoff.models, list):
        raise ValueError("A play-off of RBF machines cannot be exported.")
    if count := len(playoff.models):
        table, (a, b) = (
            np.full((classes, classes), 2 * count, np.int32),
            np.divmod(playoff.pairs, classes),
        )
        table[a, b], table[b, a] = np.arange(count), count + np.arange(count)
        keys = g.Add(g.Mul(g.Unsqueeze(leaders, [2]), classes), g.Unsqueeze(leaders, [1]))
        found = g.Cast(g.Gather(table.ravel(), g.Reshape(keys, [0, -1])), to=_INTEGER)
        first = _first_sides(g, X, playoff.models, width)
        sides = g.Pad(g.Concat(first, g.Sub(1.0, first), axis=1), [0, 0, 0, 1])
        square = [0, playoff.places, playoff.places]
        asked = g.Reshape(g.GatherElements(sides, found, axis=1), square)
        lacks = g.Reshape(g.Cast(g.Equal(found, 2 * count), to=_DOUBLE), square)
        chances = g.Add(asked, g.Mul(lacks, chances))
    # A class meets itself at even odds, which adds 2 to its sum.
    inverse = g.ReduceSum(g.Div(1.0, g.Max(chances, LEAST)), [2], keepdims=0)
    scores = g.Div(1.0, g.Sub(inverse, float(playoff.places)))
    anew = g.Mul(scores, g.Div(g.ReduceSum(top, [1]), g.ReduceSum(scores, [1])))
    return g.ScatterElements(shares, leaders, anew, axis=1)


def _convert(scope: Any, operator: Any, container: Any) -> None:
    from skl2onnx.common.data_types import guess_proto_type

    g, outer = _Graph(scope, container), operator.raw_operator
    model, X = _ensemble_of(outer), g.Cast(operator.inputs[0].full_name, to=_DOUBLE)
    if outer is not model:
        X = g.Div(g.Sub(X, outer.mean_), outer.scale_)
    shares, present = _of_trees(g, X, model), model._present
    if playoff := getattr(model, "_playoff", None):
        shares = _after_playoff(g, X, shares, playoff, len(present), model.n_features_in_)
    if outer is not model:
        scores = g.Div(g.Log(g.Max(shares, LEAST_PROBABILITY)), outer.temperature_)
        kept = g.Mul(g.Softmax(scores, axis=1), 1 - outer.even_share_)
        shares = g.Add(kept, outer.even_share_ / len(present))
    places = np.full(len(model.classes_), len(present))
    places[present] = np.arange(len(present))
    shares = g.Gather(g.Pad(shares, [0, 0, 0, 1]), places, axis=1)
    # The earliest class wins a tie. CART's leaves have single precision here.
    is_best = g.GreaterOrEqual(shares, g.Mul(g.TopK(shares, [1], axis=1, outputs=2)[0], 1 - 3e-7))
    labels = (
        model.classes_.astype(np.int64)
        if model.classes_.dtype.kind in "biuf"
        else model.classes_.astype(object)
    )
    label, probabilities = (output.full_name for output in operator.outputs)
    g.Gather(labels, g.ArgMax(g.Cast(is_best, to=_FLOAT), axis=1, keepdims=0), outputs=[label])
    g.Cast(shares, to=guess_proto_type(operator.outputs[1].type), outputs=[probabilities])


def _shapes(operator: Any) -> None:
    from skl2onnx.common.data_types import Int64TensorType, StringTensorType

    rows, classes = operator.inputs[0].get_first_dimension(), operator.raw_operator.classes_
    operator.outputs[0].type = (
        Int64TensorType if classes.dtype.kind in "biuf" else StringTensorType
    )([rows])
    operator.outputs[1].type.shape = [rows, len(classes)]


with suppress(ImportError):
    from skl2onnx import update_registered_converter

    _OPTIONS = {
        "zipmap": [True, False, "columns"],
        "nocl": [True, False],
        "output_class_labels": [False, True],
    }
    for _class in EXPORTED:
        update_registered_converter(
            _class, f"Dichotomies{_class.__name__}", _shapes, _convert, options=_OPTIONS
        )
