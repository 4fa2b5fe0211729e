"""What every file format is first turned into: named columns of text."""

import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from dichotomies.tables.limits import check_width

CHUNK_CELLS = 500_000  # files are read in chunks of about this many cells


class Layout(NamedTuple):
    """What is known of a file before it is opened."""

    encoding: str | None = None
    separator: str | None = None
    header_row: int | None = None
    sheet: str | None = None
    quote: str | None = None
    skip_rows: int | None = None
    skip_footer: int | None = None
    wanted: Sequence[str] = ()  # in a file of rows to predict: the columns that the model needs
    kept: Sequence[str] = ()  # and those that are copied, with any spaces round their cells


@dataclass
class Cells:
    text: pd.DataFrame  # NaN where the file has no value; the index says where each row stands
    declared: dict[str, str] = field(default_factory=dict)  # "number", "nominal" or "relational"
    outputs: list[str] = field(default_factory=list)  # the targets that the file names
    folds: pd.Series | None = None  # each row's test fold, if the file has a partition
    unnamed: list[str] = field(default_factory=list)  # columns that are called by their position
    left_out: dict[str, str] = field(default_factory=dict)  # columns that are no features, and why
    warnings: list[str] = field(default_factory=list)
    sparse: Any = None  # LIBSVM's features, as a CSR matrix whose columns are the file's indices
    is_grid: bool = False  # people edit such a file by hand, and add notes and totals
    may_group_with_points: bool = False  # whether 1.234 may well mean 1234


def text_frame(
    names: Sequence[str], rows: Sequence[Sequence[str | None]], places: Sequence[int], unit: str
) -> pd.DataFrame:
    """Rows of text, indexed by their number in the file. `unit` is "line" or "row"."""
    check_width(len(names))
    return pd.DataFrame(rows, pd.Index(places, name=unit), [*map(composed, names)], dtype="str")


def as_text(cells: Any) -> Any:
    """A column or table as text. Before pandas 3, `astype` alone would spell out the gaps."""
    return cells.astype("str").mask(cells.isna())


def composed(text: str) -> str:
    """One spelling for an accented letter, which macOS stores as two characters."""
    return unicodedata.normalize("NFC", text)


def folded(name: str) -> str:
    return composed(name).strip().casefold()


def matching(
    wanted: Iterable[str], names: Collection[str], others: Collection[str] = ()
) -> dict[str, str]:
    """Each wanted column's name among `names`: its own, or the only one that differs just in case
    and is not another column's."""
    wanted, present = list(wanted), set(names)
    taken = {*wanted, *others}
    loose: dict[str, list[str]] = {}
    for name in present - taken:
        loose.setdefault(folded(name), []).append(name)
    found = {}
    for name in wanted:
        if name in present:
            found[name] = name
        elif len(alike := loose.pop(folded(name), [])) == 1:
            found[name] = alike[0]
    return found


def stacks(table: pd.DataFrame) -> Iterator[pd.Series]:
    """The columns laid end to end, many at a time, indexed by name and row.

    A call to pandas for each column would take minutes on a table with thousands of them.
    """
    step = 1 + CHUNK_CELLS // max(1, len(table))
    for start in range(0, table.shape[1], step):
        block = table.iloc[:, start : start + step]
        stack = pd.concat([column for _, column in block.items()], ignore_index=True)
        codes = np.divmod(np.arange(len(stack)), max(1, len(table)))
        names = [None, table.index.name]
        levels = [block.columns, table.index]
        yield stack.set_axis(pd.MultiIndex(levels, codes, names=names, verify_integrity=False))


def unstacked(numbers: pd.Series) -> pd.DataFrame:
    """A stack of numbers as columns again, with NaN for the cells that were taken out."""
    (names, rows), (across, down) = numbers.index.levels, numbers.index.codes
    table = np.full((len(rows), len(names)), np.nan)
    table[down, across] = numbers
    return pd.DataFrame(table, rows, names)


def first_of(values: pd.Series) -> str:
    """Where the first of a column's `values` stands and what it is, for a message."""
    is_stack = values.index.nlevels > 1
    column, place = values.index[0] if is_stack else (values.name, values.index[0])
    return f"{values.index.names[-1]} {place} has {str(values.iloc[0])[:60]!r} in column {column!r}"


def listing(names: Iterable[str], most: int = 40) -> str:
    """Quoted names for a message. A long list loses its middle, as the last is often the target."""
    shown = [repr(name[:60]) for name in names]
    if len(shown) > most:
        shown[most - 5 : -5] = [f"({len(shown) - most} more)"]
    return ", ".join(shown)
