"""Deciding whether a column of text holds numbers, dates or categories."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from dichotomies.errors import InputError
from dichotomies.io.cells import first_of

# Among categories "NA" or "None" may well be one, so these count as missing among numbers alone.
_NO_NUMBER = ["?", "-", "na", "n/a", "#n/a", "nan", "null", "<null>", "none", "<na>"]
_THOUSANDS = {
    ".": ", \u00a0\u202f",
    ",": ". \u00a0\u202f",
}  # the marks that go with each decimal mark
_NUMBER_WITH = {
    decimal: rf"[-+−]?((([0-9]+|[1-9][0-9]{{0,2}}([{thousands}][0-9]{{3}})+)([{decimal}][0-9]*)?"
    rf"|[{decimal}][0-9]+)([eE][-+]?[0-9]+)?|(?i:inf|infinity)|∞)"
    for decimal, thousands in _THOUSANDS.items()
}
NUMBER = "|".join(_NUMBER_WITH.values())
_ISO_DATE = r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d[\d:.]*(Z|[-+]\d\d:?\d\d)?)?"


def typed(text: pd.DataFrame, declared: dict[str, str], decimal: str | None) -> pd.DataFrame:
    """Floats for numbers, days since 1970 for ISO dates, and categories for the rest."""
    present = {name: _present(text[name]) for name in text if declared.get(name) != "nominal"}
    undeclared = [name for name in present if name not in declared and _is_numeric(present[name])]
    decimal = decimal or _decimal_mark([present[name] for name in undeclared])
    marks = {name: "." for name in present if name in declared} | dict.fromkeys(undeclared, decimal)
    columns = {}
    for name, column in text.items():
        if name in marks:
            columns[name] = _numbers(present[name], marks[name]).reindex(text.index)
        elif name in present and present[name].str.fullmatch(_ISO_DATE).all():
            columns[name] = _days(present[name]).reindex(text.index)
        else:
            known = column if name in declared else column.mask(column == "?")
            columns[name] = known.astype("category")
    return pd.DataFrame(columns)


def is_continuous(labels: pd.Series) -> bool:
    """Whether the labels are numbers, and too many different ones to be classes."""
    distinct = _present(labels.drop_duplicates())
    if len(distinct) <= 5 or not distinct.str.fullmatch(NUMBER).all():
        return False
    many, mostly_single = len(distinct) > 20, len(distinct) > len(labels) / 2
    fractional = distinct.str.contains(r"[.,][0-9]*[1-9]").any()
    return (many or mostly_single) if fractional else (many and mostly_single)


def without(text: pd.DataFrame, missing: Collection[str]) -> pd.DataFrame:
    """The cells, with the user's own marks for a missing value taken out."""
    marks = [*missing, *(f"{mark}.0" for mark in missing)]  # -999 among floats is -999.0
    return text.mask(text.isin(marks)) if marks else text


def _present(column: pd.Series) -> pd.Series:
    return column[column.notna() & ~column.str.lower().isin(_NO_NUMBER)]


def _is_numeric(present: pd.Series) -> bool:
    """Mostly numbers, so that the rest is more likely a slip than a category."""
    return present.empty or present.str.fullmatch(NUMBER).mean() > 0.5


def _decimal_mark(columns: list[pd.Series]) -> str:
    """The mark under which all numbers make sense. 1,234 and 1.234 do under both."""
    proof, doubts = {}, []
    for column in columns:
        marked = column[column.str.contains("[.,]")]
        fits = {mark: marked.str.fullmatch(pattern) for mark, pattern in _NUMBER_WITH.items()}
        for mark, other in (".,", ",."):
            if len(only := marked[fits[mark] & ~fits[other]]):
                proof[mark] = only
        either = marked[fits["."] & fits[","]]
        # A point is the usual decimal mark, so it is doubted only beside a number like 950.
        if len(either) and ("," in either.iloc[0] or column.str.fullmatch("[0-9]{3}").any()):
            doubts.append(either)
    if len(proof) > 1:
        cause = f"{first_of(proof[','])}, but {first_of(proof['.'])}. Write all numbers one way"
        raise InputError(f"{cause}, or list a column under `categorical` or `ignore`.")
    if doubts and not proof:
        cause = f"{first_of(doubts[0])}, where the mark may stand for decimals or for thousands"
        raise InputError(f"{cause}. Set `decimal` to '.' or ','.")
    return next(iter(proof), ".")


def _numbers(present: pd.Series, decimal: str) -> pd.Series:
    if len(wrong := present[~present.str.fullmatch(_NUMBER_WITH[decimal])]):
        other_mark = wrong.str.fullmatch(NUMBER).iloc[0]
        setting = "check `decimal`" if other_mark else "list it under `missing`"
        raise InputError(
            f"{first_of(wrong)}, which otherwise holds numbers. Mend the value, {setting}, "
            "or list the column under `categorical` or `ignore`."
        )
    plain = present.str.replace(f"[{_THOUSANDS[decimal]}]", "", regex=True)
    for old, new in ((decimal, "."), ("−", "-"), ("∞", "inf")):
        plain = plain.str.replace(old, new)
    numbers = pd.Series(plain.to_numpy(object).astype(np.float64), present.index)
    # Decision trees work in single precision, where anything larger is infinite.
    if len(infinite := present[numbers.abs() > float(np.finfo(np.float32).max)]):
        raise InputError(
            f"{first_of(infinite)}, which is infinite or beyond 3.4e38. "
            "Mend the value, or list it under `missing`."
        )
    return numbers


def _days(present: pd.Series) -> pd.Series:
    times = pd.to_datetime(present, format="ISO8601", utc=True, errors="coerce")
    if times.isna().any():
        raise InputError(
            f"{first_of(present[times.isna()])}, which is no date. "
            "Mend the value, or list it under `missing`."
        )
    return (times - pd.Timestamp(0, unit="s", tz="UTC")) / pd.Timedelta(days=1)
