"""A record of how the training file's columns were read, and reading new rows in the same way."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from dichotomies.errors import InputError
from dichotomies.tables import values
from dichotomies.tables.cells import Cells, as_text, composed, listing, matching, stacks, unstacked
from dichotomies.tables.columns import Typed

Schema = dict[str, Any]  # plain JSON; docs/files.md lists the keys
_TABLE_ADVICE = values.Advice("Convert the column to numbers.", "Mend the value, or make it NaN.")


def describe_columns(features: Typed) -> list[dict[str, Any]]:
    columns, gaps = [], features.table.isna().sum().to_dict()
    for name, column in features.table.items():
        about = {"name": name, "kind": features.kinds[name]}
        if about["kind"] == "category":
            about["categories"] = in_order(column)
        elif about["kind"] == "number" and len(known := column.dropna().to_numpy()):
            about |= {"low": known.min().item(), "high": known.max().item()}
            about["whole"] = not (known % 1).any()
        columns.append(about | {"empty_cells": gaps[name]})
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


def category_values(categories: list[str]) -> np.ndarray:
    """The float that stands for each category. The position -1 picks the NaN at the end."""
    return np.array([*(spelled_numbers(categories) or range(len(categories))), np.nan])


class NewRows:
    """Types the chunks of one file, or one DataFrame, as `schema` says, and notes what is odd."""

    def __init__(
        self, schema: Schema, decimal: str | None = None, advice: values.Advice = _TABLE_ADVICE
    ) -> None:
        self.schema, self.decimal, self.advice = schema, decimal, advice
        self.columns = {c["name"]: c for c in schema["columns"] if c["kind"] != "sparse"}
        self.rows = self.empty_rows = 0
        self.filled: Counter[str] = Counter()
        self.outside: Counter[str] = Counter()  # values outside the training range
        self.far: Counter[str] = Counter()  # and far outside it
        self.unseen_rows: Counter[str] = Counter()
        self.unseen: defaultdict[str, dict[str, None]] = defaultdict(dict)  # the first few

    def typed(self, table: pd.DataFrame, cells: Cells | None = None) -> pd.DataFrame:
        """The model's columns, with NaN for what is missing and for unseen categories.

        A column may hold text, or be typed already. `cells` says what is known of its file.
        """
        found = self._matched(table)
        table = table[list(found.values())].set_axis(list(found), axis=1)
        if loose := [name for name, kind in table.dtypes.items() if self._is_loose(name, kind)]:
            table[loose] = table[loose].astype(object).infer_objects()
        # A column that had no values in training cannot matter, whatever it holds now.
        if unused := [name for name in self.columns if not self._is_used(name)]:
            table[unused] = np.nan
        kinds = {name: column["kind"] for name, column in self.columns.items()}
        cells = cells or Cells(table)
        with_point = {name for name in found if cells.declared.get(found[name]) == "number"}
        numeric = [name for name in kinds if kinds[name] == "number"]
        large = [name for name in numeric if self._may_be_large(name, cells)]
        blocks = self._numbers(table[numeric], with_point, large)
        converters = {"date": self._as_date, "text": self._as_text, "category": self._as_category}
        for name in [name for name in kinds if kinds[name] != "number"]:
            blocks.append(converters[kinds[name]](table[name]).rename(name))
        typed = pd.concat(blocks, axis=1).reindex(table.index)[list(kinds)]
        filled = typed.notna()
        self.rows += len(table)
        self.empty_rows += int((~filled.any(axis=1)).sum())
        self.filled.update(filled.sum().to_dict())
        self._count_outside(typed[[name for name in numeric if "low" in self.columns[name]]])
        return typed

    def warnings(self) -> Iterator[str]:
        for name, count in self.unseen_rows.items():
            yield (
                f"column {name!r} has categories unseen in training, in {count:,} of {self.rows:,} "
                f"rows. They count as missing: {listing(list(self.unseen[name])[:10])}."
            )
        for name, count in self.outside.items():
            is_shifted = count >= 10 and count > self.filled[name] / 2
            if is_shifted or self.far[name] > self.filled[name] / 20:
                yield (
                    f"column {name!r} ran from {self.columns[name]['low']:g} to "
                    f"{self.columns[name]['high']:g} in training, and {count:,} of its "
                    f"{self.filled[name]:,} new values lie outside that range. Check their unit."
                )
        if not self.rows:
            return
        seen = {*+self.filled, *self.unseen}
        if empty := [name for name in self.columns if self._is_used(name) and name not in seen]:
            yield f"these columns have no values, so the training data fill in: {listing(empty)}."
        if self.empty_rows:
            yield (
                f"{self.empty_rows:,} of {self.rows:,} rows have no known value in any of the "
                "model's columns, so their predictions rest on nothing."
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

    def _may_be_large(self, name: str, cells: Cells) -> bool:
        """Whether 4.531 may well mean 4531 in this column."""
        about = self.columns[name]
        if self.schema["decimal"] != "." or "low" not in about:
            return self.schema["decimal"] != "." or cells.may_group_with_points
        return about["high"] >= 500 and (about["whole"] or about["low"] >= 100)

    def _count_outside(self, numbers: pd.DataFrame) -> None:
        """Far is more than the range's length away, or under a fifth of a positive range."""
        low, high = (np.array([self.columns[n][end] for n in numbers]) for end in ("low", "high"))
        new, span = numbers.to_numpy(np.float64), high - low
        is_far = (new < low - span) | (new > high + span) | ((new > 0) & (new < low / 5))
        for counter, found in ((self.outside, (new < low) | (new > high)), (self.far, is_far)):
            counter.update(dict(zip(numbers, found.sum(axis=0).tolist(), strict=True)))

    def _is_loose(self, name: str, dtype: Any) -> bool:
        """Whether the column's own type may hide numbers or times."""
        is_boxed = isinstance(dtype, pd.CategoricalDtype) or types.is_object_dtype(dtype)
        return is_boxed and self.columns[name]["kind"] in ("number", "date")

    def _cleaned(self, cells: pd.Series) -> pd.Series:
        """Trimmed text, without the marks for a missing value."""
        text = as_text(cells).str.strip()
        return values.without(text.mask(text == ""), self.schema["missing"])

    def _numbers(self, table: pd.DataFrame, with_point: set[str], large: list[str]) -> list[Any]:
        missing, advice = self.schema["missing"], self.advice
        ready = [name for name, dtype in table.dtypes.items() if types.is_numeric_dtype(dtype)]
        text = as_text(table.drop(columns=ready))
        is_declared = text.columns.isin(with_point)
        declared, written = (
            [values.present(self._cleaned(stack)) for stack in stacks(text.loc[:, chosen])]
            for chosen in (is_declared, ~is_declared)
        )
        self.decimal = self.decimal or values.decimal_mark(written, advice, large)
        blocks = values.number_columns(written, self.decimal or ".", missing, advice)
        blocks += values.number_columns(declared, ".", missing, advice)
        for stack in stacks(table[ready].astype(np.float64)):
            stack = values.without(stack, missing)
            values.check_finite(stack, stack, advice)
            blocks.append(unstacked(stack))
        return blocks

    def _as_date(self, column: pd.Series) -> pd.Series:
        if types.is_datetime64_any_dtype(column):
            return values.days(column)
        if not types.is_float_dtype(column):
            return values.dates(values.present(self._cleaned(column)), self.advice)
        days = column.astype(np.float64)  # since 1970, as `read_dataset` gives them
        values.check_finite(days, days, self.advice)
        return days

    def _as_text(self, column: pd.Series) -> pd.Series:
        return self._cleaned(column).str.normalize("NFC")

    def _as_category(self, column: pd.Series) -> pd.Series:
        known = self.columns[column.name]["categories"]
        codes, texts = pd.factorize(self._cleaned(column))
        places = places_among(known, texts)
        if len(unseen := np.flatnonzero((places < 0) & (texts != "?"))):
            self.unseen_rows[column.name] += int(np.isin(codes, unseen).sum())
            self.unseen[column.name] |= dict.fromkeys(texts[unseen[:10]])
        categories = pd.Categorical.from_codes(np.append(places, -1)[codes], known)
        return pd.Series(categories, column.index)


def places_among(known: list[str], texts: Any) -> np.ndarray:
    """Each text's position, or -1."""
    places = pd.Index(known, dtype="str").get_indexer([composed(text) for text in texts])
    if (places < 0).any():
        # Programs respell what they take for a value: 01 as 1 or 1.0, TRUE as True.
        meanings = pd.Series(range(len(known)), [_meaning(composed(text)) for text in known])
        unique = meanings[~meanings.index.duplicated(keep=False)].to_dict()
        for at in np.flatnonzero(places < 0):
            places[at] = unique.get(_meaning(composed(texts[at])), -1)
    return places


def _meaning(text: str) -> str:
    if text.lower() in ("true", "false"):
        return text.lower()
    if text.isascii() and text.lstrip("+-").replace(".", "", 1).isdecimal():
        whole, _, fraction = text.removeprefix("+").partition(".")
        return f"{whole.lstrip('0')}.{fraction.rstrip('0')}"
    return text.removesuffix(" 00:00:00")
