"""The margins and the rules that both papers share. docs/verdicts.md explains them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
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
from dichotomies.report.rendering import stored_text
from dichotomies.report.text import in_words, with_interval
from dichotomies.studies.protocol import Gap

HOLDS = "holds"
IN_PART = "holds in part"
FAILS = "does not hold"
INCONCLUSIVE = "inconclusive"
UNCHECKED = "cannot be checked"
NOT_RUN = "not in this run"

CLOSE = 0.03  # between our accuracy or F1 and a printed one
CLOSER = 0.01  # the first paper's last digit
CLOSE_SHARE = 5 / 6  # of a table's cells
EFFECT_SHARE = 1 / 3  # of the paper's effect, by which ours may differ
TOP = 3  # the places that count as "the largest" or "the lowest"


class Finding(NamedTuple):
    ours: str
    verdict: str
    remark: str = ""
    brief: str = ""
    effect: tuple[str | float, ...] = ()


Checks = dict[str, Callable[[], Finding]]  # by the claim's id in report/templates/claims.yaml


class Repeats(NamedTuple):
    """The same checks on parts of the stored results, such as each permutation's."""

    noun: str
    checks: Sequence[Checks]
    # The verdict itself rests on just one of them, so it holds only if nearly all agree.
    is_one_of_them: bool = False


class NotInRunError(Exception):
    """A reduced run lacks something that the claim is about."""


def require(labels: Iterable[object], among: Iterable[object]) -> None:
    if missing := set(labels) - set(among):
        raise NotInRunError(missing)


def grade(holds: bool, in_part: bool) -> str:
    return HOLDS if holds else IN_PART if in_part else FAILS


def effect_verdict(ours: Estimate, paper: float, no_effect: float = 0.0) -> str:
    """Holds if ours clearly has the paper's direction and about its size; in part, if the first."""
    size = paper - no_effect
    clear = ours.low > no_effect if size > 0 else ours.high < no_effect
    if not (clear or paper < ours.low or paper > ours.high):
        return INCONCLUSIVE
    return grade(clear and abs(ours.value - paper) <= EFFECT_SHARE * abs(size), clear)


def effect(ours: Estimate, paper: float, form: str, no_effect: float = 0.0) -> Finding:
    reach = EFFECT_SHARE * (paper - no_effect)
    shown = with_interval(ours, form, [no_effect, paper - reach, paper, paper + reach])
    return Finding(shown, effect_verdict(ours, paper, no_effect))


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


def scope(gaps: list[Gap], papers_data: bool) -> Blocks:
    """Why a run judges nothing."""
    if not papers_data:
        yield OTHER_DATA
    if smaller := "; ".join(gap.text for gap in gaps if gap.smaller):
        yield Notice(f"This run is too small to judge the paper: {smaller}.")
    if other := "; ".join(gap.text for gap in gaps if not gap.smaller):
        yield Notice(f"This run has other settings than those that judge the paper: {other}.")


def judge(
    checks: Checks, gaps: list[Gap], repeats: Repeats | None = None, **changed: Any
) -> list[Claim]:
    """A run with `gaps` in the protocol shows its figures where it has them, but judges nothing.

    `changed` overrides the claims' records, as a variant does.
    """
    claims = []
    for key, find in checks.items():
        try:
            found = find()
        except NotInRunError:
            if not gaps:
                raise
            found = Finding(NOT_RUN, TOO_SMALL)
        claim = Claim(key, **stored_text("claims")[key] | changed, **found._asdict())
        if gaps and claim.verdict != UNCHECKED:
            verdict = TOO_SMALL if any(gap.smaller for gap in gaps) else OTHER_SETTINGS
            claim = replace(claim, verdict=verdict, remark="")
        elif repeats and claim.seeded and not gaps:
            claim = _repeated(claim, repeats)
        remarks = [claim.remark, claim.miss * (claim.verdict == FAILS), claim.caveat]
        claims.append(replace(claim, remark="; ".join(filter(None, remarks))))
    return claims


def _repeated(claim: Claim, repeats: Repeats) -> Claim:
    others = [each[claim.id]() for each in repeats.checks]
    verdicts, verdict = [other.verdict for other in others], claim.verdict
    held, remark = verdicts.count(HOLDS), claim.remark
    if repeats.is_one_of_them and verdict == HOLDS and held < len(others) - 1:
        verdict, remark = IN_PART, f"it holds under only {held} of {len(others)} {repeats.noun}"
    remarks = ["depends on the seed" * ({*verdicts} != {verdict}), remark]
    return replace(
        claim,
        verdict=verdict,
        remark="; ".join(filter(None, remarks)),
        repeats=f"{verdicts.count(verdict)} of {len(others)} {repeats.noun}",
        repeated=[f"{other.verdict}: {other.ours}" for other in others],
    )


_OPENINGS = {
    HOLDS: "We confirm",
    IN_PART: "We confirm only in part",
    FAILS: "We do not find",
    INCONCLUSIVE: "Our results leave open",
}


def in_short(claims: list[Claim]) -> Blocks:
    for verdict, opening in _OPENINGS.items():
        if clauses := [f"that {c.gist}" for c in claims if c.gist and c.verdict == verdict]:
            last = "or" if verdict == FAILS else "and"
            yield Summary(f"{opening} {in_words(clauses, last)}.")
