"""The blocks that a study's section is made of. Every string in them is plain text."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import pandas as pd


class Block:
    @property
    def kind(self) -> str:
        return type(self).__name__.lower()


Blocks = Iterator[Block]


@dataclass
class Text(Block):
    text: str


class Heading(Text):
    """Of a part of a section."""


class Paragraph(Text):
    """It stands where the section puts it."""


class Notice(Text):
    """What a reader must know before the verdicts."""


class Command(Text):
    """A line to copy into a shell. It stands under the summary."""


@dataclass
class Summary(Text):
    """A finding in plain words. The report opens with those on the papers and on a user's data."""

    about: str = ""  # the study that it is told with, if not its own


@dataclass
class Printed(Block):
    """The place of one of a paper's numbered tables or figures, which is drawn by itself."""

    name: str


@dataclass
class Claim(Block):
    """A paper's claim and our verdict. templates/claims.yaml explains the first group of fields."""

    id: str
    statement: str
    paper: str
    evidence: list[str]
    holds: str = ""
    in_part: str = ""
    further_rule: str = ""
    seen: bool = False
    seeded: bool = False
    gist: str = ""
    caveat: str = ""
    miss: str = ""

    variant: str = ""  # what stands in the place of the claim's own data
    about: str = ""  # the study among whose verdicts it stands, if not its own
    verdict: str = ""
    remark: str = ""
    ours: str = ""
    brief: str = ""  # one sentence with one figure
    repeats: str = ""  # how often other seeds give the same verdict
    repeated: list[str] = field(default_factory=list)  # their verdicts and figures
    effect: tuple[str | float, ...] = ()  # for the overview: a label, the paper's value, and ours

    @property
    def details(self) -> dict[str, str]:
        """All that it takes to arrive at the verdict, under headings."""
        when = "When some of the" if self.seen else "Before the"
        details = {
            "The paper": self.paper,
            "Our figures": self.ours,
            "Each repeat": "\n".join(self.repeated),
            "It holds if": self.holds,
            "In part if": self.in_part,
            "And": self.further_rule,
            "The rule was set": f"{when} results were known." if self.holds else "",
        }
        return {heading: text for heading, text in details.items() if text}


@dataclass
class Panel:
    """A grid of text. Marks and the paper's values show in the report, and in files on request."""

    title: str
    header: list[str]
    rows: list[list[str]]
    text_columns: int = 1  # these come first and are aligned left
    marks: list[list[int]] = field(default_factory=list)  # [row, column]
    best: list[list[int]] = field(default_factory=list)  # [row, column], printed in bold
    paper: list[list[str]] = field(default_factory=list)  # the paper's values, shaped like `rows`
    is_papers: bool = False  # all of it is the paper's

    @classmethod
    def of(
        cls,
        cells: pd.DataFrame,
        title: str = "",
        marked: pd.DataFrame | None = None,
        best: pd.DataFrame | None = None,
        paper: pd.DataFrame | None = None,
    ) -> "Panel":
        """The index becomes the text columns. The other frames are matched to `cells` by label."""
        flat, lead = cells.reset_index(allow_duplicates=True), cells.index.nlevels

        def places(chosen: pd.DataFrame | None) -> list[list[int]]:
            if chosen is None:
                return []
            rows, columns = chosen.reindex_like(cells).eq(True).to_numpy().nonzero()
            return [[int(i), int(j) + lead] for i, j in zip(rows, columns, strict=True)]

        header, rows = [str(name) for name in flat.columns], flat.map(str).to_numpy().tolist()
        panel = cls(title, header, rows, lead, places(marked), places(best))
        if paper is not None and len(paper):
            twin = paper.map(str).reindex(cells.index, columns=cells.columns, fill_value="")
            panel.paper = [[""] * lead + row for row in twin.to_numpy().tolist()]
        return panel

    @property
    def is_wide(self) -> bool:
        """Then the paper's values stand under ours, and not beside them."""
        return len(self.header) > 6


@dataclass
class Exhibit(Block):
    """A table or a figure. Saving it fills in where its files are."""

    name: str
    caption: str
    stem: str = field(default="", kw_only=True)  # the files' path in the run's folder
    suffixes: list[str] = field(default_factory=list, kw_only=True)

    @property
    def label(self) -> str:
        """As "Table 2", if it is one of the paper's own."""
        numbered = re.match(r"(table|figure)(\d+)", self.name)
        return f"{numbered[1].title()} {numbered[2]}" if numbered else ""

    @property
    def title(self) -> str:
        """For a link to it."""
        return self.label or f"{self.kind} “{self.name.replace('_', ' ')}”"

    @property
    def full_caption(self) -> str:
        return self.caption


@dataclass
class Table(Exhibit):
    numbers: pd.DataFrame  # the CSV form
    panels: list[Panel]
    marking: str = ""  # what the marks mean
    folded: bool | None = None  # by default, if it is long

    @property
    def length(self) -> int:
        return sum(len(panel.rows) for panel in self.panels)

    @property
    def full_caption(self) -> str:
        if not any(panel.paper for panel in self.panels):
            return self.caption
        return f"{self.caption} The paper's values are in brackets. {self.marking}".strip()


@dataclass
class Figure(Exhibit):
    drawing: Any
    opening: bool = False  # the report opens with the first such figure
    see: dict[str, str] = field(default_factory=dict)  # other figures' stems, with a link's text
    inches: float = 0


TOO_SMALL = "too small to judge"
OTHER_SETTINGS = "other settings"
OTHER_DATA = Notice("This is not the papers' data, so nothing is compared with published values.")

_KINDS = [Heading, Paragraph, Notice, Summary, Command, Claim, Panel, Table, Figure]


def to_json(blocks: Iterable[Block]) -> str:
    """All but the numbers and the drawings, which have files of their own."""
    return json.dumps(
        list(blocks),
        default=lambda part: {type(part).__name__: vars(part)} if type(part) in _KINDS else None,
    )


def from_json(text: str | bytes) -> list[Block]:
    def restored(fields: dict[str, Any]) -> Any:
        found = (kind(**fields[kind.__name__]) for kind in _KINDS if kind.__name__ in fields)
        return next(found, fields)

    return json.loads(text, object_hook=restored)
