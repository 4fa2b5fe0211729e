"""What every file format is first turned into: named columns of text or numbers."""

import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from dichotomies.errors import InputError
from dichotomies.tables.limits import check_width
from dichotomies.tables.matrix import Sparse

Floats = NDArray[np.float64]
CHUNK_CELLS = 250_000  # files are read in chunks of about this many cells
SAMPLE_ROWS = 200  # from which a file's layout is found; and the fewest in a chunk


@dataclass
class Cells:
    text: pd.DataFrame  # NaN where the file has no value; the index says where each row stands
    declared: dict[str, str] = field(default_factory=dict)  # a column's kind, "nested" or ""
    outputs: list[str] = field(default_factory=list)  # the targets that the file names
    folds: Sequence[int] = ()  # each row's member of an archive of test folds, counted from 0
    unnamed: list[str] = field(default_factory=list)  # columns that are called by their position
    left_out: dict[str, str] = field(default_factory=dict)  # columns that are no features, and why
    warnings: list[str] = field(default_factory=list)
    sparse: Sparse = None  # LIBSVM's features, each in the column of its index
    is_grid: bool = False  # people edit such a file by hand, and add notes and totals
    may_group_with_points: bool = False  # whether 1.234 may well mean 1234


def chunk_rows(columns: int) -> int:
    return max(SAMPLE_ROWS, CHUNK_CELLS // max(1, columns))


@contextmanager
def naming(path: str | Path) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def text_frames(
    names: list[str], rows: Iterator[tuple[int, Sequence[str | None]]], unit: str, trim: bool
) -> Iterator[pd.DataFrame]:
    """Chunks of rows of text, indexed by their number in the file. `unit` is "line" or "row"."""
    check_width(len(names))
    while chunk := list(islice(rows, chunk_rows(len(names)))):
        places = pd.Index([number for number, _ in chunk], name=unit)
        cells = pa.array([row for _, row in chunk], pa.list_(pa.large_string())).flatten()
        del chunk  # as Python's strings they take five times the room
        cells = cells.take(np.arange(len(cells)).reshape(len(places), -1).T.ravel())  # by column
        cells = trimmed(cells) if trim else _with_nulls(cells)
        columns = {str(at): cells.slice(at * len(places), len(places)) for at in range(len(names))}
        frame = pa.table(columns).to_pandas(use_threads=False)
        frame.index, frame.columns = places, [*map(composed, names)]
        yield frame


def as_text(column: pd.Series) -> pd.Series:
    """Before pandas 3, `astype` alone would spell out the gaps."""
    if isinstance(column.dtype, pd.StringDtype) and column.dtype == "str":
        return column
    return column.astype(object).astype("str").mask(column.isna())


def as_arrow(column: pd.Series) -> pa.Array:
    cells = pa.array(column, pa.string())
    return cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells


def trimmed(cells: pa.Array) -> pa.Array:
    return _with_nulls(pc.utf8_trim_whitespace(cells))


def _with_nulls(cells: pa.Array) -> pa.Array:
    return pc.if_else(pc.equal(cells, ""), pa.scalar(None, cells.type), cells)


def composed(text: str) -> str:
    """One spelling for an accented letter, which macOS stores as two characters."""
    return unicodedata.normalize("NFC", text)


def folded(name: str) -> str:
    return composed(name).strip().casefold()


def matching(
    wanted: Collection[str], names: Collection[str], others: Collection[str] = ()
) -> dict[str, str]:
    """Each wanted column's name among `names`: its own, or the only one that differs just in case
    and is not another column's."""
    present, found = set(names), {}
    loose: dict[str, list[str]] = {}
    for name in present - {*wanted, *others}:
        loose.setdefault(folded(name), []).append(name)
    for name in wanted:
        if name in present:
            found[name] = name
        elif len(alike := loose.pop(folded(name), [])) == 1:
            found[name] = alike[0]
    return found


def named_by(source: str, wanted: Collection[str], names: Collection[str]) -> list[str]:
    """The columns that an option or a line names, as the file spells them."""
    found = matching(wanted, names)
    if absent := [name for name in wanted if name not in found]:
        raise InputError(f"{source} names {listing(absent)}, but the columns are {listing(names)}.")
    return [*found.values()]


def first_of(values: pd.Series) -> str:
    """Where the first of a column's `values` stands and what it is, for a message."""
    cell = str(values.iloc[0]).strip()[:60]
    return f"{values.index.name} {values.index[0]} has {cell!r} in column {values.name!r}"


def listing(names: Iterable[str], most: int = 40) -> str:
    """Quoted names for a message. A long list loses its middle, as the last is often the target."""
    shown = [repr(name[:60]) for name in names]
    if len(shown) > most:
        shown[most - 5 : -5] = [f"({len(shown) - most} more)"]
    return ", ".join(shown)
