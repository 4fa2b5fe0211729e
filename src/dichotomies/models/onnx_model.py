"""A whole exported model: what may be exported, its inputs and its outputs."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from onnx import ModelProto, ValueInfoProto
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_is_fitted

from dichotomies import estimators
from dichotomies.ensemble import DichotomyEnsembleClassifier
from dichotomies.learners.stock import StockModel
from dichotomies.models.onnx_forest import answers
from dichotomies.models.onnx_graph import Graph, declared
from dichotomies.models.onnx_steps import Column, columns_of, joined, refuse, transformed
from dichotomies.search import DichotomyEnsembleClassifierCV

EXPORTED = (
    estimators.BestOfKClassifier,
    estimators.LocalSearchClassifier,
    estimators.NestedDichotomyClassifier,
    estimators.RandomPairClassifier,
    DichotomyEnsembleClassifier,
    DichotomyEnsembleClassifierCV,
)
OUTPUTS = "label", "probabilities"


def _check_classifier(model: Any) -> None:
    if type(model) not in EXPORTED:
        refuse(model, "only trees and ensembles of classes can")
    check_is_fitted(model)
    forest = model.forest_
    if forest.classes < 2:
        refuse(model, "it has one class")
    duels = forest.playoff.models if forest.playoff else []
    for models in (forest.trees[0].models, duels):
        if isinstance(models, list) and models and isinstance(models[0], StockModel):
            learner = f"{models[0].estimator!r:.60}"
            refuse(model, f'it holds {learner}. Only "logistic", "cart" and "rbf" models can be')


def _sample(model: BaseEstimator, X: ArrayLike) -> Any:
    """X's first row, once it is known to have the model's columns."""
    rows: Any = sparse.csr_array(X) if sparse.issparse(X) else X
    if hasattr(rows, "columns") and not isinstance(rows, pd.DataFrame):  # such as polars'
        rows = pd.DataFrame({name: np.asarray(rows[name][:1]) for name in rows.columns})
    rows = rows if hasattr(rows, "shape") else np.asarray(rows)
    width = getattr(model, "n_features_in_", None)
    if width and (rows.shape[1:] != (width,) or not rows.shape[0]):
        raise ValueError(f"X must be a matrix of {width} columns and a row or more, such as X[:1].")
    sample = rows[:1].copy()
    if hasattr(model, "feature_names_in_") and not sparse.issparse(sample):
        names = model.feature_names_in_.tolist()
        if not isinstance(sample, pd.DataFrame):
            return pd.DataFrame(sample, columns=names).infer_objects()
        if [*sample.columns] != names:
            raise ValueError(f"X must have the model's columns, in this order: {names!r:.500}.")
    return sample


def _inputs(sample: Any) -> tuple[list[ValueInfoProto], list[Column]]:
    is_frame, width = isinstance(sample, pd.DataFrame), sample.shape[-1]
    if sparse.issparse(sample) or (not is_frame and sample.dtype.kind != "O"):
        dtypes = [sample.dtype]
    else:  # as numpy holds each column, which looks through categories and nullable numbers
        frame = pd.DataFrame(sample).infer_objects()
        dtypes = [np.asarray(column).dtype for _, column in frame.items()]
    kinds = {dtype.kind for dtype in dtypes}
    if np.dtype(np.float16) in dtypes:
        raise ValueError("X cannot be exported in float16. Pass float32 or float64 rows.")
    if kinds <= {*"biuf"}:
        dtype = np.float32 if {*dtypes} == {np.dtype(np.float32)} else np.float64
        return [declared("X", dtype, [None, width])], columns_of("X", width, dtype)
    if not is_frame:
        if not kinds <= {*"OU"}:
            raise ValueError("X must hold only numbers or only text, or else be a DataFrame.")
        return [declared("X", object, [None, width])], columns_of("X", width, object)
    columns = [Column(str(name), 0, 1, dtype) for name, dtype in zip(sample, dtypes, strict=True)]
    if taken := sorted({*OUTPUTS} & {column.matrix for column in columns}):
        raise ValueError(f"The column {taken[0]!r} has the name of an output. Rename it.")
    usable = [column for column in columns if column.dtype.kind in "biufO"]  # no dates
    return [declared(each.matrix, each.dtype, [None, 1]) for each in usable], columns


def exported(model: BaseEstimator, X: ArrayLike) -> ModelProto:
    steps, last = [], model
    while type(last) is Pipeline:
        *before, last = (step for _, step in last.steps)
        steps += before
    _check_classifier(last)
    labels = np.array(last.classes_.tolist())
    labels = last.classes_.astype(object if labels.dtype.kind == "U" else np.int64)
    if labels.tolist() != last.classes_.tolist():
        refuse(last, "its labels are neither text nor whole numbers")
    g, sample = Graph(), _sample(model, X)
    inputs, columns = _inputs(sample)
    precision = np.float32 if all(c.dtype == np.float32 for c in columns) else np.float64
    with warnings.catch_warnings(action="ignore"):  # about the sample, which nobody predicts
        for step in steps:
            columns, sample = transformed(g, step, columns, sample)
    if len(columns) != last.n_features_in_:  # unchecked so far, if "passthrough" comes first
        raise ValueError(f"X must give {type(last).__name__} {last.n_features_in_} columns.")
    best, shares = answers(g, last, joined(g, columns, np.float64, last))
    outputs = {
        g.Gather(labels, best): declared(OUTPUTS[0], labels.dtype, [None]),
        g.cast(shares, precision): declared(OUTPUTS[1], precision, [None, len(labels)]),
    }
    return g.model(inputs, outputs)
