"""From a column's texts to numbers, which may be amounts of a currency or a unit.

Arrow does the work, since a call to pandas for each of thousands of columns would take minutes.
"""

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from dichotomies.errors import InputError
from dichotomies.tables.cells import Floats, as_arrow, as_text, first_of, trimmed

# Among categories "NA" or "None" may well be one, so these count as missing among numbers alone.
NO_NUMBER = ["?", "-", ".", "na", "n/a", "#n/a", "nan", "nat", "null", "<null>", "none", "<na>"]
NO_NUMBER += ["–", "—", "--", "---"]
LARGEST = float(np.finfo(np.float32).max)  # decision trees work in single precision
_SPACES = " \u00a0\u202f"
_THOUSANDS = {".": f",'’{_SPACES}", ",": f".'’{_SPACES}"}  # for each decimal mark
_LAKHS = {".": "|[1-9][0-9]?(?:,[0-9][0-9])+,[0-9]{3}", ",": ""}  # India's 12,34,567
_NUMBER_WITH = {
    decimal: rf"[-+−]?(?:(?:(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{thousands}][0-9]{{3}})+"
    rf"{_LAKHS[decimal]})(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)(?:[eE][-+]?[0-9]+)?"
    "|(?i:inf|infinity)|∞)"
    for decimal, thousands in _THOUSANDS.items()
}
NUMBER = "|".join(_NUMBER_WITH.values())
_CURRENCY = (
    r"[A-Z]{0,2}[$€£¥₹₩₽₺₪฿]|(?:Rs|kr|Fr)\.?|zł|Kč|USD|EUR|GBP|JPY|CNY|CHF|CAD|AUD|NZD|INR|BRL|MXN"
    "|SEK|NOK|DKK|PLN|CZK|HUF|RUB|TRY|ZAR|KRW|SGD|HKD"
)
# Only known units count, and one letter only after a space: 3rd, 4WD and 10g may well be codes.
_UNIT = (
    rf"[{_SPACES}]*(?:{_CURRENCY}|[%‰]|°[CF]?|[kmµ]g|lbs?|oz|[kcmµn]m|ft|mi|[kc]?m[²³]|ha|m[lL]|ms"
    rf"|min|km/h|m/s|mph|rpm|[kMGT]B|[kMG]?Hz|[kM]Wh?|kcal|[hk]Pa|mmHg|ppm)|[{_SPACES}]+[gtmlLshWV]"
)
_AMOUNT = (
    rf"(?P<sign>[-+−(]?)(?P<before>{_CURRENCY}|%)?[{_SPACES}]*(?P<digits>\(?(?:{NUMBER})\)?|[-–])"
    rf"(?P<after>{_UNIT})?(?P<end>\)?)"
)
_NOTHING = pa.scalar(None, pa.string())


class Advice(NamedTuple):
    """What to do about a cell, which depends on the options that the caller offers."""

    mark: str = "Set `decimal` to '.' or ','."
    order: str = "Set `date_order` to {}."
    value: str = "Mend the value, or list it under `missing`."
    column: str = ""  # a way out that concerns the whole column


class Digits(NamedTuple):
    """A column on its way to numbers."""

    written: pd.Series
    cells: pa.Array  # without their units, and null where there is no value
    units: pa.Array | None = None  # each cell's, unless all are bare numbers
    plain: Floats | None = None  # the values, if every cell is a number as Python writes them

    def first(self, chosen: pa.Array) -> str:
        return first_of(self.written.iloc[[pc.index(chosen, True).as_py()]])


def present(column: pd.Series) -> pd.Series:
    """The cells that are not a usual mark for a missing number."""
    return column[column.notna() & ~column.str.lower().isin(NO_NUMBER)]


def without(column: pd.Series, missing: Collection[str]) -> pd.Series:
    """The column, with the user's own marks for a missing value taken out."""
    if not missing:
        return column
    if pd.api.types.is_numeric_dtype(column):
        pointed = [re.sub(r",(?!\d{3}$)", ".", mark) for mark in missing]  # 9,999 is not 9.999
        marks = pd.to_numeric(pd.Series(pointed), errors="coerce")
        return column.mask(column.astype(np.float64).isin(marks.dropna()))
    # Among decimals, -999 is written -999.0 or -999,00.
    whole = column.str.strip().str.replace(r"^(-?[0-9]+)[.,]00?$", r"\1", regex=True)
    return column.mask(column.str.strip().isin(missing) | whole.isin(missing))


def cleaned(column: pd.Series, missing: Collection[str]) -> pd.Series:
    """The cells as text without spaces round it, and NaN for those that have no value."""
    text = as_text(column).str.strip()
    return without(text.mask(text == ""), missing)


