"""The margins and the rules that both papers share. docs/verdicts.md explains them."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import pandas as pd

from dichotomies.evaluation.statistics import Estimate
from dichotomies.report.model import (
    OTHER_DATA,
    OTHER_SETTINGS,
    TOO_SMALL,
    Blocks,
    Claim,
    Notice,
    Summary,
)
from dichotomies.report.text import in_words
from dichotomies.studies.protocol import Gap

HOLDS = "holds"
IN_PART = "holds in part"
FAILS = "does not hold"
INCONCLUSIVE = "inconclusive"
UNCHECKED = "cannot be checked"
NOT_RUN = "not in this run"

CLOSE = 0.03  # between our accuracy or F1 and a printed one
CLOSER = 0.01  # the first paper's last digit; it is shown too, and decides nothing
CLOSE_SHARE = 5 / 6  # of a table's cells
EFFECT_SHARE = 1 / 3  # of the paper's effect, by which ours may differ
TOP = 3  # the places that count as "the largest" or "the lowest"


class Finding(NamedTuple):
    ours: str
    verdict: str
    remark: str = ""
    brief: str = ""
    effect: tuple[Any, ...] = ()


class Repeats(NamedTuple):
    """The same checks on parts of the stored results, such as each permutation's."""

    noun: str
    checks: Sequence[Sequence["Check"]]
    # The verdict itself rests on just one of them, so it holds only if nearly all agree.
    is_one_of_them: bool = False


class Check(NamedTuple):
    statement: str
    paper: str
    find: Callable[[], Finding]
    gist: str = ""  # a clause for the report's opening, which names only the main claims
    caveat: str = ""  # stands beside the verdict, whichever it is
    is_seeded: bool = False  # it can be repeated with other seeds


def grade(holds: bool, in_part: bool) -> str:
    return HOLDS if holds else IN_PART if in_part else FAILS


def effect_verdict(ours: Estimate, paper: float, no_effect: float = 0.0) -> str:
    """Holds if ours clearly has the paper's direction and about its size; in part, if the first."""
    effect = paper - no_effect
    clear = ours.low > no_effect if effect > 0 else ours.high < no_effect
    if not (clear or paper < ours.low or paper > ours.high):
        return INCONCLUSIVE
    return grade(clear and abs(ours.value - paper) <= EFFECT_SHARE * abs(effect), clear)


def far(ours: pd.Series, printed: pd.Series, margin: float = CLOSE) -> pd.Series:
    """Which cells differ by more than the margin. A missing value is never far."""
    return (ours - printed).abs().round(10) > margin


def agreement(
    ours: pd.Series, printed: pd.Series, control: tuple[str, pd.Series] | None = None
) -> Finding:
    """How many of the legible cells are close to ours, and to a control that should not agree."""
    cells = (ours - printed).count()
    if not cells:
        return Finding(NOT_RUN, UNCHECKED)
    close = cells - far(ours, printed).sum()
    verdict = grade(close >= round(CLOSE_SHARE * cells, 6), close > cells / 2)
    text = f"{close} of {cells} cells within {CLOSE}"
    brief = f"{close} of {cells} printed values are within {CLOSE} of ours"
    if control:
        name, values = control
        closer, *theirs = (
            ((each - printed).abs().round(10) <= margin).sum()
            for each, margin in ((ours, CLOSER), (values, CLOSE), (values, CLOSER))
        )
        text += (
            f" and {closer} within {CLOSER}; the control, {name}, has {theirs[0]} and {theirs[1]}"
        )
        brief += f", against {theirs[0]} for a control"
    return Finding(text, verdict, brief=f"{brief}.")


def judge(
    checks: Iterable[Check], gaps: list[Gap], papers_data: bool, repeats: Repeats | None = None
) -> Blocks:
    """A run with `gaps` in the protocol shows its figures where it has them, but judges nothing."""
    smaller = "; ".join(gap.text for gap in gaps if gap.smaller)
    other = "; ".join(gap.text for gap in gaps if not gap.smaller)
    if not papers_data:
        yield OTHER_DATA
    if smaller:
        yield Notice(f"This run is too small to judge the paper: {smaller}.")
    if other:
        yield Notice(f"This run has other settings than those that judge the paper: {other}.")
    judged = []
    for at, check in enumerate(checks):
        try:
            ours, verdict, remark, brief, effect = check.find()
        except KeyError:
            if not gaps:
                raise
            ours, verdict, remark, brief, effect = Finding(NOT_RUN, TOO_SMALL)
        if gaps and verdict != UNCHECKED:
            verdict, remark = TOO_SMALL if smaller else OTHER_SETTINGS, ""
        repeated, unsteady = "", ""
        if repeats and check.is_seeded and not gaps:
            others = [each[at].find().verdict for each in repeats.checks]
            if (
                repeats.is_one_of_them
                and verdict == HOLDS
                and others.count(HOLDS) < len(others) - 1
            ):
                verdict = IN_PART
            repeated = f"{others.count(verdict)} of {len(others)} {repeats.noun}"
            unsteady = "depends on the seed" * ({*others} != {verdict})
        remark = "; ".join(filter(None, [unsteady, remark, check.caveat]))
        judged.append((check.gist, verdict))
        yield Claim(
            check.statement, check.paper, ours, verdict, remark, "", brief, repeated, effect
        )
    if not gaps and any(gist for gist, _ in judged):
        yield _in_short(judged)


_OPENINGS = {
    HOLDS: "We confirm",
    IN_PART: "We confirm only in part",
    FAILS: "We do not find",
    INCONCLUSIVE: "Our results leave open",
}


def _in_short(judged: list[tuple[str, str]]) -> Summary:
    sentences = []
    for verdict, opening in _OPENINGS.items():
        if clauses := [f"that {gist}" for gist, found in judged if gist and found == verdict]:
            last = "or" if verdict == FAILS else "and"
            sentences.append(f"{opening} {in_words(clauses, last)}.")
    return Summary(" ".join(sentences))
