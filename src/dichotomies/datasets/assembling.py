"""From a table of features and labels to the arrays of a `Dataset`."""

from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd

from dichotomies.datasets.dataset import Dataset
from dichotomies.tables.cells import as_text
from dichotomies.tables.columns import category_values, in_order


def assemble(
    name: str,
    X: pd.DataFrame,
    y: pd.Series,
    folds: np.ndarray,
    one_hot: Collection[int],
    facts: dict[str, Any],
) -> Dataset:
    """`one_hot` counts columns from 0."""
    classes, positions = coded(y)
    nominal = np.array([isinstance(kind, pd.CategoricalDtype) for kind in X.dtypes], bool)
    values = np.empty(X.shape)
    for at, (_, column) in enumerate(X.items()):
        if nominal[at]:
            categories, codes = coded(column)
            values[:, at] = category_values(categories)[codes]
        else:
            values[:, at] = column
    expanded = np.isin(np.arange(len(nominal)), list(one_hot))
    return Dataset(name, classes, values, positions, nominal, expanded, folds, facts)


def coded(column: pd.Series) -> tuple[list[str], np.ndarray]:
    """The distinct texts, and each row's position among them or -1."""
    texts = in_order(column)
    return texts, pd.Index(texts, dtype="str").get_indexer(as_text(column)).astype(np.int64)
