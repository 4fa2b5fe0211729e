"""From a table of features and labels to the arrays of a `Dataset`."""

from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd

from dichotomies.datasets.dataset import Dataset


def assemble(
    name: str,
    X: pd.DataFrame,
    y: pd.Series,
    folds: np.ndarray,
    one_hot: Collection[int],
    facts: dict[str, Any],
) -> Dataset:
    """`one_hot` counts columns from 0."""
    classes, positions = _coded(y)
    nominal = np.array([isinstance(kind, pd.CategoricalDtype) for kind in X.dtypes])
    values = np.empty(X.shape)
    for at, (_, column) in enumerate(X.items()):
        if nominal[at]:
            categories, codes = _coded(column)
            numbers = _numbers(categories)
            # The code -1 of a missing value picks the NaN at the end.
            values[:, at] = np.array([*(numbers or range(len(categories))), np.nan])[codes]
        else:
            values[:, at] = column
    expanded = np.isin(np.arange(len(nominal)), list(one_hot))
    return Dataset(name, classes, values, positions, nominal, expanded, folds, facts)


def _coded(column: pd.Series) -> tuple[list[str], np.ndarray]:
    """The distinct texts, in an order that ignores that of the rows, and each row's position."""
    texts = sorted(column.dropna().unique())
    if numbers := _numbers(texts):
        texts = [text for _, text in sorted(zip(numbers, texts, strict=True))]
    return texts, pd.Index(texts, dtype="str").get_indexer(column.astype("str")).astype(np.int64)


def _numbers(texts: list[str]) -> list[float]:
    """The numbers that the texts spell, unless one spells none or two spell the same."""
    try:
        numbers = [float(text) for text in texts]
    except ValueError:
        return []
    return numbers if np.isfinite(numbers).all() and len(set(numbers)) == len(texts) else []
