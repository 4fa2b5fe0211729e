"""From a column's texts to dates. pandas parses them, with one format for the whole column."""

import re

import pandas as pd

from dichotomies.errors import InputError
from dichotomies.tables.cells import first_of
from dichotomies.tables.values import Advice

_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_DAY = (
    r"(?:\d\d?|\d{4})[-/]\d\d?[-/]\d{1,4}|\d\d\.\d\d\.\d\d|\d\d?\. ?\d\d?\. ?\d{4}"
    r"|\d{4}\.\d\d?\.\d\d?|(?:19|20)\d\d(?:\d{4}|[-/]\d\d)|\d\d?/(?:19|20)\d\d"
    rf"|\d{{1,4}}(?:st|nd|rd|th)?[-/. ]*{_MONTH}[-/., ]*\d{{1,4}}"
    rf"|{_MONTH}[-/. ]+(?:\d\d?(?:st|nd|rd|th)?[-/, ]+(?:\d\d)?|\d\d)\d\d"
)
_TIME = r"\d\d?:\d\d[\d:.]*(?: ?[ap]m)?(?: ?(?:z|utc|gmt|[-+]\d\d(?::?\d\d)?))?"
DATE = rf"(?i:(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?({_DAY})(?:(?:t|,? +| at )({_TIME}))?)"
_ISO = r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d[\d:.]*(Z|[-+]\d\d(:?\d\d)?)?)?"
_ISO_DAY = "%Y-%m-%d"
# Each format, with the `date_order` that chooses it if another could fit the same cells.
_FORMATS = {
    **dict.fromkeys([_ISO_DAY, "%Y/%m/%d", "%Y.%m.%d", "%Y%m%d", "%Y-%m", "%Y/%m", "%m/%Y"], ""),
    **dict.fromkeys(["%d %b %Y", "%b %d %Y", "%Y %b %d", "%b %d %y", "%b %Y"], ""),
    "%d %b %y": "dmy",
    "%y %b %d": "ymd",
    **{
        mark.join(f"%{part}" for part in parts): parts.lower()
        for mark in "/.-"
        for parts in ("dmY", "mdY", "dmy", "mdy", "ymd")
    },
}
_LAST_SHORT_YEAR = 2049  # 49 is 2049 and 50 is 1950


def are_dates(texts: pd.Series) -> bool:
    """Whether all look like dates, and most are. Numbers of eight digits all have to be."""
    if texts.empty or not (distinct := texts.drop_duplicates()).str.fullmatch(DATE).all():
        return False
    parts = _parts(distinct[:1000])[0]
    share = max(_parsed(parts, spelling).notna().mean() for spelling in _FORMATS)
    if parts.str.isdecimal().all():
        return _parsed(_parts(distinct)[0], "%Y%m%d").notna().all()
    return share >= 0.5 or distinct.str.fullmatch(_ISO).all()


def dates(
    texts: pd.Series, usual: str | None, order: str | None, advice: Advice, is_settled: bool = False
) -> tuple[pd.Series, str | None]:
    """Days since 1970, and the format if these cells show it.

    Where several formats fit, `order` decides, or else the `usual` one. Once that `is_settled`
    by earlier rows of the file, no other is tried.
    """
    if texts.empty or ((usual == _ISO_DAY or not is_settled) and texts.str.fullmatch(_ISO).all()):
        times = pd.to_datetime(texts, format="ISO8601", utc=True, errors="coerce")
        return _checked(times, texts, "2031-12-24", advice), _ISO_DAY if len(texts) else None
    parts, clock = _parts(texts)
    allowed = [each for each in _FORMATS if not order or _FORMATS[each] in ("", order)]
    tried = [usual] if usual and is_settled else allowed
    distinct = parts.dropna().drop_duplicates()
    readings = {each: _parsed(distinct, each) for each in tried if _may_fit(distinct, each)}
    best = max(readings, key=lambda each: readings[each].count(), default=tried[0])
    fitting = {each: found for each, found in readings.items() if not found.hasnans}
    spelling = usual if usual in fitting else _only(fitting, texts, advice) if fitting else best
    chosen = spelling or best
    example = pd.Timestamp("2031-12-24").strftime(chosen)
    times = _parsed(parts, chosen).dt.tz_localize("UTC") + _since_midnight(clock)
    return _checked(times, texts, example, advice), spelling


def days(times: pd.Series) -> pd.Series:
    """Days since 1970. A time without a zone counts as UTC."""
    since = pd.to_datetime(times, utc=True).dt.as_unit("us") - pd.Timestamp(0, unit="s", tz="UTC")
    return since / pd.Timedelta(days=1)


def _only(fitting: dict[str, pd.Series], texts: pd.Series, advice: Advice) -> str | None:
    """The one format that fits, or None if several give the same dates."""
    spans = {each: found.max() - found.min() for each, found in fitting.items()}
    # A short year rarely comes first, so that is a rival only if it brings the dates closer.
    longest = max((spans[each] for each in spans if _FORMATS[each] != "ymd"), default=None)
    first, *rivals = [
        each
        for each in spans
        if _FORMATS[each] != "ymd" or longest is None or spans[each] < longest
    ]
    for rival in rivals:
        if len(differing := fitting[first].index[fitting[first] != fitting[rival]]):
            orders = " or ".join(_FORMATS[each] for each in (first, *rivals))
            raise InputError(
                f"{first_of(texts[differing])}, and no cell there shows whether the day, the month "
                f"or the year comes first. {advice.order.format(orders)}{advice.column}"
            )
    return None if rivals else first


def _parts(texts: pd.Series) -> tuple[pd.Series, pd.Series]:
    """Each cell's day, with a month's name spelled one way, and its time."""
    parts = texts.str.extract(f"^{DATE}$").astype(object)
    spelled = {day: _respelled(day) for day in parts[0].dropna().unique()}
    return parts[0].map(spelled).astype(object), parts[1]


def _respelled(day: str) -> str:
    if not re.search(_MONTH, day, re.IGNORECASE):
        return day.replace(" ", "")
    return " ".join(
        a or b for a, b in re.findall(r"(?i)(\d+)(?:st|nd|rd|th)?|([a-z]{3})[a-z]*", day)
    )


def _may_fit(parts: pd.Series, spelling: str) -> bool:
    return bool(_parsed(parts[:20], spelling).notna().any())


def _parsed(parts: pd.Series, spelling: str) -> pd.Series:
    found = pd.to_datetime(parts, format=spelling, errors="coerce")
    if "%y" in spelling and (is_late := found.dt.year > _LAST_SHORT_YEAR).any():
        return found.mask(is_late, found - pd.DateOffset(years=100))
    return found


def _since_midnight(clock: pd.Series) -> pd.Series:
    stamps = "1970-01-01 " + clock.fillna("00:00").astype("str").str.upper()
    times = pd.to_datetime(stamps, format="mixed", utc=True, errors="coerce")
    return times - pd.Timestamp(0, unit="s", tz="UTC")


def _checked(times: pd.Series, texts: pd.Series, example: str, advice: Advice) -> pd.Series:
    if times.hasnans:
        cause = f"{first_of(texts[times.isna()])}, which is no date like {example}"
        raise InputError(f"{cause}. {advice.value}{advice.column}")
    return days(times)
