"""Deciding whether a column of text holds numbers, dates or categories."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from dichotomies.data.cells import first_of
from dichotomies.jobs import InputError

# Among categories "NA" or "None" may well be one, so these count as missing among numbers alone.
_NO_NUMBER = ["?", "-", "na", "n/a", "#n/a", "nan", "null", "<null>", "none", "<na>"]
_NUMBER_LIKE = r"(?i)[-+−]?([0-9.,]*[0-9][.,]?(e[-+]?[0-9]+)?|inf|infinity|∞)"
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
            columns[name] = (column if name in declared else column.mask(column == "?")).astype(
                "category"
            )
    return pd.DataFrame(columns)


def is_continuous(labels: pd.Series) -> bool:
    """Whether the labels are numbers, and too many different ones to be classes."""
    distinct = _present(labels.drop_duplicates())
    if len(distinct) <= 5 or not distinct.str.fullmatch(_NUMBER_LIKE).all():
        return False
    many, mostly_single = len(distinct) > 20, len(distinct) > len(labels) / 2
    fractional = distinct.str.contains(r"[.,][0-9]*[1-9]").any()
    return (many or mostly_single) if fractional else (many and mostly_single)


def without(text: pd.DataFrame, missing: Collection[str]) -> pd.DataFrame:
    """The cells, with the user's own marks for a missing value taken out."""
    return text.mask(text.isin(missing)) if missing else text


def _present(column: pd.Series) -> pd.Series:
    return column[column.notna() & ~column.str.lower().isin(_NO_NUMBER)]


def _is_numeric(present: pd.Series) -> bool:
    """Mostly numbers, so that the rest is more likely a slip than a category."""
    return present.empty or present.str.fullmatch(_NUMBER_LIKE).mean() > 0.5


def _decimal_mark(columns: list[pd.Series]) -> str:
    def having(pattern: str) -> list[pd.Series]:
        found = (column[column.str.fullmatch(pattern)] for column in columns)
        return [values for values in found if len(values)]

    commas = having(r"[-+−]?[0-9.]*,[0-9.,eE+-]+")
    if not commas:
        return "."
    if points := having(r"[-+−]?[0-9,]*\.[0-9.,eE+-]+"):
        cause = f"{first_of(commas[0])}, and {first_of(points[0])}"
    elif all(values.str.fullmatch(r"[-+−]?[1-9][0-9]{0,2}(,[0-9]{3})+").all() for values in commas):
        cause = f"{first_of(commas[0])}, where the comma may mark decimals or thousands"
    else:
        return ","
    raise InputError(f"{cause}. Set `decimal` to '.' or ','.")


def _numbers(present: pd.Series, decimal: str) -> pd.Series:
    group = "," if decimal == "." else "."
    whole = rf"[0-9]+|[1-9][0-9]{{0,2}}([{group}][0-9]{{3}})+"
    digits = rf"(({whole})([{decimal}][0-9]*)?|[{decimal}][0-9]+)(e[-+]?[0-9]+)?"
    wrong = present[~present.str.fullmatch(rf"(?i)[-+−]?({digits}|inf|infinity|∞)")]
    if len(wrong):
        number_like = wrong.iloc[:1].str.fullmatch(_NUMBER_LIKE).all()
        setting = "set `decimal`" if number_like else "list it under `missing`"
        raise InputError(
            f"{first_of(wrong)}, which otherwise holds numbers. Mend the value, {setting}, "
            "or list the column under `categorical` or `ignore`."
        )
    plain = present
    for old, new in ((group, ""), (decimal, "."), ("−", "-"), ("∞", "inf")):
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
