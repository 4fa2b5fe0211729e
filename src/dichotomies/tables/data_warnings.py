"""What is allowed in a user's data, but more often a slip than meant."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from dichotomies.tables import leakage
from dichotomies.tables.cells import listing
from dichotomies.tables.dates import DATE
from dichotomies.tables.table import Table
from dichotomies.tables.values import NO_NUMBER, NUMBER

_LIKE_A_DATE = rf"{DATE}\W.*|\d\d?\W+\w{{3,10}}\W+\d{{4}}"
_LIKE_AN_AMOUNT = r"\W{0,2}\d+([^\d].*)?"
_ODD_MARKS = {*NO_NUMBER} - {"none", "nat"} | {"#div/0!", "#value!", "#ref!", "#name?"}


def data_warnings(table: Table, folds: int, guess_groups: bool = True) -> list[str]:
    """All that is doubtful, from reading the file to its use in `folds` folds."""
    X, y, groups = table.X, table.y, table.groups
    doubts = [*table.warnings, *_about_labels(y, folds), *_about_sentinels(table)]
    ids, may_group = [], []
    for about in table.schema["columns"]:
        if about["kind"] in ("sparse", "text"):
            continue
        name, present = about["name"], X[about["name"]].dropna()
        texts = pd.Series(present.unique() if "categories" in about else [], dtype="str")
        is_declared, is_id = name in table.nominal, leakage.is_row_id(present, about)
        is_id = is_id and name not in table.options.feature
        measured = None if is_declared else about_measurements(texts)
        if doubt := measured or _about_column(present, texts, is_id, is_declared):
            doubts.append(f"column {name!r} {doubt}")
        if is_id:
            ids.append(name)
        elif about["kind"] != "date" and (not measured or leakage.GROUP_NAME.search(name)):
            may_group.append(name)
    if guess_groups and groups is None and table.order is None and not table.options.folding:
        doubts += leakage.possible_groups(X[may_group].join(table.ignored), y)
    elif groups is not None:
        doubts += leakage.classes_of_one_group(y, groups)
        if twins := _lookalikes(groups.unique()):
            doubts.append(f"these groups look alike, but are kept apart: {listing(twins, 10)}.")
    return [*doubts, *leakage.duplicates(X.drop(columns=ids), y, groups)]


def _about_labels(y: pd.Series, folds: int) -> Iterator[str]:
    sizes = y.value_counts()
    if len(small := sizes.index[sizes < folds]):
        yield (
            f"these classes have fewer rows than the {folds} folds, so their scores are rough: "
            f"{listing(small, 10)}."
        )
    if twins := _lookalikes(sizes.index):
        yield f"these labels look alike, but are separate classes: {listing(twins, 10)}."
    if marks := _missing_marks(sizes.index):
        yield (
            f"the target {y.name!r} has the class {listing(marks)}. If that stands for no label, "
            "list it under `missing`."
        )


def _about_sentinels(table: Table) -> Iterator[str]:
    """Loggers and surveys write a number such as -200 or 9999, far from all others, for a gap."""
    places: defaultdict[float, dict[str, int]] = defaultdict(dict)
    for about in table.schema["columns"]:
        ends = {about.get("low", 0), about.get("high", 0)}
        for end in [end for end in ends if _is_nines(end) or (end < 0 and end % 1 == 0)]:
            column = table.X[about["name"]].dropna().to_numpy()
            rest = np.unique(column[column != end])
            if len(rest) >= 5 and np.abs(rest - end).min() > np.ptp(rest):
                places[end][about["name"]] = int((column == end).sum())
    for end, counts in places.items():
        if sum(counts.values()) > 1 or _is_nines(end):
            yield (
                f"the value {end:.10g} lies far from all others in {listing(counts, 10)}. If it "
                "stands for no value, list it under `missing`."
            )


def _is_nines(number: float) -> bool:
    return bool(re.fullmatch(r"-?99+(\.9+)?", f"{number:.10g}"))


def _about_column(
    present: pd.Series, texts: pd.Series, is_id: bool, is_declared: bool
) -> str | None:
    if present.empty:
        return "has no values."
    if len(texts) > max(10, len(present) / 2) and texts.str.count(" ").median() >= 3:
        return "looks like free text. List it under `text` to use its words, or under `ignore`."
    if is_id:
        return "looks like a row id. If it is one, list it under `ignore`."
    if not is_declared and (marks := _missing_marks(texts)):
        return (
            f"has the category {listing(marks)}. If that stands for no value, list it under "
            "`missing`."
        )
    if twins := _lookalikes(texts):
        return f"has separate categories that look alike: {listing(twins, 10)}."
    return None


def about_measurements(categories: pd.Series) -> str | None:
    """A warning if most of the categories seem to be dates or amounts."""
    if len(categories) < 2:
        return None
    texts = categories[~categories.str.lower().isin(NO_NUMBER)]
    taken = f"is taken as {len(categories):,} categories"
    for what, pattern in (("dates", DATE), ("numbers", NUMBER)):
        fits = texts.str.fullmatch(pattern)
        if fits.sum() >= 3 and fits.mean() > 0.5 and not fits.all():
            return (
                f"{taken}, because it has {listing(texts[~fits], 10)} among its {what}. "
                "If that stands for no value, list it under `missing`."
            )
    for pattern, fewest, advice in (
        (_LIKE_A_DATE, 2, "dates, write them as 2031-12-24"),
        (_LIKE_AN_AMOUNT, 6, "amounts, write them as plain numbers"),
    ):
        fits = texts.str.fullmatch(pattern)
        if fits.sum() >= fewest and fits.mean() > 0.5:
            example = min(texts[fits], key=lambda text: bool(re.fullmatch(NUMBER, text)))
            return (
                f"{taken}, such as {example[:60]!r}. If these are {advice}. "
                "Otherwise list the column under `categorical` or `ignore`."
            )
    return None


def _missing_marks(texts: Iterable[str]) -> list[str]:
    """Those that usually stand for no value. Beside a plus, a dash is a minus."""
    texts = list(texts)
    marks = _ODD_MARKS - {"-"} if "+" in texts else _ODD_MARKS
    return [text for text in texts if text.lower() in marks]


def _lookalikes(texts: Iterable[str]) -> list[str]:
    """Texts that differ only in case, Unicode form, or a final "." or ".0"."""
    groups = defaultdict(list)
    for text in texts:
        groups[re.sub(r"\.0*$", "", unicodedata.normalize("NFKC", text).casefold())].append(text)
    return [text for group in groups.values() if len(group) > 1 for text in group]
