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
class Claim:
    statement: str
    paper: str
    ours: str
    verdict: str
    remark: str = ""


@dataclass
class Panel:
    """A grid of text. `beside` is its published twin; it and the marks show only in the report."""

    title: str
    header: list[str]
    rows: list[list[str]]
    text_columns: int = 1  # these come first and are aligned left
    marks: list[list[int]] = field(default_factory=list)  # [row, column]
    beside: "Panel | None" = None

    @classmethod
    def of(cls, cells: pd.DataFrame, title: str = "", marked: Any = None) -> "Panel":
        """The index becomes the text columns. `marked` holds booleans labelled like `cells`."""
        flat, lead = cells.reset_index(allow_duplicates=True), cells.index.nlevels
        marks = []
        if marked is not None:
            rows, columns = marked.reindex_like(cells).eq(True).to_numpy().nonzero()
            marks = [[int(i), int(j) + lead] for i, j in zip(rows, columns, strict=True)]
        header = [str(name) for name in flat.columns]
        return cls(title, header, flat.map(str).to_numpy().tolist(), lead, marks)


@dataclass
class Table:
    name: str
    caption: str
    numbers: pd.DataFrame  # the CSV form
    panels: list[Panel]
    marking: str = ""  # what the marks mean


@dataclass
class Figure:
    name: str
    caption: str
    drawing: Any


Blocks = Iterator[Heading | Paragraph | Notice | Claim | Table | Figure]
