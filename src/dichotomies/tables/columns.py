"""Deciding what a column holds, and reading numbers and dates alike in training and afterwards."""

import re
from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from pandas.api import types

from dichotomies.errors import InputError
from dichotomies.tables import dates, values
from dichotomies.tables.cells import Cells, Floats, as_text, first_of
from dichotomies.tables.options import Options

Column = dict[str, Any]  # plain JSON: its name, its kind, and what training has shown of it
_ADVICE = values.Advice(column=" Or list the column under `categorical` or `ignore`.")
_FIRST_COMPACT_DATE = 19_000_101


class ColumnReader:
    """Reads the numbers and dates of one file, and holds its later chunks to the same spelling."""

    def __init__(self, options: Options, advice: values.Advice, usual_decimal: str = ".") -> None:
        self.options, self.advice, self.usual_decimal = options, advice, usual_decimal
        self.decimal = options.decimal
        self.noted: defaultdict[str, Column] = defaultdict(dict)  # each column's unit or format

    def read(self, columns: list[tuple[Column, pd.Series]], cells: Cells) -> dict[str, Floats]:
        """Floats for the numbers among them, and days since 1970 for the dates, typed or not."""
        found, written = {}, []
        for about, column in columns:
            if about["kind"] not in ("number", "date"):
                continue
            if column.dtype == object or column.dtype == "category":  # which may hide either
                column = column.astype(object).infer_objects()
            if about["kind"] == "date":
                found[about["name"]] = self._days(about, column)
            elif types.is_numeric_dtype(column.dtype):
                found[about["name"]] = self._finite(column.to_numpy(float, na_value=np.nan), column)
            else:
                text = values.without(as_text(column), self.options.missing)
                written.append((about, values.digits(text)))
        self._find_marks([pair for pair in written if not _is_declared(pair[1], cells)], cells)
        for about, digits in written:
            mark = "." if _is_declared(digits, cells) else self.decimal or "."
            numbers = values.numbers(digits, mark, self.advice)
            found[about["name"]] = self._finite(numbers, digits.written)
        for about, column in columns:
            # A DataFrame may come from `read_dataset`, which drops the sign.
            if about.get("unit") == "%" and self.options.wanted:
                self._check_percent(about, found[about["name"]], column)
        return found

    def _find_marks(self, written: list[tuple[Column, values.Digits]], cells: Cells) -> None:
        """Each column's unit, and the file's decimal mark."""
        usual: dict[str, str] = {}
        for about, digits in written:
            if not (unit := values.unit_of(digits, self.advice)):
                continue
            # Plain numbers up to 1 in training may have been the same shares.
            were_shares = unit == "%" and about.get("high", 2) <= 1
            known = about.get("unit", "fractions" if were_shares else unit)
            if unit != (known := self.noted[about["name"]].setdefault("unit", known)):
                first = digits.first(pc.is_valid(digits.units))
                raise InputError(f"{first}, which was in {known} before. Use one unit.")
            if "unit" in about:
                usual[digits.written.name] = self.usual_decimal
        if not self.decimal:
            large = {d.written.name for about, d in written if self._may_be_large(about, cells)}
            self.decimal = values.decimal_mark((d for _, d in written), self.advice, large, usual)

    def _may_be_large(self, about: Column, cells: Cells) -> bool:
        """Whether 4.531 may well mean 4531 in this column."""
        if self.usual_decimal != "." or "low" not in about:
            return self.usual_decimal != "." or cells.may_group_with_points
        return about["high"] >= 500 and (about["whole"] or about["low"] >= 100)

    def _check_percent(self, about: Column, numbers: Floats, column: pd.Series) -> None:
        """A spreadsheet stores 17% as 0.17."""
        if "low" not in about or "unit" in self.noted[about["name"]]:
            return
        as_share = 1.5 * max(about["high"], -about["low"]) / 100
        if (is_given := np.abs(numbers) > 0).any() and np.nanmax(np.abs(numbers)) <= as_share:
            raise InputError(
                f"{first_of(column[is_given])}, which was in % in training, so it may mean a "
                "hundred times as much. Write its cells with % signs, as a CSV file has them."
            )

    def _finite(self, numbers: Floats, written: pd.Series) -> Floats:
        if self.options.missing:
            numbers = values.without(pd.Series(numbers), self.options.missing).to_numpy()
        if (is_infinite := np.abs(numbers) > values.LARGEST).any():
            cause = f"{first_of(written[is_infinite])}, which is infinite or beyond 3.4e38"
            raise InputError(f"{cause}. {self.advice.value}")
        return numbers

    def _days(self, about: Column, column: pd.Series) -> Floats:
        if types.is_datetime64_any_dtype(column):
            return dates.days(column).to_numpy(float, na_value=np.nan)
        if types.is_float_dtype(column):
            numbers = self._finite(column.to_numpy(float, na_value=np.nan), column)
            if not (numbers >= _FIRST_COMPACT_DATE).any():
                return numbers  # days since 1970, as `read_dataset` gives them
            column = column.map("{:.0f}".format).mask(np.isnan(numbers))
        texts = values.present(values.cleaned(column, self.options.missing))
        noted, order = self.noted[about["name"]], self.options.date_order
        usual = noted.get("format", about.get("format"))
        days, spelling = dates.dates(texts, usual, order, self.advice, "format" in noted)
        if spelling:
            noted["format"] = spelling
        return days.reindex(column.index).to_numpy(float)


