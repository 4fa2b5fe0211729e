"""From a table of features and labels to the arrays of a `Dataset`."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from dichotomies.datasets.dataset import Dataset
from dichotomies.tables.cells import as_text
from dichotomies.tables.columns import category_values, in_order


def assemble(
    name: str, X: pd.DataFrame, y: pd.Series, folds: np.ndarray, class_order: Sequence[str] = ()
) -> Dataset:
    """With every category one-hot, and no facts yet."""
    classes = sorted(y.unique(), key=class_order.index) if class_order else in_order(y)
    nominal = np.array([kind == "category" for kind in X.dtypes], bool)
    values = np.empty(X.shape)
    for at, (_, column) in enumerate(X.items()):
        if nominal[at]:
            categories = in_order(column)
            column = category_values(categories)[positions(column, categories)]
        values[:, at] = column
    return Dataset(name, classes, values, positions(y, classes), nominal, nominal, folds, {})


def positions(column: pd.Series, texts: list[str]) -> np.ndarray:
    """Each row's among the texts, or -1."""
    return pd.Index(texts, dtype="str").get_indexer(as_text(column)).astype(np.int64)
