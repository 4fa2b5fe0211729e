"""What every file format is first turned into: named columns of text."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import pandas as pd

from dichotomies.errors import InputError


@dataclass
class Cells:
    text: pd.DataFrame  # NaN where the file has no value; the index says where each row stands
    declared: dict[str, str] = field(default_factory=dict)  # "number", "nominal" or "relational"
    outputs: list[str] = field(default_factory=list)  # the targets that the file names
    folds: pd.Series | None = None  # each row's test fold, if the file has a partition


def text_frame(
    names: Sequence[str], rows: Sequence[Sequence[str | None]], places: Sequence[int], unit: str
) -> pd.DataFrame:
    """Rows of text, indexed by their number in the file. `unit` is "line" or "row"."""
    index = pd.Index(names)
    if index.has_duplicates:
        raise InputError(f"two columns are named {index[index.duplicated()][0]!r}. Rename one.")
    if not rows:
        raise InputError("there are no rows of data.")
    return pd.DataFrame(rows, pd.Index(places, name=unit), index, dtype="str")


def first_of(values: pd.Series) -> str:
    """Where the first of a column's `values` stands and what it is, for a message."""
    value = values.iloc[0]
    return f"{values.index.name} {values.index[0]} has {value[:60]!r} in column {values.name!r}"


def listing(names: Sequence[str] | pd.Index, most: int = 40) -> str:
    """Quoted names for a message. A long list loses its middle, as the last is often the target."""
    shown = [repr(name[:60]) for name in names]
    if len(shown) > most:
        shown[most - 5 : -5] = [f"({len(shown) - most} more)"]
    return ", ".join(shown)
