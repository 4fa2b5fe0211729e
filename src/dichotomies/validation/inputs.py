"""The forms of X: a float array, a CSR matrix, or whatever else a learner may take."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from sklearn.utils import _safe_indexing, check_array
from sklearn.utils.validation import validate_data

# What a fitted model takes.
FINITE = "finite"  # finite numbers, for the compiled learners
NUMBERS = "numbers"  # any numbers: a scikit-learn learner may be a pipeline that imputes
GIVEN = "given"  # DataFrames, text and the like, which only the learner can judge

_AS_NUMBERS: dict[str, Any] = {"dtype": np.float64, "order": "C", "accept_sparse": "csr"}


def is_frame(X: Any) -> bool:
    return hasattr(X, "columns")


def count(X: Any) -> int:
    return X.shape[0] if hasattr(X, "shape") else len(X)


def take(X: Any, rows: np.ndarray) -> Any:
    return X[rows] if isinstance(X, np.ndarray) else _safe_indexing(X, rows)


def numbers(X: Any) -> Any:
    """A float array, or a CSR matrix if X is sparse."""
    return check_array(X, ensure_all_finite=False, **_AS_NUMBERS)


def is_numeric(X: Any) -> bool:
    try:
        numbers(X)
    except (TypeError, ValueError):
        return False
    return True


def framed_like(frame: Any, X: np.ndarray) -> Any:
    """A numeric pandas DataFrame's bare numbers, with its names and categories back."""
    categories = frame.dtypes[frame.dtypes == "category"]
    return type(frame)(X, columns=frame.columns).astype(categories.to_dict())


def _widened(X: Any) -> Any:
    """A DataFrame of narrow numbers as 64 bits, so that it gives the results of its array."""
    kinds = list(X.dtypes) if hasattr(X, "iloc") and is_frame(X) else []
    if not all(isinstance(kind, np.dtype) and kind.kind in "biuf" for kind in kinds):
        return X
    wider = {"i": np.int64, "u": np.int64, "f": np.float64}
    narrow = {
        name: wider[kind.kind]
        for name, kind in zip(X.columns if kinds else [], kinds, strict=True)
        if kind.kind in wider and kind.itemsize < 8
    }
    return X.astype(narrow) if narrow else X


def form_of(X: Any, compiled: bool) -> str:
    if compiled:
        return FINITE
    return NUMBERS if not is_frame(X) and is_numeric(X) else GIVEN


def checked(model: Any, X: Any, form: str, reset: bool) -> Any:
    """X in the given form. Its width and names are recorded on the model, or compared with it."""
    if form != GIVEN:
        try:
            return validate_data(
                model, X, reset=reset, ensure_all_finite=form == FINITE, **_AS_NUMBERS
            )
        except ValueError as error:
            if reset and "could not convert string" in str(error):
                raise ValueError(
                    f"The compiled learners need numbers, and {str(error)[:200]}. Encode text and "
                    "categories first, for example with TfidfVectorizer or OneHotEncoder."
                ) from None
            raise
    if not hasattr(X, "__len__") and not hasattr(X, "shape"):
        X = np.asarray(X) if hasattr(X, "__array__") else list(X)
    if isinstance(X, str) or count(X) == 0:
        raise ValueError("X must hold at least one row, such as a list of texts.")
    if len(getattr(X, "shape", ())) >= 2:
        validate_data(model, X, reset=reset, skip_check_array=True)
    return _widened(X)


@contextmanager
def all_or_nothing(model: Any) -> Iterator[None]:
    """A failed or interrupted fit leaves the model as it was, never half of two."""
    before = dict(vars(model))
    try:
        for name in ("n_features_in_", "feature_names_in_"):  # text has neither
            vars(model).pop(name, None)
        yield
    except BaseException:
        model.__dict__ = before
        raise


def last_step(model: Any) -> Any:
    return model.steps[-1][1] if hasattr(model, "steps") else model


def as_last_step_sees(model: Any, X: Any) -> Any:
    for _, step in getattr(model, "steps", [])[:-1]:
        X = step.transform(X)
    return X
