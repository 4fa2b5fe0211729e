"""The steps of a pipeline that are exported, each with the arithmetic of scikit-learn's own.

A sample of rows goes through the real steps alongside, and shows each one's precision.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby
from numbers import Real
from typing import Any, NamedTuple, NoReturn

import numpy as np
import pandas as pd
import sklearn
from numpy.typing import ArrayLike, DTypeLike
from scipy import sparse
from sklearn import compose, decomposition, feature_selection, impute, pipeline, preprocessing
from sklearn.base import BaseEstimator
from sklearn.utils import _safe_indexing, get_tags

from dichotomies.models.onnx_graph import ML, Graph, Name


class Column(NamedTuple):
    matrix: Name
    at: int
    width: int  # of that matrix
    dtype: np.dtype  # object stands for text
    summed_by: str = ""  # a step whose sums may differ from Python's in the last digit


def columns_of(matrix: Name, width: int, dtype: DTypeLike, summed_by: str = "") -> list[Column]:
    return [Column(matrix, at, width, np.dtype(dtype), summed_by) for at in range(width)]


def refuse(step: object, cause: str) -> NoReturn:
    raise ValueError(f"{type(step).__name__} cannot be exported: {cause}.")


def joined(g: Graph, columns: Sequence[Column], dtype: DTypeLike, step: object) -> Name:
    """The columns as one matrix of numbers, for `step`."""
    parts = []
    for (matrix, width, own), run in groupby(columns, lambda c: (c.matrix, c.width, c.dtype)):
        if own.kind not in "biuf":
            refuse(step, "it gets a column that holds no plain numbers")
        places = [column.at for column in run]
        part = matrix if places == [*range(width)] else g.Gather(matrix, places, axis=1)
        parts.append(part if own == dtype else g.cast(part, dtype))
    return g.Concat(*parts, axis=1) if len(parts) > 1 else parts[0]


@dataclass
class Call:
    """One fitted step, and what it gets."""

    g: Graph
    step: Any
    columns: list[Column]
    is_sparse: bool  # what it gets in Python
    gives: np.dtype  # there

    @property
    def dtype(self) -> type[np.floating]:
        return np.float32 if self.gives == np.float32 else np.float64

    def numbers(self, dtype: DTypeLike | None = None) -> Name:
        """Its input. Rows that the step refuses in Python make the runtime fail."""
        g, dtype = self.g, dtype or self.dtype
        x = joined(g, self.columns, dtype, self.step)
        if not get_tags(self.step).input_tags.allow_nan:
            return g.finite(x, len(self.columns), dtype)
        return g.unless(x, g.Equal(g.Abs(x), np.array(np.inf, dtype)), "A row holds infinity")

    def apply(self, operator: str, x: Name, operand: ArrayLike) -> Name:
        """As numpy's `x += operand` and the like: in the higher precision, and then rounded."""
        g, operand = self.g, np.asarray(operand)
        if np.result_type(self.dtype, operand) == self.dtype:
            return getattr(g, operator)(x, operand.astype(self.dtype))
        return g.cast(getattr(g, operator)(g.cast(x, float), operand.astype(float)), self.dtype)

    def divided(self, x: Name, scale: np.ndarray) -> Name:
        return self.apply("Mul", x, 1 / scale) if self.is_sparse else self.apply("Div", x, scale)

    def clipped(self, x: Name, low: float, high: float) -> Name:
        if not getattr(self.step, "clip", False):
            return x
        return self.g.Where(self.g.IsNaN(x), x, self.g.Clip(x, self.dtype(low), self.dtype(high)))


def _standard(call: Call) -> Name:
    step, x = call.step, call.numbers()
    rounds_first = not sklearn.__version__.startswith("1.7.") and not call.is_sparse
    dtype = call.dtype if rounds_first else None
    x = call.apply("Sub", x, np.asarray(step.mean_, dtype)) if step.with_mean else x
    return call.divided(x, np.asarray(step.scale_, dtype)) if step.with_std else x


def _robust(call: Call) -> Name:
    step, x = call.step, call.numbers()
    x = call.apply("Sub", x, step.center_) if step.with_centering and not call.is_sparse else x
    return call.divided(x, step.scale_) if step.with_scaling else x


def _min_max(call: Call) -> Name:
    x = call.apply("Add", call.apply("Mul", call.numbers(), call.step.scale_), call.step.min_)
    return call.clipped(x, *call.step.feature_range)


def _max_abs(call: Call) -> Name:
    return call.clipped(call.divided(call.numbers(), call.step.scale_), -1, 1)


