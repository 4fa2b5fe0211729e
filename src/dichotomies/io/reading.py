"""Reading a classification dataset from a file."""

import logging
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from dichotomies.errors import InputError
from dichotomies.io.cells import Cells, listing
from dichotomies.io.columns import is_continuous, typed, without
from dichotomies.io.formats import read_cells
from dichotomies.io.limits import check_limit

log = logging.getLogger(__name__)


class Table(NamedTuple):
    X: pd.DataFrame
    y: pd.Series
    folds: np.ndarray  # each row's test fold in the file's own partition, or empty


def read_dataset(
    path: str | Path,
    target: str | None = None,
    *,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str = "utf-8",
    header_row: int | None = None,
    sheet: str | None = None,
    missing: Iterable[str] = (),
    categorical: Iterable[str] = (),
    ignore: Iterable[str] = (),
) -> tuple[pd.DataFrame, pd.Series]:
    """Read a CSV, TSV, Excel, Parquet, ARFF or KEEL file.

    Parameters
    ----------
    path : str or Path
        The file. A zip archive may hold one text table or KEEL's folds.
    target : str, optional
        The column of labels. By default KEEL's output, or else the last column.
    separator, decimal : str, optional
        The character between columns, and "." or ",". By default the file shows them.
    encoding : str, default="utf-8"
        The encoding of a text file.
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

    Returns
    -------
    X : DataFrame
        Columns of floats or of categories. Nothing is imputed or encoded.
    y : Series
        The labels, as the text that the file has.

    Raises
    ------
    ValueError
        If the file is unfit or ambiguous. The message names the cause and what to set.
    """
    X, y, _ = read_table(
        path, target, separator, decimal, encoding, header_row, sheet, missing, categorical, ignore
    )
    return X, y


def read_table(
    path: str | Path,
    target: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str = "utf-8",
    header_row: int | None = None,
    sheet: str | None = None,
    missing: Iterable[str] = (),
    categorical: Iterable[str] = (),
    ignore: Iterable[str] = (),
) -> Table:
    """`read_dataset`, with the file's own folds."""
    try:
        if decimal not in (None, ".", ","):
            raise InputError(f"`decimal` must be '.' or ',', not {decimal!r}.")
        sheet = None if sheet is None else str(sheet)
        cells = read_cells(Path(path), encoding, separator, header_row, sheet)
        cells.text = without(cells.text, _texts(missing))
        for name in _columns(cells, "categorical", categorical):
            cells.declared[name] = "nominal"
        target = _target(cells, target)
        y = _labels(cells, target)
        left_out = {target, *_columns(cells, "ignore", ignore)}
        X = _features(cells, [n for n in cells.text if n not in left_out], y.index, decimal)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    folds = np.empty(0, np.int64) if cells.folds is None else cells.folds[y.index].to_numpy()
    return Table(X.reset_index(drop=True), y.reset_index(drop=True), folds)


def _texts(values: Iterable[str]) -> list[str]:
    """YAML reads -999 as a number, and one text is easily given in place of a list."""
    return [values] if isinstance(values, str) else [str(value) for value in values]


def _columns(cells: Cells, setting: str, names: Iterable[str]) -> list[str]:
    found = [name if name in cells.text else name.strip() for name in _texts(names)]
    for name in found:
        if name not in cells.text:
            raise InputError(
                f"`{setting}` names {name!r}, but the columns are {listing(cells.text.columns)}."
            )
    return found


def _target(cells: Cells, target: str | None) -> str:
    if target is not None:
        return _columns(cells, "target", [target])[0]
    if len(cells.outputs) > 1:
        raise InputError(f"it has several outputs: {listing(cells.outputs)}. Set `target`.")
    return cells.outputs[0] if cells.outputs else cells.text.columns[-1]


def _labels(cells: Cells, target: str) -> pd.Series:
    y = cells.text[target].dropna()
    classes = y.unique()
    if len(classes) < 2:
        held = f"only one class, {classes[0]!r}" if len(classes) else "no labels"
        raise InputError(f"the target {target!r} has {held}. Check `target`: two are needed.")
    if cells.declared.get(target) != "nominal" and is_continuous(y):
        raise InputError(
            f"the target {target!r} looks continuous, with {len(classes):,} different numbers in "
            f"{len(y):,} rows. Set `target` to a column of classes, or list this one under "
            "`categorical` if its numbers are classes."
        )
    check_limit("classes", len(classes), f"Check that {target!r} is the right `target`.")
    if unlabelled := len(cells.text) - len(y):
        log.warning("Rows with no value for the target %r are left out: %d.", target, unlabelled)
    return y


def _features(cells: Cells, names: list[str], rows: pd.Index, decimal: str | None) -> pd.DataFrame:
    if not names:
        raise InputError("it has no column besides the target. Check `separator` and `ignore`.")
    if nested := [name for name in names if cells.declared.get(name) == "relational"]:
        raise InputError(f"{listing(nested)} holds nested data. List it under `ignore`.")
    return typed(cells.text.loc[rows, names], cells.declared, decimal)
