"""What is allowed in a user's data, but more often a slip than meant."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator

import pandas as pd

from dichotomies.io.cells import listing


def data_warnings(X: pd.DataFrame, y: pd.Series, folds: int) -> Iterator[str]:
    sizes = y.value_counts()
    if len(small := sizes.index[sizes < folds]):
        yield (
            f"these classes have fewer rows than the {folds} folds, so their scores are rough: "
            f"{listing(small, 10)}."
        )
    if twins := _lookalikes(sizes.index):
        yield f"these labels look alike, but are separate classes: {listing(twins, 10)}."
    for name, column in X.items():
        if doubt := _about_column(column.dropna()):
            yield f"column {name!r} {doubt}"


def _about_column(present: pd.Series) -> str | None:
    if present.empty:
        return "has no values."
    is_category = isinstance(present.dtype, pd.CategoricalDtype)
    texts = pd.Series(present.unique() if is_category else [], dtype="str")
    if len(texts) > 5 and texts.str.match(r"\W{0,2}\d+[^\d]|\W{1,2}\d").all():
        return (
            f"is taken as {len(texts)} categories, such as {texts[0]!r}. If these are amounts or "
            "dates, write them as plain numbers or as 2031-12-24. List a row id under `ignore`."
        )
    if len(present) >= 10 and present.is_unique and (is_category or _counts_rows(present)):
        return "looks like a row id. If it is one, list it under `ignore`."
    if twins := _lookalikes(texts):
        return f"has separate categories that look alike: {listing(twins, 10)}."
    return None


def _lookalikes(texts: Iterable[str]) -> list[str]:
    """Texts that differ only in case, Unicode form, or a final "." or ".0"."""
    groups = defaultdict(list)
    for text in texts:
        groups[re.sub(r"\.0*$", "", unicodedata.normalize("NFKC", text).casefold())].append(text)
    return [text for group in groups.values() if len(group) > 1 for text in group]


def _counts_rows(distinct: pd.Series) -> bool:
    """Whole numbers that are in order, have few gaps, or go by an id's name."""
    named = re.search(r"(?i:(^|[\W_])(id|no|nr)$)|[a-z]I[dD]$", str(distinct.name))
    dense = distinct.max() - distinct.min() < 2 * len(distinct)
    return (distinct % 1 == 0).all() and (bool(named) or dense or distinct.is_monotonic_increasing)