def _imputed(call: Call) -> Name:
    g, step, x = call.g, call.step, call.numbers()
    if not isinstance(mark := step.missing_values, Real):
        refuse(step, f"its missing_values is {mark!r}, and only NaN or a number can be")
    kept = np.flatnonzero(pd.notna(step.statistics_) | step.keep_empty_features)
    gaps = np.full((1, len(call.columns)), mark, call.dtype if pd.isna(mark) else call.gives)
    fills = np.asarray(step.transform(gaps), call.dtype)  # rounded as the step rounds them
    is_gap = g.IsNaN(x) if pd.isna(mark) else g.Equal(x, call.dtype(mark))
    filled = g.Where(
        g.Gather(is_gap, kept, axis=1), fills[0, : len(kept)], g.Gather(x, kept, axis=1)
    )
    if not step.add_indicator:
        return filled
    marks = g.cast(g.Gather(is_gap, step.indicator_.features_, axis=1), call.dtype)
    return g.Concat(filled, marks, axis=1)


def _polynomial(call: Call) -> Name:
    g, powers = call.g, call.step.powers_
    degree, width = powers.sum(axis=1).max(), powers.shape[1]
    if call.is_sparse and degree > 2:
        refuse(call.step, "on sparse rows, only a degree of 2 can be")
    # Each term's columns from the last to the first, as scikit-learn multiplies them. Then ones.
    factors = np.array(
        [np.r_[np.repeat(range(width), row)[::-1], [width] * degree][:degree] for row in powers]
    )
    x = g.Pad(call.numbers(), [0, 0, 0, 1], call.dtype(1))
    product = g.Gather(x, factors[:, 0], axis=1)
    for columns in factors.T[1:]:
        product = g.Mul(product, g.Gather(x, columns, axis=1))
    return product


def _normalised(call: Call) -> Name:
    g, x, norm = call.g, call.numbers(), call.step.norm
    sizes = {"l1": g.ReduceL1, "l2": g.ReduceL2, "max": g.ReduceMax}[norm](g.Abs(x), axes=[1])
    least = np.finfo(float).smallest_subnormal if call.is_sparse else 10 * np.finfo(float).eps
    return g.Div(x, g.Where(g.Less(sizes, least), 1.0, sizes))


def _projected(call: Call) -> Name:
    g, step = call.g, call.step
    x = g.MatMul(call.numbers(), step.components_.T.astype(float))
    if hasattr(step, "mean_"):
        x = call.apply("Sub", x, step.mean_[None] @ step.components_.T)
    if not getattr(step, "whiten", False):
        return x
    scale = np.sqrt(step.explained_variance_)
    return call.apply("Div", x, np.maximum(scale, np.finfo(scale.dtype).eps))


def _binary(call: Call) -> Name:
    threshold = np.asarray(call.step.threshold, np.result_type(call.dtype, call.step.threshold))
    return call.g.cast(call.g.Greater(call.numbers(threshold.dtype), threshold), call.dtype)


def _binned(call: Call) -> Name:
    g, step = call.g, call.step
    x = g.cast(call.numbers(), float)
    edges = [np.r_[-np.inf, each[1:-1], np.inf] for each in step.bin_edges_]
    owners = np.repeat(range(len(edges)), step.n_bins_)
    low, high = (np.hstack([each[part] for each in edges]) for part in (np.s_[:-1], np.s_[1:]))
    x = g.Gather(x, owners, axis=1)
    one_hot = g.cast(g.And(g.GreaterOrEqual(x, low), g.Less(x, high)), call.dtype)
    if step.encode != "ordinal":
        return one_hot
    numbers = np.zeros((len(owners), len(edges)), call.dtype)
    numbers[range(len(owners)), owners] = np.hstack([*map(np.arange, step.n_bins_)])
    return g.MatMul(one_hot, numbers)


def _matches(call: Call, at: int) -> tuple[Name, Name]:
    """Rows × categories, with a 1 at each row's own, and whether a row has none."""
    g, step, column, known = call.g, call.step, call.columns[at], call.step.categories_[at]
    if step.min_frequency or step.max_categories:
        refuse(step, "it joins rare categories")
    if column.dtype.kind == "O":
        if not all(isinstance(each, str) for each in known):
            refuse(step, "a column of text had gaps, which ONNX cannot hold. Fill them with a word")
        text = g.Gather(column.matrix, [column.at], axis=1)
        codes = range(len(known))
        found = g.LabelEncoder(text, domain=ML, keys_strings=[*known], values_int64s=codes)
        matches = g.Equal(found, codes)
    else:
        x, known = joined(g, [column], float, step), known.astype(float)
        if (abs(known) >= 2**53).any():
            refuse(step, "its categories are too large for a float64")
        matches = g.Or(g.Equal(x, known), g.And(g.IsNaN(x), np.isnan(known)))
    matches = g.cast(matches, call.dtype)
    is_new = g.Equal(g.ReduceSum(matches, [1]), call.dtype(0))
    if step.handle_unknown == "error":
        matches = g.unless(matches, is_new, f"A row holds a category that {step!r:.20} never saw")
    return matches, is_new


