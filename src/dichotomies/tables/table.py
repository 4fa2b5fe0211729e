"""From a file's cells and the user's options to features, labels and groups."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dichotomies.errors import InputError
from dichotomies.tables.cells import Cells, as_text, listing, named_by, naming
from dichotomies.tables.columns import is_continuous, typed
from dichotomies.tables.formats import read_cells
from dichotomies.tables.libsvm import first_index
from dichotomies.tables.limits import check_limit
from dichotomies.tables.margins import check_margins
from dichotomies.tables.matrix import Sparse
from dichotomies.tables.options import Options
from dichotomies.tables.schema import SCHEMA_VERSION, Schema
from dichotomies.tables.values import without

_DEFAULTS = Options()


@dataclass
class Table:
    X: pd.DataFrame  # floats, categories, and strings for free text
    y: pd.Series
    options: Options  # with the columns named as the file names them
    folds: NDArray[np.int64]  # each row's test fold in the file's own partition, or empty
    sparse: Sparse  # the features of a wide LIBSVM file from its first index on, or None
    schema: Schema
    nominal: list[str]  # the columns that the file or the user declares to hold categories
    ignored: pd.DataFrame  # columns that are no features, but may still name groups
    warnings: list[str]  # those that came up while reading
    groups: pd.Series | None = None
    order: pd.Series | None = None  # each row's time

    def leave_out(self, reasons: dict[str, str]) -> None:
        """These features, unless the user has named them under `feature`."""
        reasons = {name: why for name, why in reasons.items() if name not in self.options.feature}
        if len(reasons) == len(self.schema["columns"]):
            why = next(iter(reasons.values()))
            raise InputError(f"no feature is left without {listing(reasons)}: {why}.")
        self.ignored = self.ignored.join(self.X[[*reasons]])
        self.X = self.X.drop(columns=[*reasons])
        self.schema["columns"] = [c for c in self.schema["columns"] if c["name"] not in reasons]
        self.schema["left_out"] += [{"name": name, "reason": why} for name, why in reasons.items()]


def read_table(
    path: str | Path, options: Options = _DEFAULTS, only: NDArray[np.bool_] | None = None
) -> Table:
    """`read_dataset`, with all else that is known. `only` picks among the rows with a label."""
    with naming(path):
        named = [key for key in ("group_by", "order_by", "folding") if getattr(options, key)]
        if len(named) > 1:
            raise InputError(f"`{named[0]}` and `{named[1]}` each decide the folds. Keep one.")
        if options.group_pattern and not options.group_by:
            raise InputError("`group_pattern` needs `group_by`, which names its column.")
        cells = read_cells(Path(path), options)
        table = _table(cells, _resolved(options, cells), only)
        if name := table.options.order_by:
            if name not in table.X or table.X[name].dtype != float or table.X[name].hasnans:
                raise InputError(f"`order_by` needs a number or a date in every row of {name!r}.")
            table.order = table.X[name]
            table.leave_out({name: "it orders the rows"})
        return table


def _resolved(options: Options, cells: Cells) -> Options:
    """The options with the file's own spelling of each column's name, and with the target."""
    names, found = cells.text.columns, options._asdict()
    for key in ("categorical", "text", "ignore", "feature"):
        found[key] = named_by(f"`{key}`", found[key], names)
    for key in ("group_by", "order_by", "target"):
        found[key] = None if found[key] is None else named_by(f"`{key}`", [found[key]], names)[0]
    if found["target"] is None and len(cells.outputs) > 1:
        raise InputError(f"it has several outputs: {listing(cells.outputs)}. Set `target`.")
    target = found["target"] = found["target"] or (cells.outputs or [names[-1]])[0]
    if target == found["group_by"] or target in found["text"]:
        key = "text" if target in found["text"] else "group_by"
        raise InputError(f"{target!r} is the target, and is named by `{key}`. Set `target`.")
    ignored = {*found["ignore"]} - {target, found["group_by"]}
    if twice := [name for name in names[names.duplicated()] if name not in ignored]:
        raise InputError(
            f"two columns are named {twice[0]!r}. Rename one, or list the name under `ignore`."
        )
    return Options(**found)


def _table(cells: Cells, options: Options, only: NDArray[np.bool_] | None) -> Table:
    target, group = str(options.target), options.group_by
    cells.declared |= dict.fromkeys(options.categorical, "category")
    cells.declared |= dict.fromkeys(options.text, "text")
    text = cells.text.loc[:, ~cells.text.columns.duplicated()]
    text = text.apply(without, missing=options.missing) if options.missing else text
    if cells.is_grid:
        check_margins(text.drop(columns=[*{*options.ignore} - {target}]), target, options)
    rows, warnings = np.flatnonzero(text[target].notna()), list(cells.warnings)
    if unlabelled := len(text) - len(rows):
        warnings.append(f"rows with no value for the target {target!r} are left out: {unlabelled}.")
    y = _labels(text[target].iloc[rows], cells.declared.get(target) == "category")
    options = options._replace(class_order=_class_order(options.class_order, y))
    rows, y = (rows, y) if only is None else (rows[only], y[only])
    text = text.iloc[rows] if len(rows) < len(text) else text

    left_out = cells.left_out | dict.fromkeys(options.ignore, "it is listed under ignore")
    left_out |= {group: "it names the groups"} if group else {}
    left_out.pop(target, None)
    names = [name for name in text if name != target and name not in left_out]
    if not names and cells.sparse is None:
        raise InputError("it has no column besides the target. Check `separator` and `ignore`.")
    if nested := [name for name in names if cells.declared.get(name) == "nested"]:
        raise InputError(f"{listing(nested)} holds nested data. List it under `ignore`.")
    X, columns, decimal = typed(text[names], cells, options)
    if (sparse := cells.sparse) is not None:
        first, last = first_index(sparse[rows]), sparse.shape[1] - 1
        sparse, about = sparse[rows, first:], {"name": f"{first} to {last}", "kind": "sparse"}
        columns.append(about | {"first": first, "last": last, "empty_cells": 0})
    schema = {
        "version": SCHEMA_VERSION,
        "target": target,
        "group_by": group,
        "rows": len(y),
        "missing": [*options.missing],
        "decimal": decimal,
        "file_columns": list(cells.text.columns),
        "has_header": len(cells.unnamed) < cells.text.shape[1],
        "columns": columns,
        "left_out": [{"name": name, "reason": reason} for name, reason in left_out.items()],
    }
    ignored = {name: as_text(text[name]) for name in left_out if name in options.ignore}
    return Table(
        X=X.reset_index(drop=True),
        y=y.reset_index(drop=True),
        options=options,
        folds=np.array(cells.folds)[rows] if any(cells.folds) else np.empty(0, np.int64),
        sparse=sparse,
        schema=schema,
        nominal=[name for name in names if cells.declared.get(name) == "category"],
        ignored=pd.DataFrame(ignored, text.index).reset_index(drop=True),
        warnings=warnings,
        groups=_groups(as_text(text[group]), options.group_pattern) if group else None,
    )


def _labels(y: pd.Series, is_nominal: bool) -> pd.Series:
    y = _spelled_one_way(as_text(y))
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


def _class_order(given: Sequence[str], y: pd.Series) -> Sequence[str]:
    labels = [label.strip() for label in given[0].split(",")] if len(given) == 1 else given
    if labels and sorted(labels) != (classes := sorted(y.unique())):
        raise InputError(f"`class_order` must name each class once: {listing(classes)}.")
    return labels


def _groups(column: pd.Series, pattern: str | None) -> pd.Series:
    if len(absent := column.index[column.isna() | (column == "?")]):
        raise InputError(
            f"{absent.name} {absent[0]} has no value in column {column.name!r}, which `group_by` "
            f"names. Give every row its group: {len(absent):,} lack one."
        )
    cells = _spelled_one_way(column).reset_index(drop=True)
    if not pattern:
        return cells
    try:
        search = re.compile(pattern).search
    except re.error as error:
        raise InputError(f"`group_pattern` is no regular expression ({error}).") from None
    groups = cells.map(lambda cell: (search(cell) or [""])[0])
    if len(unmatched := cells[groups == ""]):
        raise InputError(f"`group_pattern` matches nothing in {unmatched.iloc[0][:60]!r}.")
    return groups


def _spelled_one_way(column: pd.Series) -> pd.Series:
    """Texts that differ only in how their accents are stored all take the first spelling."""
    return column.groupby(column.str.normalize("NFC")).transform("first")