def typed(
    table: pd.DataFrame, cells: Cells, options: Options
) -> tuple[pd.DataFrame, list[Column], str]:
    """The training file's features, their description, and its decimal mark."""
    given = [
        ({"name": name, "kind": cells.declared.get(name) or _kind(column)}, column)
        for name, column in table.items()
    ]
    reader, columns = ColumnReader(options, _ADVICE), []
    found: dict[str, Floats | pd.Series] = {**reader.read(given, cells)}
    for about, column in given:
        name, kind = about["name"], about["kind"]
        if kind in ("category", "text"):
            column = as_text(column).str.normalize("NFC")
            column = column if cells.declared.get(name) else column.mask(column == "?")
            found[name] = column if kind == "text" else column.astype("category")
        columns.append(about | _described(kind, found[name]) | reader.noted[name])
    return pd.DataFrame(found, table.index, table.columns), columns, reader.decimal or "."


def in_order(column: pd.Series) -> list[str]:
    """The distinct texts, in an order that ignores that of the rows."""
    texts = sorted(column.dropna().unique())
    if numbers := _spelled_numbers(texts):
        texts = [text for _, text in sorted(zip(numbers, texts, strict=True))]
    return texts


def category_values(categories: list[str]) -> Floats:
    """The float that stands for each category. The position -1 picks the NaN at the end."""
    return np.array([*(_spelled_numbers(categories) or range(len(categories))), np.nan])


def is_continuous(labels: pd.Series) -> bool:
    """Whether the labels are numbers, and too many different ones to be classes."""
    distinct = values.present(labels.drop_duplicates())
    if len(distinct) <= 5 or not distinct.str.fullmatch(values.NUMBER).all():
        return False
    many, mostly_single = len(distinct) > 20, len(distinct) > len(labels) / 2
    fractional = distinct.str.contains(r"[.,][0-9]*[1-9]").any()
    return (many or mostly_single) if fractional else (many and mostly_single)


def _is_declared(digits: values.Digits, cells: Cells) -> bool:
    """Whether the file says that these are numbers, which then have a decimal point."""
    return cells.declared.get(digits.written.name) == "number"


def _kind(column: pd.Series) -> str:
    if types.is_numeric_dtype(column.dtype):
        return "number"
    digits = values.digits(column := as_text(column))  # a folder's files may differ in their types
    first = digits.cells.drop_null()[:1].to_pylist()  # which spares most columns a slow test
    if first and re.fullmatch(dates.DATE, first[0]) and dates.are_dates(values.present(column)):
        return "date"
    return "number" if values.are_mostly_numbers(digits) else "category"


def _described(kind: str, column: Floats | pd.Series) -> Column:
    about: Column = {}
    if kind == "category":
        about["categories"] = in_order(column)
    elif kind == "number" and len(known := column[~np.isnan(column)]):
        about |= {"low": known.min().item(), "high": known.max().item()}
        about["whole"] = not (known % 1).any()
    return about | {"empty_cells": int(pd.isna(column).sum())}


def _spelled_numbers(texts: list[str]) -> list[float]:
    """The numbers that the texts spell, unless one spells none or two spell the same."""
    try:
        numbers = [float(text) for text in texts]
    except ValueError:
        return []
    return numbers if np.isfinite(numbers).all() and len(set(numbers)) == len(texts) else []
