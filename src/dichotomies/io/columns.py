"""Deciding whether a column of text holds numbers, dates or categories."""

from collections.abc import Collection
from typing import NamedTuple

import pandas as pd

from dichotomies.io import values
from dichotomies.io.values import ISO_DATE, NUMBER

_ADVICE = values.Advice(column=" Or list the column under `categorical` or `ignore`.")


class Typed(NamedTuple):
    table: pd.DataFrame
    kinds: dict[str, str]  # "number", "date", "category" or "text"
    decimal: str


def typed(
    text: pd.DataFrame, declared: dict[str, str], decimal: str | None, missing: Collection[str]
) -> Typed:
    """Floats for numbers, days since 1970 for ISO dates, and categories for the rest."""
    present = {
        name: values.present(column)
        for name, column in text.items()
        if declared.get(name) not in ("nominal", "text")
    }
    kinds = {name: _kind(declared.get(name), present.get(name)) for name in text}
    written = (present[name] for name in text if kinds[name] == "number" and name not in declared)
    decimal = decimal or values.decimal_mark(written, _ADVICE) or "."
    columns = {}
    for name, column in text.items():
        if kinds[name] == "number":
            numbers = values.numbers(present[name], "." if name in declared else decimal, _ADVICE)
            columns[name] = values.without(numbers, missing)
        elif kinds[name] == "date":
            columns[name] = values.dates(present[name], _ADVICE)
        elif kinds[name] == "category":
            known = column if name in declared else column.mask(column == "?")
            columns[name] = known.str.normalize("NFC").astype("category")
        else:
            columns[name] = column.str.normalize("NFC")
    return Typed(pd.DataFrame(columns, text.index), kinds, decimal)


def is_continuous(labels: pd.Series) -> bool:
    """Whether the labels are numbers, and too many different ones to be classes."""
    distinct = values.present(labels.drop_duplicates())
    if len(distinct) <= 5 or not distinct.str.fullmatch(NUMBER).all():
        return False
    many, mostly_single = len(distinct) > 20, len(distinct) > len(labels) / 2
    fractional = distinct.str.contains(r"[.,][0-9]*[1-9]").any()
    return (many or mostly_single) if fractional else (many and mostly_single)


def _kind(declared: str | None, present: pd.Series) -> str:
    if declared:
        return "category" if declared == "nominal" else declared
    # Among mostly numbers, the rest is more likely a slip than a category.
    if present.empty or present.str.fullmatch(NUMBER).mean() > 0.5:
        return "number"
    return "date" if present.str.fullmatch(ISO_DATE).all() else "category"
