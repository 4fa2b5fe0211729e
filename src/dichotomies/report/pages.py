"""The report: one self-contained HTML page, and in Markdown a front page and a page a study."""

import re
from base64 import b64encode
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from dichotomies.report.model import (
    OTHER_DATA,
    OTHER_SETTINGS,
    TOO_SMALL,
    Block,
    Claim,
    Command,
    Exhibit,
    Figure,
    Notice,
    Summary,
    Table,
)
from dichotomies.report.outputs import STUDY_PAGE
from dichotomies.report.rendering import render, stored_text
from dichotomies.report.text import in_words

USERS_STUDY = "own"  # it comes first, and more of its tables stay open
_OPENING_STUDIES = (USERS_STUDY, "best-of-k", "mental-images")
Kind = TypeVar("Kind", bound=Block)


@dataclass
class Section:
    name: str
    title: str
    blocks: list[Block]

    def all(self, kind: type[Kind]) -> list[Kind]:
        return [block for block in self.blocks if isinstance(block, kind)]

    @property
    def summary(self) -> list[str]:
        """Its paragraphs."""
        texts = [block.text for block in self.all(Summary) if not block.about]
        return texts if self.name == USERS_STUDY or not texts else [" ".join(texts)]

    @property
    def commands(self) -> list[Command]:
        return self.all(Command)

    @property
    def notices(self) -> list[Notice]:
        """Those that qualify the claims."""
        return self.all(Notice) if any(not claim.about for claim in self.all(Claim)) else []

    @property
    def body(self) -> list[Block]:
        rest = [block for block in self.blocks if not isinstance(block, Summary | Command | Claim)]
        return [block for block in rest if not (self.notices and isinstance(block, Notice))]

    @property
    def terms(self) -> dict[str, str]:
        """Its part of the glossary."""
        glossary, text = stored_text("glossary"), str([t.panels for t in self.all(Table)])
        unused = [term for term, sign in glossary["signs"].items() if not re.search(sign, text)]
        terms = glossary.get(self.name, glossary["papers"])
        return {term: meaning for term, meaning in terms.items() if term not in unused}

    @property
    def numbered(self) -> list[Exhibit]:
        return sorted((b for b in self.all(Exhibit) if b.label), key=lambda block: block.label)

    @property
    def open_rows(self) -> int:
        """A longer table is folded."""
        return 30 if self.name == USERS_STUDY else 12

    @property
    def claims(self) -> list[list[Claim]]:
        """Each claim, followed by its variants."""
        groups: dict[str, list[Claim]] = {}
        for claim in self.all(Claim):
            groups.setdefault(claim.id, []).append(claim)
        return list(groups.values())

    @property
    def verdicts(self) -> set[str]:
        return {claim.verdict for claim in self.all(Claim)}

    @property
    def is_judged(self) -> bool:
        return not self.verdicts & {TOO_SMALL, OTHER_SETTINGS}


def write_study_page(folder: Path, section: Section, studies: list[str]) -> None:
    """It may link to the pages of these `studies`."""
    render("study.md", folder / section.name / STUDY_PAGE, section=section, studies=studies)


def write_pages(
    folder: Path,
    run: str,
    sections: list[Section],
    closing: Section,
    source: str = "",
    style: dict[str, Any] | None = None,
) -> None:
    """`source` says where the results came from, if not from this run."""
    sections = sorted(sections, key=lambda section: section.name != USERS_STUDY)
    _gather(sections)
    # A paper's figure under the advice on a user's data would seem to be about that data.
    leading = [s for s in sections if s.name == USERS_STUDY and s.summary] or sections
    figure = next((f for s in leading if s.summary for f in s.all(Figure) if f.opening), None)
    effects = [c.effect for s in sections if s.is_judged for c, *_ in s.claims if c.effect]
    if effects and style and sections[0].name != USERS_STUDY:
        from dichotomies.report.overview import draw_overview  # plotting is slow to import

        figure = draw_overview(folder, effects, style)
    elif figure and not figure.label and len(sections) == 1:
        sections[0].blocks.remove(figure)  # it would stand twice on one screen

    def embedded(stem: str) -> str:
        return "data:image/png;base64," + b64encode((folder / f"{stem}.png").read_bytes()).decode()

    for name in ("report.md", "report.html"):
        render(
            name,
            folder / name,
            run=run,
            source=source,
            sections=sections,
            opening=[s for s in sections if s.name in _OPENING_STUDIES] or sections,
            glossary={term: meaning for s in sections for term, meaning in s.terms.items()},
            exhibits={block.stem: block for s in sections for block in s.all(Exhibit)},
            closing=closing,
            figure=figure,
            unjudged=_why_unjudged(sections),
            embedded=embedded,
        )


def _gather(sections: list[Section]) -> None:
    """What one study finds for another stands in that one's summary, or among its verdicts."""
    by_name = {section.name: section for section in sections}
    for section in sections:
        told: list[Summary | Claim] = [*section.all(Summary), *section.all(Claim)]
        for block in (block for block in told if block.about):
            section.blocks.remove(block)
            by_name.get(block.about, section).blocks.append(block)
            block.about = ""


def _why_unjudged(sections: list[Section]) -> str:
    unjudged = [section for section in sections if not section.is_judged]
    if not unjudged:
        return ""
    reasons = {
        "is smaller than the full experiment": any(TOO_SMALL in s.verdicts for s in unjudged),
        "has other settings": any(OTHER_SETTINGS in s.verdicts for s in unjudged),
        "does not use the papers' data": all(OTHER_DATA in s.notices for s in unjudged),
    }
    partly = any(section.claims and section.is_judged for section in sections)
    subject = f" on {in_words(f'“{section.title}”' for section in unjudged)}" if partly else ""
    return (
        f"This run gives no verdicts{subject}, because it "
        f"{in_words(reason for reason, applies in reasons.items() if applies)}. "
        "The command “dichotomies redraw” shows those of the full run."
    )
