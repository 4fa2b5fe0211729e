"""The forms of X: a float array, a CSR matrix, or whatever else a learner may take.

scikit-learn is imported where it is called. It takes a second, which the papers' jobs save.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Floats: TypeAlias = NDArray[np.float64]
Codes: TypeAlias = NDArray[np.int64]  # positions, of classes or of rows
Matrix: TypeAlias = "Floats | csr_array"
Table: TypeAlias = Any  # what a learner takes: a matrix, a DataFrame, a list of texts
Seed: TypeAlias = "int | np.random.Generator | np.random.RandomState | None"

# What a fitted model takes.
FINITE = "finite"  # finite numbers, for the compiled learners
NUMBERS = "numbers"  # any numbers: a scikit-learn learner may be a pipeline that imputes
GIVEN = "given"  # DataFrames, text and the like, which only the learner can judge

_AS_NUMBERS: dict[str, Any] = {"dtype": np.float64, "order": "C", "accept_sparse": "csr"}


def is_frame(X: Table) -> bool:
    return hasattr(X, "columns")


def count(X: Table) -> int:
    return X.shape[0] if hasattr(X, "shape") else len(X)


def take(X: Table, rows: Codes | slice) -> Table:
    if isinstance(X, np.ndarray):
        return X[rows]
    from sklearn.utils import _safe_indexing

    return _safe_indexing(X, rows)


def batches(X: Table, size: int) -> Iterator[Table]:
    if count(X) <= size:
        return iter([X])
    return (take(X, slice(start, start + size)) for start in range(0, count(X), size))


def _is_ready(X: Table) -> bool:
    """Whether scikit-learn's checks, which take longer than predicting a row, would pass it on."""
    if type(X) is np.ndarray:
        values, is_laid_out = X, X.flags.c_contiguous
    elif type(X).__name__ in ("csr_array", "csr_matrix"):
        values, is_laid_out = X.data, True
    else:
        return False
    is_matrix = is_laid_out and X.ndim == 2 and 0 not in X.shape and X.dtype == np.float64
    return is_matrix and bool(np.isfinite(values).all())


def numbers(X: Table, finite: bool = False) -> Matrix:
    """A float array, or a CSR matrix if X is sparse."""
    if _is_ready(X):
        return X
    from sklearn.utils import check_array

    return check_array(X, ensure_all_finite=finite, **_AS_NUMBERS)


def is_numeric(X: Table) -> bool:
    try:
        numbers(X)
    except (TypeError, ValueError):
        return False
    return True


def framed_like(frame: Any, X: np.ndarray) -> Any:
    """A numeric pandas DataFrame's bare numbers, with its names and categories back."""
    categories = frame.dtypes[frame.dtypes == "category"]
    return type(frame)(X, columns=frame.columns).astype(categories.to_dict())


def _widened(X: Table) -> Any:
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


def form_of(X: Table, compiled: bool) -> str:
    if compiled:
        return FINITE
    return NUMBERS if not is_frame(X) and is_numeric(X) else GIVEN


def checked(model: Any, X: Table, form: str, reset: bool) -> Table:
    """X in the given form. Its width and names are recorded on the model, or compared with it."""
    is_unnamed = not reset and not hasattr(model, "feature_names_in_")
    if is_unnamed and _is_ready(X) and X.shape[1] == getattr(model, "n_features_in_", None):
        return X
    from sklearn.utils.validation import validate_data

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


def as_last_step_sees(model: Any, X: Table) -> Any:
    for _, step in getattr(model, "steps", [])[:-1]:
        X = step.transform(X)
    return X