def _one_hot(call: Call) -> Name:
    parts, dropped = [], call.step.drop_idx_
    for at, known in enumerate(call.step.categories_):
        kept = np.flatnonzero(np.arange(len(known)) != (None if dropped is None else dropped[at]))
        parts.append(call.g.Gather(_matches(call, at)[0], kept, axis=1))
    return call.g.Concat(*parts, axis=1)


def _ordinal(call: Call) -> Name:
    g, step, parts = call.g, call.step, []
    for at, known in enumerate(step.categories_):
        matches, is_new = _matches(call, at)
        codes = np.where(pd.isna(known), step.encoded_missing_value, np.arange(len(known)))
        own = g.Gather(codes.astype(call.dtype), g.ArgMax(matches, axis=1))
        parts.append(g.Where(is_new, call.dtype(step.unknown_value or 0), own))
    return g.Concat(*parts, axis=1)


_SUMMING = {
    preprocessing.Normalizer: _normalised,
    decomposition.PCA: _projected,
    decomposition.TruncatedSVD: _projected,
}
_COMPARING = {
    preprocessing.Binarizer: _binary,
    preprocessing.KBinsDiscretizer: _binned,
    preprocessing.OneHotEncoder: _one_hot,
    preprocessing.OrdinalEncoder: _ordinal,
}
COMPUTING: dict[type, Callable[[Call], Name]] = {
    impute.SimpleImputer: _imputed,
    preprocessing.MaxAbsScaler: _max_abs,
    preprocessing.MinMaxScaler: _min_max,
    preprocessing.PolynomialFeatures: _polynomial,
    preprocessing.RobustScaler: _robust,
    preprocessing.StandardScaler: _standard,
    **_SUMMING,
    **_COMPARING,
}
SELECTING = (
    feature_selection.RFE,
    feature_selection.RFECV,
    feature_selection.SelectFromModel,
    feature_selection.SelectKBest,
    feature_selection.SelectPercentile,
    feature_selection.VarianceThreshold,
)


def _is_passthrough(step: Any) -> bool:
    is_identity = type(step) is preprocessing.FunctionTransformer and step.func is None
    return is_identity or step is None or step == "passthrough"


def _side_by_side(g: Graph, step: Any, columns: list[Column], sample: Any) -> list[Column]:
    if step.transformer_weights:
        refuse(step, "it has transformer_weights")
    result = []
    if type(step) is pipeline.FeatureUnion:
        for _, part in step.transformer_list:
            result += transformed(g, part, columns, sample)[0] if part != "drop" else []
        return result
    places = pd.DataFrame([range(len(columns))], columns=getattr(step, "feature_names_in_", None))
    for _, part, key in step.transformers_:
        if part != "drop" and (chosen := np.ravel(_safe_indexing(places, key, axis=1))).size:
            rows = _safe_indexing(sample, chosen, axis=1)
            result += transformed(g, part, [columns[at] for at in chosen], rows)[0]
    return result


def transformed(
    g: Graph, step: BaseEstimator, columns: list[Column], sample: Any
) -> tuple[list[Column], Any]:
    """What a fitted step makes of the graph's columns, and of the sample."""
    kind = type(step)
    if _is_passthrough(step):
        return columns, sample
    if kind is pipeline.Pipeline:
        for _, part in step.steps:
            columns, sample = transformed(g, part, columns, sample)
        return columns, sample
    if kind in (compose.ColumnTransformer, pipeline.FeatureUnion):
        return _side_by_side(g, step, columns, sample), step.transform(sample)
    if kind in SELECTING:
        return [columns[at] for at in step.get_support(indices=True)], step.transform(sample)
    if kind not in COMPUTING:
        refuse(step, "no export of it is known to be exact. Run it yourself, and export the rest")
    after = step.transform(sample)
    gives = (after if sparse.issparse(after) else np.asarray(after)).dtype
    summed_by = next((column.summed_by for column in columns if column.summed_by), "")
    if kind in _SUMMING and gives == np.float32:
        refuse(step, "its sums round differently in float32. Give it float64 rows")
    if kind in _COMPARING and summed_by:
        refuse(step, f"the last digit of what {summed_by} computes would decide its result")
    call = Call(g, step, columns, sparse.issparse(sample), gives)
    summed_by = kind.__name__ if kind in _SUMMING else summed_by
    return columns_of(COMPUTING[kind](call), after.shape[1], call.dtype, summed_by), after
