"""From the texts of a column, or of a stack of columns, to numbers or dates."""

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from dichotomies.errors import InputError
from dichotomies.tables.cells import first_of, unstacked

# Among categories "NA" or "None" may well be one, so these count as missing among numbers alone.
NO_NUMBER = ["?", "-", ".", "na", "n/a", "#n/a", "nan", "nat", "null", "<null>", "none", "<na>"]
# The marks that may group thousands, for each decimal mark.
_THOUSANDS = {".": ", \u00a0\u202f", ",": ". \u00a0\u202f"}
_NUMBER_WITH = {
    decimal: rf"[-+−]?((([0-9]+|[1-9][0-9]{{0,2}}([{thousands}][0-9]{{3}})+)([{decimal}][0-9]*)?"
    rf"|[{decimal}][0-9]+)([eE][-+]?[0-9]+)?|(?i:inf|infinity)|∞)"
    for decimal, thousands in _THOUSANDS.items()
}
NUMBER = "|".join(_NUMBER_WITH.values())
ISO_DATE = r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d[\d:.]*(Z|[-+]\d\d(:?\d\d)?)?)?"
LARGEST = float(np.finfo(np.float32).max)  # decision trees work in single precision


class Advice(NamedTuple):
    """What to do about a cell, which depends on the options that the caller offers."""

    mark: str = "Set `decimal` to '.' or ','."
    value: str = "Mend the value, or list it under `missing`."
    column: str = ""  # a way out that concerns the whole column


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
        return column.mask(column.isin(marks.dropna()))
    # Among decimals, -999 is written -999.0 or -999,00.
    whole = column.str.replace(r"^(-?[0-9]+)[.,]00?$", r"\1", regex=True)
    return column.mask(column.isin(missing) | whole.isin(missing))


def decimal_mark(stacks: Iterable[pd.Series], advice: Advice, large: Collection[str]) -> str | None:
    """The mark under which all numbers make sense, or None if no number has a mark.

    1,234 and 1.234 make sense under both. A point is doubted in the `large` columns, and
    beside a number like 950.
    """
    proof, doubts, is_marked = {}, [], False
    for stack in stacks:
        marked = stack[stack.str.contains("[.,]")]
        fits = {mark: marked.str.fullmatch(pattern) for mark, pattern in _NUMBER_WITH.items()}
        for mark, other in (".,", ",."):
            if len(only := marked[fits[mark] & ~fits[other]]):
                proof[mark] = only
        if not proof and len(either := marked[fits["."] & fits[","]]):
            is_marked = True
            with_hundreds = stack[stack.str.fullmatch("[0-9]{3}")].index.codes[0]
            is_beside = np.isin(either.index.codes[0], with_hundreds)
            is_large = either.index.get_level_values(0).isin(large)
            if len(doubted := either[either.str.contains(",") | is_beside | is_large]):
                doubts.append(doubted)
    if len(proof) > 1:
        cause = f"{first_of(proof[','])}, but {first_of(proof['.'])}"
        raise InputError(f"{cause}. Write all numbers one way.{advice.column}")
    if doubts and not proof:
        cause = f"{first_of(doubts[0])}, where the mark may stand for decimals or for thousands"
        raise InputError(f"{cause}. {advice.mark}")
    return next(iter(proof), "." if is_marked else None)


def numbers(texts: pd.Series, decimal: str, advice: Advice) -> pd.Series:
    if len(wrong := texts[~texts.str.fullmatch(_NUMBER_WITH[decimal])]):
        if wrong.str.fullmatch(NUMBER).iloc[0]:
            raise InputError(
                f"{first_of(wrong)}, but the decimal mark is {decimal!r}. "
                f"Write all numbers one way, or check `decimal`.{advice.column}"
            )
        raise InputError(f"{first_of(wrong)}, which holds numbers. {advice.value}{advice.column}")
    plain = texts
    if texts.str.contains(f"[{_THOUSANDS[decimal]},+−∞]").any():
        plain = texts.str.replace(f"[{_THOUSANDS[decimal]}+]", "", regex=True)
        for old, new in ((decimal, "."), ("−", "-"), ("∞", "inf")):
            plain = plain.str.replace(old, new)
    values = pd.Series(np.asarray(pa.array(plain).cast(pa.float64())), texts.index)
    check_finite(values, texts, advice)
    return values


def number_columns(
    stacks: Iterable[pd.Series], decimal: str, missing: Collection[str], advice: Advice
) -> list[pd.DataFrame]:
    return [unstacked(without(numbers(stack, decimal, advice), missing)) for stack in stacks]


def check_finite(values: pd.Series, as_written: pd.Series, advice: Advice) -> None:
    if (is_infinite := np.abs(values.to_numpy()) > LARGEST).any():
        cause = f"{first_of(as_written[is_infinite])}, which is infinite or beyond 3.4e38"
        raise InputError(f"{cause}. {advice.value}")


def dates(texts: pd.Series, advice: Advice) -> pd.Series:
    iso = texts.where(texts.str.fullmatch(ISO_DATE))  # pandas would also take "2031" or "today"
    times = pd.to_datetime(iso, format="ISO8601", utc=True, errors="coerce")
    if times.isna().any():
        raise InputError(
            f"{first_of(texts[times.isna()])}, which is no date like 2031-12-24. {advice.value}"
        )
    return days(times)


def days(times: pd.Series) -> pd.Series:
    """Days since 1970. A time without a zone counts as UTC."""
    since = pd.to_datetime(times, utc=True).dt.as_unit("us") - pd.Timestamp(0, unit="s", tz="UTC")
    return since / pd.Timedelta(days=1)
