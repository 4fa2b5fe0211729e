"""Signs that rows are not independent, so that folds of single rows would flatter a method."""

import re
from collections.abc import Iterator

import pandas as pd

from dichotomies.tables.cells import listing
from dichotomies.tables.columns import Column

GROUP_NAME = re.compile(
    r"(?i:(^|[\W_])(id|subj(ect)?|patient|participant|person|individual|speaker|writer|donor|user"
    r"|session|specimen|batch)([\W_]?(id|no|nr|number|code|name))?\W*$)|[a-z]I[dD]$"
)
_MANY_DUPLICATES = 0.05  # of the rows


def is_row_id(present: pd.Series, about: Column, surely: bool = False) -> bool:
    """All different: texts, or whole numbers that have an id's name, few gaps, or are in order.

    `surely` excludes sentences, and what may be a measurement by which the file is sorted.
    """
    kind = about["kind"]
    if len(present) < 10 or "unit" in about or not present.is_unique:
        return False
    if kind != "number":
        return kind == "category" and not (surely and present.str.count(" ").median() >= 3)
    named = re.search(r"(?i:(^|[\W_])(id|no|nr)$)|[a-z]I[dD]$", str(present.name))
    dense = present.max() - present.min() < 2 * len(present)
    in_order = present.is_monotonic_increasing and not surely
    return (present % 1 == 0).all() and (bool(named) or dense or in_order)


def is_copy(column: pd.Series, y: pd.Series) -> bool:
    """Whether each class has one value, and each value one class."""
    pairs = pd.DataFrame({"value": column, "label": y}).dropna()
    classes = y.nunique()
    if len(pairs) < max(10, 2 * classes, len(y) / 2) or column.nunique() != classes:
        return False
    return len(pairs.drop_duplicates()) == pairs["label"].nunique() == classes


def possible_groups(columns: pd.DataFrame, y: pd.Series) -> Iterator[str]:
    """A warning for each column whose values seem to name subjects with several rows each."""
    found = [name for name, column in columns.items() if _looks_like_groups(column.dropna(), y)]
    for name in found[:3]:
        yield (
            f"column {name!r} looks like a group: its {columns[name].nunique():,} values fill "
            f"{columns[name].count():,} rows. If rows that share one come from one subject, set "
            "`group_by` to this column, or the scores will be too high."
        )


def duplicates(X: pd.DataFrame, y: pd.Series, groups: pd.Series | None) -> Iterator[str]:
    """A warning if many rows could meet their own copy in another fold."""
    if not X.shape[1]:
        return
    rows = pd.DataFrame({"features": pd.util.hash_pandas_object(X, index=False), "label": y})
    if groups is not None:
        rows = rows[~rows.assign(group=groups).duplicated()]
    if (copies := rows.duplicated().sum()) >= max(5, _MANY_DUPLICATES * len(X)):
        yield (
            f"{copies:,} of {len(X):,} rows are duplicates of another row. If they are copies, and "
            "not separate cases that agree, remove them or put them in one group with `group_by`, "
            "or the scores will be too high."
        )


def classes_of_one_group(y: pd.Series, groups: pd.Series) -> Iterator[str]:
    spread = groups.groupby(y).nunique()
    if len(lonely := spread.index[spread == 1]):
        yield (
            f"these classes occur in only one group of {groups.name!r}, so they are never both "
            f"learned and tested: {listing(lonely, 10)}."
        )


def _looks_like_groups(column: pd.Series, y: pd.Series) -> bool:
    is_number = pd.api.types.is_float_dtype(column)
    if is_number and (column % 1 != 0).any():
        return False
    sizes = column.value_counts()
    if len(sizes) < 5 or sizes[sizes > 1].sum() < len(column) / 2:
        return False
    if GROUP_NAME.search(str(column.name)):
        return True
    # One value that fills much of a column is a measurement, such as a count of 0.
    if len(sizes) < 10 or sizes.max() > len(column) / 4 or len(column) < 2 * len(sizes):
        return False
    runs = (column != column.shift()).sum()
    if runs <= min(1.5 * len(sizes), len(column) / 2) or (not is_number and len(sizes) >= 20):
        return True
    # Each value has one label, and not because the labels follow the size of a measurement.
    labels = y[column.index].groupby(column, observed=True)
    if (labels.nunique() > 1).any():
        return False
    return not is_number or (labels.first() != labels.first().shift()).sum() > 2 * y.nunique()
