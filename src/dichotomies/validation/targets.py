"""The labels of a training set, and what each row weighs."""

from collections.abc import Hashable, Mapping
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import issparse
from sklearn.utils import check_array
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

from dichotomies.validation.inputs import Codes, Floats

MAX_CLASSES = 10_000

ClassWeight: TypeAlias = Mapping[Hashable, float] | Literal["balanced"] | None
Taxonomy: TypeAlias = Mapping[Hashable, object] | None  # each label's groups, the widest first


def checked_labels(model: Any, y: Any) -> NDArray:
    """One label for each row. Call it before X is checked, as it forgets the columns' names."""
    several = isinstance(y, list | tuple) and any(
        isinstance(row, list | tuple | set) and len(row) != 1 for row in y
    )
    if several or issparse(y) or getattr(y, "shape", ())[1:] not in ((), (1,)):
        raise ValueError(
            "y must be a 1d array with one label for each row: multilabel and multi-output "
            "targets are not supported. Use OneVsRestClassifier or MultiOutputClassifier for those."
        )
    if getattr(getattr(y, "dtype", None), "kind", "") in ("b", "i", "u"):
        y = np.asarray(y) if not np.asarray(y).dtype.hasobject else y  # or nullable ones turn float
    y = validate_data(model, y=y)
    check_classification_targets(y)
    return y


def classes_of(y: NDArray) -> tuple[NDArray, Codes]:
    """The distinct labels, and each row's position among them."""
    classes, codes = np.unique(y, return_inverse=True)
    if len(classes) > MAX_CLASSES:
        raise ValueError(
            f"y has {len(classes):,} classes, and the limit is {MAX_CLASSES:,}. "
            "Is it an identifier, or a quantity to be regressed?"
        )
    return classes, codes


def _factors(class_weight: ClassWeight, classes: NDArray, totals: NDArray) -> Floats:
    if isinstance(class_weight, str) and class_weight == "balanced":
        return totals.sum() / np.count_nonzero(totals) / np.where(totals > 0, totals, np.inf)
    if not isinstance(class_weight, Mapping):
        raise ValueError(f'class_weight must be a dict, "balanced" or None, not {class_weight!r}.')
    labels = classes.tolist()
    # As in scikit-learn, a dict that covers all classes may name more: a fold can lack some.
    if (unknown := set(class_weight) - set(labels)) and set(labels) - set(class_weight):
        raise ValueError(
            f"class_weight names {sorted(unknown, key=str)}, which y lacks. Correct the label, or "
            "give a weight for every class if some are missing from some training sets."
        )
    factors = np.array([class_weight.get(label, 1) for label in labels], np.float64)
    if not (np.isfinite(factors) & (factors >= 0)).all():
        raise ValueError("The values of class_weight must be finite, and not negative.")
    return factors


def row_weights(
    classes: NDArray,
    codes: Codes,
    sample_weight: ArrayLike | None,
    class_weight: ClassWeight = None,
) -> Floats:
    """The product of both kinds of weight."""
    weights = np.ones(len(codes))
    if sample_weight is not None:
        if np.isscalar(sample_weight):
            sample_weight = np.full(len(codes), sample_weight)
        weights = check_array(
            sample_weight, dtype=np.float64, ensure_2d=False, input_name="sample_weight"
        )
        if weights.shape != codes.shape:
            raise ValueError(f"sample_weight has the shape {weights.shape}, not {codes.shape}.")
        if (weights < 0).any():
            raise ValueError("Negative values in data passed to sample_weight.")
    if class_weight is not None and weights.any():
        weights = weights * _factors(class_weight, classes, np.bincount(codes, weights))[codes]
    if not 0 < weights.sum() < np.inf:
        raise ValueError("The weights must not all be zero, and their sum must be finite.")
    return weights
