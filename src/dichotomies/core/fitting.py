"""What every classifier's `fit` has in common."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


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
