"""The blocks that a study's section is made of. Every string in them is plain text."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import pandas as pd


@dataclass
class Heading:
    text: str


@dataclass
class Paragraph:
    text: str


@dataclass
class Notice:
    """What a reader must know before the verdicts."""

    text: str


@dataclass
class Summary:
    """A finding in plain words. The report opens with those on the papers and on a user's data."""

    text: str
    about: str = ""  # the study that it is told with, if not its own


@dataclass
class Claim:
    statement: str
    paper: str
    ours: str
    verdict: str
    remark: str = ""
    about: str = ""  # the study among whose verdicts it stands, if not its own
    brief: str = ""  # one sentence with one figure
    repeats: str = ""  # how often other seeds give the same verdict
    effect: tuple[Any, ...] = ()  # for the first figure: a label, the paper's value, and ours


@dataclass
class Panel:
    """A grid of text. `beside` is its published twin; it and the marks show only in the report."""

    title: str
    header: list[str]
    rows: list[list[str]]
    text_columns: int = 1  # these come first and are aligned left
    marks: list[list[int]] = field(default_factory=list)  # [row, column]
    beside: "Panel | None" = None
    best: list[list[int]] = field(default_factory=list)  # [row, column], printed in bold
    published: list[int] = field(default_factory=list)  # the columns taken over from a twin

    @classmethod
    def of(
        cls, cells: pd.DataFrame, title: str = "", marked: Any = None, best: Any = None
    ) -> "Panel":
        """The index becomes the text columns. `marked` and `best` hold booleans like `cells`."""
        flat, lead = cells.reset_index(allow_duplicates=True), cells.index.nlevels

        def places(chosen: Any) -> list[list[int]]:
            if chosen is None:
                return []
            rows, columns = chosen.reindex_like(cells).eq(True).to_numpy().nonzero()
            return [[int(i), int(j) + lead] for i, j in zip(rows, columns, strict=True)]

        header, rows = [str(name) for name in flat.columns], flat.map(str).to_numpy().tolist()
        return cls(title, header, rows, lead, places(marked), best=places(best))


@dataclass
class Table:
    name: str
    caption: str
    numbers: pd.DataFrame  # the CSV form
    panels: list[Panel]
    marking: str = ""  # what the marks mean
    folded: bool | None = None  # by default, if it is long


@dataclass
class Figure:
    name: str
    caption: str
    drawing: Any
    opening: bool = False  # the report opens with the first such figure


TOO_SMALL = "too small to judge"
OTHER_SETTINGS = "other settings"
OTHER_DATA = Notice("This is not the papers' data, so nothing is compared with published values.")

Blocks = Iterator[Heading | Paragraph | Notice | Summary | Claim | Table | Figure]
