"""From a file's cells and the user's options to features, labels and groups."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from dichotomies.errors import InputError
from dichotomies.tables.cells import Cells, Layout, listing, matching
from dichotomies.tables.columns import is_continuous, typed
from dichotomies.tables.formats import read_cells
from dichotomies.tables.limits import check_limit
from dichotomies.tables.margins import check_margins
from dichotomies.tables.schema import Schema, describe_columns
from dichotomies.tables.values import without


@dataclass
class Table:
    X: pd.DataFrame  # floats, categories, and strings for free text
    y: pd.Series
    folds: np.ndarray  # each row's test fold in the file's own partition, or empty
    groups: pd.Series | None
    sparse: Any  # the features of a wide LIBSVM file, as a CSR matrix, or None
    schema: Schema
    nominal: list[str]  # the columns that the file or the user declares to hold categories
    ignored: pd.DataFrame  # the text of the columns under `ignore`, which may still name groups
    warnings: list[str]  # those that came up while reading


def read_table(
    path: str | Path,
    target: str | None = None,
    *,
    decimal: str | None = None,
    sheet: str | None = None,
    missing: Iterable[str] = (),
    categorical: Iterable[str] = (),
    ignore: Iterable[str] = (),
    group_by: str | None = None,
    text: Iterable[str] = (),
    **options: Any,
) -> Table:
    """`read_dataset`, with all else that is known of the file."""
    try:
        if decimal not in (None, ".", ","):
            raise InputError(f"`decimal` must be '.' or ',', not {decimal!r}.")
        layout = Layout(sheet=None if sheet is None else str(sheet), **options)
        cells = read_cells(Path(path), layout)
        cells.declared |= dict.fromkeys(_columns(cells, "categorical", categorical), "nominal")
        cells.declared |= dict.fromkeys(_columns(cells, "text", text), "text")
        group = None if group_by is None else _columns(cells, "group_by", [group_by])[0]
        ignored = _columns(cells, "ignore", ignore)
        target = _target(cells, target)
        _check_names(cells, set(ignored) - {target, group})
        return _table(cells, layout, target, group, ignored, decimal, _texts(missing))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _table(
    cells: Cells,
    layout: Layout,
    target: str,
    group: str | None,
    ignored: list[str],
    decimal: str | None,
    missing: list[str],
) -> Table:
    if target == group or cells.declared.get(target) == "text":
        option = "group_by" if target == group else "text"
        raise InputError(f"{target!r} is the target, and is named by `{option}`. Set `target`.")
    text = cells.text.loc[:, ~cells.text.columns.duplicated()]
    text = text.apply(without, missing=missing) if missing else text
    if cells.is_grid:
        check_margins(text.drop(columns=[n for n in ignored if n != target]), target, layout)
    labelled = text[target].notna().to_numpy()
    text, warnings = text[labelled], list(cells.warnings)
    y = _labels(text[target], cells.declared.get(target) == "nominal")
    if unlabelled := len(labelled) - len(y):
        warnings.append(f"rows with no value for the target {target!r} are left out: {unlabelled}.")

    left_out = cells.left_out | dict.fromkeys(ignored, "it is listed under ignore")
    left_out |= {group: "it names the groups"} if group else {}
    left_out.pop(target, None)
    names = [name for name in text if name != target and name not in left_out]
    _check_features(cells, names)
    features = typed(text[names], cells, decimal, missing)
    sparse = None if cells.sparse is None else cells.sparse[labelled]
    schema = {
        "target": target,
        "group_by": group,
        "rows": len(y),
        "missing": missing,
        "decimal": features.decimal,
        "file_columns": list(cells.text.columns),
        "has_header": len(cells.unnamed) < cells.text.shape[1],
        "columns": describe_columns(features) + _describe_sparse(sparse),
        "left_out": [{"name": name, "reason": reason} for name, reason in left_out.items()],
    }
    return Table(
        X=features.table.reset_index(drop=True),
        y=y.reset_index(drop=True),
        folds=np.empty(0, np.int64) if cells.folds is None else cells.folds[labelled].to_numpy(),
        groups=_groups(text[group]).reset_index(drop=True) if group else None,
        sparse=sparse,
        schema=schema,
        nominal=[name for name in names if cells.declared.get(name) == "nominal"],
        ignored=text[[n for n in left_out if n in ignored]].reset_index(drop=True),
        warnings=warnings,
    )


def _texts(values: Iterable[str]) -> list[str]:
    """YAML reads -999 as a number, and one text is easily given in place of a list."""
    return [values] if isinstance(values, str) else [str(value) for value in values]


def _columns(cells: Cells, setting: str, names: Iterable[str]) -> list[str]:
    found = matching(names := _texts(names), cells.text.columns)
    for name in names:
        if name not in found:
            raise InputError(
                f"`{setting}` names {name!r}, but the columns are {listing(cells.text.columns)}."
            )
    return list(found.values())


def _check_names(cells: Cells, ignored: set[str]) -> None:
    names = cells.text.columns
    if twice := [name for name in names[names.duplicated()] if name not in ignored]:
        raise InputError(
            f"two columns are named {twice[0]!r}. Rename one, or list the name under `ignore`."
        )


def _target(cells: Cells, target: str | None) -> str:
    if target is not None:
        return _columns(cells, "target", [target])[0]
    if len(cells.outputs) > 1:
        raise InputError(f"it has several outputs: {listing(cells.outputs)}. Set `target`.")
    return cells.outputs[0] if cells.outputs else cells.text.columns[-1]


def _labels(y: pd.Series, is_nominal: bool) -> pd.Series:
    y = _spelled_one_way(y)
    classes, target = y.unique(), y.name
    if len(classes) < 2:
        held = f"only one class, {classes[0]!r}" if len(classes) else "no labels"
        raise InputError(f"the target {target!r} has {held}. Check `target`: two are needed.")
    if not is_nominal and is_continuous(y):
        raise InputError(
            f"the target {target!r} looks continuous, with {len(classes):,} different numbers in "
            f"{len(y):,} rows. Set `target` to a column of classes, or list this one under "
            "`categorical` if its numbers are classes."
        )
    check_limit("classes", len(classes), f"Check that {target!r} is the right `target`.")
    return y


def _groups(column: pd.Series) -> pd.Series:
    if len(absent := column.index[column.isna() | (column == "?")]):
        raise InputError(
            f"{absent.name} {absent[0]} has no value in column {column.name!r}, which `group_by` "
            f"names. Give every row its group: {len(absent):,} lack one."
        )
    return _spelled_one_way(column)


def _spelled_one_way(column: pd.Series) -> pd.Series:
    """Texts that differ only in how their accents are stored all take the first spelling."""
    return column.groupby(column.str.normalize("NFC")).transform("first")


def _check_features(cells: Cells, names: list[str]) -> None:
    if not names and cells.sparse is None:
        raise InputError("it has no column besides the target. Check `separator` and `ignore`.")
    if nested := [name for name in names if cells.declared.get(name) == "relational"]:
        raise InputError(f"{listing(nested)} holds nested data. List it under `ignore`.")


def _describe_sparse(matrix: Any) -> list[dict[str, Any]]:
    if matrix is None:
        return []
    first, last = int(matrix.indices.min(initial=1) > 0), matrix.shape[1] - 1
    about = {"kind": "sparse", "first": first, "last": last, "empty_cells": 0}
    return [{"name": f"{first} to {last}"} | about]
