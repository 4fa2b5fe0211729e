"""The report: one self-contained HTML page, and in Markdown a front page and a page a study."""

from base64 import b64encode
from collections import Counter
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from dichotomies.report.model import OTHER_DATA, OTHER_SETTINGS, TOO_SMALL
from dichotomies.report.outputs import STUDY_PAGE
from dichotomies.report.rendering import render
from dichotomies.report.text import in_words

Block = dict[str, Any]
USERS_STUDY = "own"  # it comes first, and more of its tables stay open
_OPENING_STUDIES = (USERS_STUDY, "best-of-k", "mental-images")
_OPEN_ROWS, _USERS_OPEN_ROWS = 12, 30


@dataclass
class Section:
    name: str
    title: str
    summary: str = ""
    claims: list[Block] = field(default_factory=list)
    notices: list[Block] = field(default_factory=list)  # those that qualify the claims
    blocks: list[Block] = field(default_factory=list)
    told_elsewhere: list[Block] = field(default_factory=list)  # summaries about another study

    @classmethod
    def of(cls, name: str, title: str, blocks: list[Block]) -> "Section":
        section, summaries = cls(name, title), []
        has_claims = any(block["kind"] == "claim" and not block["about"] for block in blocks)
        for block in blocks:
            if block["kind"] == "summary" and block.get("about"):
                section.told_elsewhere.append(block)
            elif block["kind"] == "summary":
                summaries.append(block["text"])
            elif block["kind"] == "claim":
                section.claims.append(block)
            elif block["kind"] == "notice" and has_claims:
                section.notices.append(block)
            else:
                section.blocks.append(_sized(block, name) if block["kind"] == "table" else block)
        section.summary = ("\n" if name == USERS_STUDY else " ").join(summaries)
        return section

    @property
    def numbered(self) -> list[Block]:
        """The paper's own tables and figures."""
        return sorted((b for b in self.blocks if b.get("label")), key=lambda block: block["label"])

    @property
    def rows(self) -> list[Block]:
        """One for each claim, with its rule, and with its variants, whose names end in brackets."""
        rows: dict[str, Block] = {}
        for claim in self.claims:
            stem, _, variant = claim["statement"].partition(" (")
            if stem in rows:
                rows[stem]["variants"].append(claim | {"variant": variant.removesuffix(")")})
            else:
                rows[claim["statement"]] = claim | {
                    "variants": [],
                    "rule": _stored("rules").get(stem),
                }
        return [*rows.values()]

    @property
    def verdicts(self) -> Counter[str]:
        return Counter(claim["verdict"] for claim in self.claims)

    @property
    def is_judged(self) -> bool:
        return not self.verdicts.keys() & {TOO_SMALL, OTHER_SETTINGS}


@cache
def _stored(name: str) -> dict[str, Any]:
    return yaml.safe_load((Path(__file__).with_name("templates") / f"{name}.yaml").read_bytes())


def _sized(table: Block, study: str) -> Block:
    rows = sum(len(panel["rows"]) for panel in table["panels"])
    long = rows > (_USERS_OPEN_ROWS if study == USERS_STUDY else _OPEN_ROWS)
    return table | {"rows": rows, "folded": long if table["folded"] is None else table["folded"]}


def write_study_page(folder: Path, section: Section) -> None:
    render("study.md", folder / section.name / STUDY_PAGE, section=section)


def write_pages(
    folder: Path,
    run: str,
    sections: list[Section],
    closing: Section,
    source: str = "",
    style: Any = None,
) -> None:
    """`source` says where the results came from, if not from this run."""
    sections = sorted(sections, key=lambda section: section.name != USERS_STUDY)
    _gather_claims(sections)
    # A paper's figure under the advice on a user's data would seem to be about that data.
    leading = [s for s in sections if s.name == USERS_STUDY and s.summary] or sections
    figures = [block for s in leading if s.summary for block in s.blocks if block.get("opening")]
    figure = figures[0] if figures else None
    effects = [row["effect"] for s in sections if s.is_judged for row in s.rows if row["effect"]]
    if effects and style and sections[0].name != USERS_STUDY:
        from dichotomies.report.overview import draw_overview  # plotting is slow to import

        figure = draw_overview(folder, effects, style)
    elif (
        figure and not figure["label"] and len(sections) == 1
    ):  # it would stand twice on one screen
        sections[0].blocks.remove(figure)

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
            glossary=_stored("glossary"),
            closing=closing,
            figure=figure,
            unjudged=_why_unjudged(sections),
            embedded=embedded,
            study_page=STUDY_PAGE,
        )


def _gather_claims(sections: list[Section]) -> None:
    """A claim that one study measures for another stands among that one's verdicts."""
    by_name = {section.name: section for section in sections}
    for section in sections:
        for told in section.told_elsewhere:
            by_name.get(told["about"], section).summary += f" {told['text']}"
        for claim in [c for c in section.claims if by_name.get(c["about"], section) is not section]:
            section.claims.remove(claim)
            by_name[claim["about"]].claims.append(claim)


def _why_unjudged(sections: list[Section]) -> str:
    unjudged = [section for section in sections if not section.is_judged]
    if not unjudged:
        return ""
    other_data = all(OTHER_DATA.text in [n["text"] for n in s.notices] for s in unjudged)
    reasons = {
        "is smaller than the full experiment": any(TOO_SMALL in s.verdicts for s in unjudged),
        "has other settings": any(OTHER_SETTINGS in s.verdicts for s in unjudged),
        "does not use the papers' data": other_data,
    }
    partly = any(section.claims and section.is_judged for section in sections)
    subject = f" on {in_words(f'“{section.title}”' for section in unjudged)}" if partly else ""
    return (
        f"This run gives no verdicts{subject}, because it "
        f"{in_words(reason for reason, applies in reasons.items() if applies)}. "
        "The command “dichotomies redraw” shows those of the full run."
    )
