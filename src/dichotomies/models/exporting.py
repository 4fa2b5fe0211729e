"""Trees and ensembles as ONNX. The package onnx is optional, so only a call imports it."""

from importlib.util import find_spec
from typing import TYPE_CHECKING

from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator

if TYPE_CHECKING:
    from onnx import ModelProto


def to_onnx(model: BaseEstimator, X: ArrayLike) -> "ModelProto":
    """Export a fitted classifier, so that onnxruntime alone gives the same answers.

    Parameters
    ----------
    model : classifier
        A tree or an ensemble with "logistic" or "cart" nodes, alone or at the end of a pipeline.
        The manual's page on saving lists the steps that can be exported.
    X : array, DataFrame or sparse matrix
        A row or more, as the model takes them. They show the columns and their precision.

    Returns
    -------
    onnx.ModelProto
        Its input is the dense matrix `X`, in float32 if X is, and else in float64. A DataFrame
        with text gives one input for each column instead, under the column's name. Its outputs are
        `label` and the matrix `probabilities`.

    Raises
    ------
    ValueError
        If the model, its learner or a step cannot be exported exactly. The message names it.
    """
    if not find_spec("onnx"):
        raise ImportError("to_onnx needs: pip install 'dichotomies[onnx]'")
    from dichotomies.models.onnx_model import exported

    return exported(model, X)
