"""The margins and the rules that both papers share. docs/verdicts.md explains them."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import pandas as pd

from dichotomies.report.model import Blocks, Claim, Notice
from dichotomies.report.statistics import Estimate

HOLDS = "holds"
IN_PART = "holds in part"
FAILS = "does not hold"
UNCHECKED = "cannot be checked"
NOT_RUN = "not in this run"
TOO_SMALL = "too small to judge"
OTHER_DATA = Notice("This is not the papers' data, so nothing is compared with published values.")

CLOSE = 0.03  # between our accuracy or F1 and a printed one
CLOSE_SHARE = 5 / 6  # of a table's cells
EFFECT_SHARE = 1 / 3  # of the paper's effect, by which ours may differ
TOP = 3  # the places that count as "the largest" or "the lowest"


class Finding(NamedTuple):
    ours: str
    verdict: str
    remark: str = ""


class Check(NamedTuple):
    statement: str
    paper: str
    find: Callable[[], Finding]


def grade(holds: bool, in_part: bool) -> str:
    return HOLDS if holds else IN_PART if in_part else FAILS


def effect_verdict(ours: Estimate, paper: float, no_effect: float = 0.0) -> str:
    """Holds if ours is about the paper's size, and in part if it clearly has its direction."""
    effect = paper - no_effect
    clear = ours.low > no_effect if effect > 0 else ours.high < no_effect
    return grade(abs(ours.value - paper) <= EFFECT_SHARE * abs(effect), clear)


def far(ours: pd.Series, printed: pd.Series, margin: float = CLOSE) -> pd.Series:
    """Which cells differ by more than the margin. A missing value is never far."""
    return (ours - printed).abs().round(10) > margin


def agreement(ours: pd.Series, printed: pd.Series) -> Finding:
    """How many of the legible cells are close to ours."""
    cells = (ours - printed).count()
    close = cells - far(ours, printed).sum()
    verdict = grade(close >= round(CLOSE_SHARE * cells, 6), close > cells / 2)
    return Finding(f"{close} of {cells} cells within {CLOSE}" if cells else NOT_RUN, verdict)


def judge(checks: Iterable[Check], shortfalls: list[str], papers_data: bool) -> Blocks:
    """A reduced run shows its figures where it has them, but gives no verdict."""
    if not papers_data:
        yield OTHER_DATA
    if shortfalls:
        yield Notice(f"This run is too small to judge the paper: {'; '.join(shortfalls)}.")
    for statement, paper, find in checks:
        try:
            finding = find()
        except KeyError:
            if not shortfalls:
                raise
            finding = Finding(NOT_RUN, TOO_SMALL)
        if shortfalls and finding.verdict != UNCHECKED:
            finding = Finding(finding.ours, TOO_SMALL)
        yield Claim(statement, paper, *finding)
