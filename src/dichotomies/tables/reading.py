"""Reading a classification dataset from a file, for users of the library."""

import warnings
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from dichotomies.errors import DataWarning
from dichotomies.tables.data_warnings import data_warnings
from dichotomies.tables.options import options_among
from dichotomies.tables.table import read_table

_FOLDS = 5  # the command's default, and scikit-learn's


def read_dataset(
    path: str | Path,
    target: str | None = None,
    *,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    header_row: int | None = None,
    sheet: str | None = None,
    missing: Iterable[str] = (),
    categorical: Iterable[str] = (),
    ignore: Iterable[str] = (),
    group_by: str | None = None,
    text: Iterable[str] = (),
    quote: str | None = None,
    skip_rows: int | None = None,
    skip_footer: int | None = None,
    date_order: str | None = None,
    group_pattern: str | None = None,
    order_by: str | None = None,
    folding: str | None = None,
    feature: Iterable[str] = (),
    class_order: Iterable[str] = (),
) -> tuple[pd.DataFrame, pd.Series]:
    """Read a table: delimited text, Excel, Parquet, JSON Lines, ARFF, LIBSVM and others.

    Parameters
    ----------
    path : str or Path
        The file. Text may be compressed, and a zip archive may hold KEEL's folds.
    target : str, optional
        The column of labels. By default KEEL's output, or else the last column.
    separator, decimal : str, optional
        The character between columns, and "." or ",". By default the file shows them.
    encoding : str, optional
        By default UTF-8, or what an SPSS or Stata file declares.
    header_row : int, optional
        The line or row that names the columns, counted from 1, or 0 if there is none.
    sheet : str, optional
        The sheet to read, if several in a workbook hold a table.
    missing : list of str
        Further texts that stand for a missing value.
    categorical : list of str
        Columns that hold categories although they look like numbers.
    ignore : list of str
        Columns to leave out.
    group_by : str, optional
        The column that says which rows belong together. It becomes the index of `X` and `y`,
        so that `groups=X.index` hands it to scikit-learn's splitters.
    text : list of str
        Columns of free text, which stay strings.
    quote : str, optional
        The mark that encloses a cell, or "none" if quotation marks are part of the text.
    skip_rows, skip_footer : int, optional
        How many rows under the header, and at the end, are no data.
    date_order : "dmy", "mdy" or "ymd", optional
        How to read a date such as 01/02/2031. By default the column's other cells show it.
    group_pattern : str, optional
        A regular expression. Its first match in the cell of `group_by` is the row's group.
    order_by : str, optional
        The column of dates or numbers that says when each row arose. It becomes the index, and
        the rows are sorted by it, as scikit-learn's `TimeSeriesSplit` expects.
    folding : "shuffled" or "blocks", optional
        Says that you have chosen such folds, so that no warning asks for `group_by`.
    feature : list of str
        Columns that are features, though they look like a row id or `order_by` names them.
    class_order : list of str
        The labels in their order. `y` is then an ordered categorical.

    Returns
    -------
    X : DataFrame
        Columns of floats or of categories. Nothing is imputed or encoded. The columns of a wide
        LIBSVM file are sparse.
    y : Series
        The labels, as the text that the file has.

    Raises
    ------
    ValueError
        If the file is unfit or ambiguous. The message names the cause and what to set.

    Warns
    -----
    UserWarning
        For each doubt about the data that the `dichotomies` command would show.
    """
    table = read_table(path, options_among(locals()))
    for doubt in data_warnings(table, _FOLDS):
        warnings.warn(f"{path}: {doubt}", DataWarning, stacklevel=2)
    X, y = table.X, table.y
    if table.sparse is not None:
        block = table.schema["columns"][-1]
        names = [str(index) for index in range(block["first"], block["last"] + 1)]
        X = pd.DataFrame.sparse.from_spmatrix(table.sparse, columns=names).fillna(0.0)
    if table.options.class_order:
        y = y.astype(pd.CategoricalDtype(table.options.class_order, ordered=True))
    if table.groups is not None:
        X.index = y.index = pd.Index(table.groups)
    if table.order is None:
        return X, y
    X.index = y.index = pd.Index(table.order)
    return X.sort_index(kind="stable"), y.sort_index(kind="stable")