def digits(column: pd.Series) -> Digits:
    cells = as_arrow(column)
    if (plain := _plain(cells)) is not None:
        return Digits(column, cells, plain=plain)
    cells = trimmed(cells)
    cells = pc.if_else(pc.is_in(pc.utf8_lower(cells), pa.array(NO_NUMBER)), _NOTHING, cells)
    if (plain := _plain(cells)) is not None or pc.all(_fits(cells, NUMBER), min_count=0).as_py():
        return Digits(column, cells, plain=plain)
    sign, before, bare, after, end = pc.extract_regex(cells, f"^{_AMOUNT}$").flatten()
    # Accountants write a loss in brackets, and nothing as a dash.
    bare = pc.replace_substring_regex(_joined(sign, bare, end), r"^\((.*)\)$", r"-\1")
    bare = pc.replace_substring_regex(bare, "^[-–]$", "0")
    return Digits(column, pc.coalesce(bare, cells), trimmed(_joined(before, after)))


def are_mostly_numbers(column: Digits) -> bool:
    """Whether what is no number is more likely a slip than a category."""
    return column.units is None or pc.mean(_fits(column.cells, NUMBER)).as_py() > 0.5


def unit_of(column: Digits, advice: Advice) -> str:
    """A number without one counts in the others' unit. But 0.2 beside 17% may mean 20%."""
    if column.units is None or not (units := column.units.drop_null().unique().to_pylist()):
        return ""
    others = pc.not_equal(column.units, units[0])
    if units == ["%"]:
        others = pc.and_(pc.is_null(column.units), _fits(column.cells, "[-+−]?[0-9.,]*[1-9].*"))
    if pc.any(others).as_py():
        first = column.first(pc.equal(column.units, units[0]))
        raise InputError(f"{first}, but {column.first(others)}. Use one unit.{advice.column}")
    return units[0]


def decimal_mark(
    columns: Iterable[Digits], advice: Advice, large: Collection[str], usual: dict[str, str]
) -> str | None:
    """The mark under which all numbers make sense, or None if no number has a mark.

    1,234 and 1.234 make sense under both. A comma is doubted, and so is a point in the `large`
    columns or beside a number like 950, unless the column has a `usual` mark.
    """
    proof: dict[str, str] = {}
    doubts, assumed = [], None
    for column in columns:
        if "." in proof and column.plain is not None:
            continue
        point, comma = (_fits(column.cells, _NUMBER_WITH[mark]) for mark in ".,")
        for mark, only in ((".", pc.and_not(point, comma)), (",", pc.and_not(comma, point))):
            if mark not in proof and pc.any(only).as_py():
                proof[mark] = column.first(only)
        either = pc.and_(point, _fits(column.cells, ".*[.,].*"))
        if proof or not pc.any(either).as_py():
            continue
        assumed, name = usual.get(column.written.name, assumed or "."), column.written.name
        if name not in large and not pc.any(_fits(column.cells, "[0-9]{3}")).as_py():
            either = pc.and_(either, pc.match_substring(column.cells, ","))
        # No one gives dollars or pounds with a decimal comma and three places.
        either = pc.and_not(either, _fits(as_arrow(column.written), r".*[$£¥₹].*,.*"))
        if name not in usual and pc.any(either).as_py():
            doubts.append(column.first(either))
    if len(proof) > 1:
        cause = f"{proof[',']}, but {proof['.']}"
        raise InputError(f"{cause}. Write all numbers one way.{advice.column}")
    if doubts and not proof:
        cause = f"{doubts[0]}, where the mark may stand for decimals or for thousands"
        raise InputError(f"{cause}. {advice.mark}")
    return next(iter(proof), assumed)


def numbers(column: Digits, decimal: str, advice: Advice) -> Floats:
    if column.plain is not None and decimal == ".":
        return column.plain
    if pc.any(wrong := pc.invert(_fits(column.cells, _NUMBER_WITH[decimal]))).as_py():
        if pc.any(texts := pc.invert(_fits(column.cells, NUMBER))).as_py():
            cause = f"{column.first(texts)}, which holds numbers"
            raise InputError(f"{cause}. {advice.value}{advice.column}")
        raise InputError(
            f"{column.first(wrong)}, but the decimal mark is {decimal!r}. "
            f"Write all numbers one way, or check `decimal`.{advice.column}"
        )
    plain = pc.replace_substring_regex(column.cells, f"[{_THOUSANDS[decimal]}+]", "")
    for old, new in ((decimal, "."), ("−", "-"), ("∞", "inf")):
        plain = pc.replace_substring(plain, old, new)
    return np.asarray(plain.cast(pa.float64()))


def _plain(cells: pa.Array) -> Floats | None:
    try:
        cells[:20].cast(pa.float64())  # Arrow would word an error for every cell
        values = cells.cast(pa.float64())
    except pa.ArrowInvalid:
        return None
    return None if pc.any(pc.is_nan(values)).as_py() else np.asarray(values)


def _fits(cells: pa.Array, pattern: str) -> pa.Array:
    return pc.match_substring_regex(cells, f"^(?:{pattern})$")


def _joined(*parts: pa.Array) -> pa.Array:
    return pc.binary_join_element_wise(*parts, "")
