"""A record of how the training file's columns were read, and reading new rows in the same way."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from dichotomies.errors import InputError
from dichotomies.io import values
from dichotomies.io.cells import composed, first_of, listing, matching
from dichotomies.io.columns import Typed

Schema = dict[str, Any]  # plain JSON; docs/files.md lists the keys
_TABLE_ADVICE = values.Advice("Convert the column to numbers.", "Mend the value, or make it NaN.")


def describe_columns(features: Typed) -> list[dict[str, Any]]:
    columns = []
    for name, column in features.table.items():
        about = {"name": name, "kind": features.kinds[name]}
        if about["kind"] == "category":
            about["categories"] = in_order(column)
        columns.append(about | {"empty_cells": int(column.isna().sum())})
    return columns


def in_order(column: pd.Series) -> list[str]:
    """The distinct texts, in an order that ignores that of the rows."""
    texts = sorted(column.dropna().unique())
    if numbers := spelled_numbers(texts):
        texts = [text for _, text in sorted(zip(numbers, texts, strict=True))]
    return texts


def spelled_numbers(texts: list[str]) -> list[float]:
    """The numbers that the texts spell, unless one spells none or two spell the same."""
    try:
        numbers = [float(text) for text in texts]
    except ValueError:
        return []
    return numbers if np.isfinite(numbers).all() and len(set(numbers)) == len(texts) else []


class NewRows:
    """Types the chunks of one file, or one DataFrame, as `schema` says, and notes what is odd."""

    def __init__(
        self, schema: Schema, decimal: str | None = None, advice: values.Advice = _TABLE_ADVICE
    ) -> None:
        self.schema, self.decimal, self.advice = schema, decimal, advice
        self.columns = {c["name"]: c for c in schema["columns"] if c["kind"] != "sparse"}
        self.rows = self.empty_rows = 0
        self.filled: Counter[str] = Counter()
        self.unseen_rows: Counter[str] = Counter()
        self.unseen: defaultdict[str, dict[str, None]] = defaultdict(dict)  # the first few

    def typed(self, table: pd.DataFrame, declared: dict[str, str] | None = None) -> pd.DataFrame:
        """The model's columns, with NaN for what is missing and for unseen categories.

        A column may hold text, or be typed already. `declared` is as in `Cells`.
        """
        found = self._matched(table)
        cells = {name: self._cleaned(table[found[name]].rename(name)) for name in self.columns}
        filled = pd.DataFrame(cells, table.index).notna()
        self.rows += len(table)
        self.empty_rows += int((~filled.any(axis=1)).sum())
        self.filled.update(filled.sum().to_dict())
        written = {
            name: values.present(column)
            for name, column in cells.items()
            if self.columns[name]["kind"] == "number" and _is_text(column)
        }
        with_point = {name for name in written if (declared or {}).get(found[name]) == "number"}
        self.decimal = self.decimal or values.decimal_mark(
            (written[name] for name in written if name not in with_point),
            self.advice,
            self.schema["decimal"],
        )
        for name, column in cells.items():
            kind = self.columns[name]["kind"]
            if name in written:
                decimal = "." if name in with_point else self.decimal or "."
                column = values.numbers(written[name], decimal, self.advice)
            cells[name] = getattr(self, f"_as_{kind}")(column.rename(name))
        return pd.DataFrame(cells, table.index)

    def warnings(self) -> Iterator[str]:
        for name, count in self.unseen_rows.items():
            yield (
                f"column {name!r} has categories unseen in training, in {count:,} of {self.rows:,} "
                f"rows. They count as missing: {listing(list(self.unseen[name])[:10])}."
            )
        if not self.rows or not self.columns:
            return
        if empty := [name for name in self.columns if self._is_used(name) > self.filled[name]]:
            yield f"these columns have no values, so the training data fill in: {listing(empty)}."
        if self.empty_rows:
            yield (
                f"{self.empty_rows:,} of {self.rows:,} rows have no value in any of the model's "
                "columns, so their predictions rest on nothing."
            )

    def _matched(self, table: pd.DataFrame) -> dict[str, Any]:
        """The label of each of the model's columns in `table`."""
        labels = {str(label): label for label in table.columns}
        found = matching(self.columns, labels, self.schema["file_columns"])
        if absent := [name for name in self.columns if name not in found]:
            raise InputError(
                f"the model needs {'columns' if len(absent) > 1 else 'a column'} named "
                f"{listing(absent)}, but the columns are {listing(labels)}."
            )
        if twice := set(map(str, table.columns[table.columns.duplicated()])) & {*found.values()}:
            raise InputError(f"two columns are named {min(twice)!r}. Rename one.")
        return {name: labels[label] for name, label in found.items()}

    def _is_used(self, name: str) -> bool:
        return self.columns[name]["empty_cells"] < self.schema["rows"]

    def _cleaned(self, column: pd.Series) -> pd.Series:
        """Numbers and times as they are, and all else as trimmed text without missing marks."""
        if not self._is_used(column.name) or column.isna().all():
            return pd.Series(np.nan, column.index, name=column.name)
        if isinstance(column.dtype, pd.CategoricalDtype) or column.dtype == object:
            column = column.astype(object).infer_objects()
        kind = self.columns[column.name]["kind"]
        is_time, is_number = types.is_datetime64_any_dtype(column), types.is_numeric_dtype(column)
        if (kind, is_time) == ("date", True) or (is_number and kind in ("number", "date")):
            return column
        text = column.astype("str").str.strip()
        return values.without(text.mask(text == ""), self.schema["missing"])

    def _as_number(self, column: pd.Series) -> pd.Series:
        numbers = values.without(column.astype(np.float64), self.schema["missing"])
        values.check_finite(numbers, numbers, self.advice)
        return numbers

    def _as_date(self, column: pd.Series) -> pd.Series:
        if _is_text(column):
            return values.dates(values.present(column), self.advice)
        if types.is_datetime64_any_dtype(column):
            return values.days(column)
        if not types.is_float_dtype(column):  # floats are days since 1970, as from `read_dataset`
            raise InputError(f"{first_of(column.dropna())}, which is no date like 2031-12-24.")
        values.check_finite(column, column, self.advice)
        return column.astype(np.float64)

    def _as_text(self, column: pd.Series) -> pd.Series:
        return column.astype("str").str.normalize("NFC")

    def _as_category(self, column: pd.Series) -> pd.Series:
        known = self.columns[column.name]["categories"]
        codes, texts = pd.factorize(column)
        places = pd.Index(known, dtype="str").get_indexer([composed(text) for text in texts])
        if (places < 0).any():
            # Programs respell what they take for a value: 01 as 1 or 1.0, TRUE as True.
            meanings = pd.Series(range(len(known)), [_meaning(text) for text in known])
            unique = meanings[~meanings.index.duplicated(keep=False)].to_dict()
            for at in np.flatnonzero(places < 0):
                places[at] = unique.get(_meaning(texts[at]), -1)
        if len(unseen := np.flatnonzero((places < 0) & (texts != "?"))):
            self.unseen_rows[column.name] += int(np.isin(codes, unseen).sum())
            self.unseen[column.name] |= dict.fromkeys(texts[unseen[:10]])
        categories = pd.Categorical.from_codes(np.append(places, -1)[codes], known)
        return pd.Series(categories, column.index)


def _is_text(column: pd.Series) -> bool:
    return isinstance(column.dtype, pd.StringDtype)


def _meaning(text: str) -> str:
    if text.lower() in ("true", "false"):
        return text.lower()
    if text.isascii() and text.lstrip("+-").replace(".", "", 1).isdecimal():
        whole, _, fraction = text.removeprefix("+").partition(".")
        return f"{whole.lstrip('0')}.{fraction.rstrip('0')}"
    return text.removesuffix(" 00:00:00")
