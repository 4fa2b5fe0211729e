"""Deciding whether a column of text holds numbers, dates or categories."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
import pandas as pd

from dichotomies.tables import values
from dichotomies.tables.cells import Cells, stacks
from dichotomies.tables.values import ISO_DATE, NUMBER

_ADVICE = values.Advice(column=" Or list the column under `categorical` or `ignore`.")
_DECLARED = {"number": "number", "nominal": "category", "text": "text"}


class Typed(NamedTuple):
    table: pd.DataFrame
    kinds: dict[str, str]  # "number", "date", "category" or "text"
    decimal: str


def typed(text: pd.DataFrame, cells: Cells, decimal: str | None, missing: Collection[str]) -> Typed:
    """Floats for numbers, days since 1970 for ISO dates, and categories for the rest."""
    kinds = {name: _DECLARED.get(cells.declared.get(name, ""), "") for name in text}
    numeric = _mostly_numbers(text[[name for name in text if not kinds[name]]])
    written = [*map(values.present, stacks(text[numeric]))]
    large = numeric if cells.may_group_with_points else []
    decimal = decimal or values.decimal_mark(written, _ADVICE, large) or "."
    with_point = map(values.present, stacks(text[[n for n in text if kinds[n] == "number"]]))
    blocks = values.number_columns(written, decimal, missing, _ADVICE)
    blocks += values.number_columns(with_point, ".", missing, _ADVICE)
    kinds |= dict.fromkeys(numeric, "number")
    for name in [name for name, kind in kinds.items() if kind != "number"]:
        column = text[name]
        if not kinds[name] and (present := values.present(column)).str.fullmatch(ISO_DATE).all():
            kinds[name], column = "date", values.dates(present, _ADVICE).reindex(text.index)
        elif kinds[name] == "text":
            column = column.str.normalize("NFC")
        else:
            known = column if kinds[name] else column.mask(column == "?")
            kinds[name], column = "category", known.str.normalize("NFC").astype("category")
        blocks.append(column.rename(name))
    return Typed(pd.concat([text[[]], *blocks], axis=1)[text.columns], kinds, decimal)


def is_continuous(labels: pd.Series) -> bool:
    """Whether the labels are numbers, and too many different ones to be classes."""
    distinct = values.present(labels.drop_duplicates())
    if len(distinct) <= 5 or not distinct.str.fullmatch(NUMBER).all():
        return False
    many, mostly_single = len(distinct) > 20, len(distinct) > len(labels) / 2
    fractional = distinct.str.contains(r"[.,][0-9]*[1-9]").any()
    return (many or mostly_single) if fractional else (many and mostly_single)


def _mostly_numbers(text: pd.DataFrame) -> list[str]:
    """The columns where what is no number is more likely a slip than a category."""
    names = []
    for present in map(values.present, stacks(text)):
        columns, across = present.index.levels[0], present.index.codes[0]
        filled = np.bincount(across, minlength=len(columns))
        numbers = np.bincount(across, present.str.fullmatch(NUMBER), len(columns))
        names += list(columns[(numbers > filled / 2) | (filled == 0)])
    return names
