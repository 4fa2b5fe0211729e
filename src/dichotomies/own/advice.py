"""The few sentences that a user's report and console end up with."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dichotomies.evaluation.methods import Method, title_of
from dichotomies.evaluation.metrics import METRICS
from dichotomies.files import Row
from dichotomies.report.text import in_words, number

if TYPE_CHECKING:  # the report needs none of the classifiers
    from dichotomies.own.held_out import HeldOut

_HARMLESS = re.compile("has no values|holds row names|is no feature")


@dataclass
class Findings:
    facts: dict[str, Any]  # the dataset's
    metric: str
    shares: NDArray[np.float64]  # of the classes, among the tested rows
    table: pd.DataFrame  # the ranking
    best: Method
    saved: Method | None = None
    shuffled: float | None = None  # the best method's score under shuffled folds
    without: float | None = None  # and without the columns that give the class away
    held_out: "HeldOut | None" = None
    test_score: float | None = None
    test_rows: int = 0
    test_notes: list[str] = field(default_factory=list)

    @property
    def chance(self) -> float:
        return METRICS[self.metric].chance(self.shares)

    @property
    def is_advised(self) -> bool:
        """Whether the best method's whole interval is better than chance."""
        first = self.table.iloc[0]
        if METRICS[self.metric].lower_is_better:
            return bool(first["high"] < self.chance)
        return bool(first["low"] > self.chance)


def advice(found: Findings, path: str) -> Row:
    """A dataset's row of advice.csv. Its `text` and `warnings` have a paragraph to a line."""
    first, folding = found.table.iloc[0], found.facts["folding"]
    paragraphs = [
        *_giveaways(found),
        *_defects(found),
        _verdict(found),
        *_folds(found),
        _model(found, path),
    ]
    warnings = [w for w in found.facts["warnings"] if not _HARMLESS.search(w)] + found.test_notes
    return {
        "method": title_of(*found.best.key) if found.is_advised else "",
        "score": first[found.metric],
        "chance": found.chance,
        "folding": folding["kind"],
        "test_score": found.test_score,
        "metric": found.metric,
        "low": first["low"],
        "high": first["high"],
        "folding_column": folding["column"],
        "shuffled_score": found.shuffled,
        "score_without_giveaways": found.without,
        "text": "\n".join(" ".join(paragraph.splitlines()) for paragraph in paragraphs),
        "warnings": "\n".join(" ".join(warning.splitlines()) for warning in warnings),
    }


def scored(table: pd.DataFrame, metric: str) -> str:
    best, title = table.iloc[0], METRICS[metric].title
    interval = f"95% interval {number(best['low'])} to {number(best['high'])}"
    return f"{'an' if title[0] == 'a' else 'a'} {title} of {number(best[metric])} ({interval})"


def rivals(table: pd.DataFrame) -> str:
    others = table.iloc[1:]
    tied = others[others["tied"]]
    if tied.empty:
        return "Every other method is significantly worse." if len(others) else ""
    quickest = title_of(*tied["fit_seconds"].idxmin())
    if len(tied) == 1:
        return f"Only {quickest} is not significantly worse."
    return (
        f"Of the {len(others)} other methods, {len(tied)} are not significantly worse; the "
        f"quickest of them is {quickest}."
    )


def _spelled_out(method: Method) -> str:
    return title_of(*method.key) + (f", which is {method.title}" if method.title else "")


def _giveaways(found: Findings) -> list[str]:
    if not (names := found.facts.get("giveaways")):
        return []
    subject, them = (
        ("The columns {} give", "them") if len(names) > 1 else ("The column {} gives", "it")
    )
    return [
        f"{subject.format(in_words(f'“{name}”' for name in names))} the class almost without "
        f"error. Without {them}, the best method's {METRICS[found.metric].title} is "
        f"{number(found.without or 0)}. If new rows will not have {them} before their class is "
        f"known, that is the score to expect: list {them} under `ignore` and run again."
    ]


def _defects(found: Findings) -> Iterator[str]:
    if not (seen := found.held_out):
        return
    if missed := [f"“{label}” ({rows:,} rows)" for label, rows in seen.never_predicted.items()]:
        named = in_words(missed[:5] + [f"{len(missed) - 5} more"] * (len(missed) > 5))
        remedy = " If rare classes matter, set `metric` to balanced_accuracy."
        remedy *= found.metric == "accuracy"
        yield f"On held-out rows, the saved method never predicted {named}.{remedy}"
    if (seen.log_loss or 0) > (guess := METRICS["log_loss"].chance(found.shares)):
        yield (
            f"Do not trust the saved model's probabilities: their log-loss is "
            f"{number(seen.log_loss or 0)}, and that of guessing is {number(guess)}."
        )


def _cases(folding: dict[str, Any]) -> str:
    column = f"“{folding['column']}”"
    group = f"a new group of {column}" if folding.get("pattern") else f"a new {column}"
    cases = {"groups": group, "order": f"rows later in {column}", "blocks": "a new stretch of rows"}
    return cases.get(folding["kind"], "new rows")


def _verdict(found: Findings) -> str:
    task = f"“{found.facts['schema']['target']}” in {found.facts['file']}"
    score, cases = scored(found.table, found.metric), _cases(found.facts["folding"])
    if found.is_advised:
        return (
            f"To predict {task}, use {_spelled_out(found.best)}. For {cases} it has {score}, "
            f"where chance is {number(found.chance)}. {rivals(found.table)}"
        ).strip()
    return (
        f"No method predicts {task} clearly better than chance, which is {number(found.chance)}, "
        f"so none is advised. For {cases}, the first in the ranking has {score}."
    )


def _folds(found: Findings) -> list[str]:
    if found.shuffled is None:
        return []
    folding = found.facts["folding"]
    column = f"“{folding['column']}”"
    shared = (
        f"the start of {column} (`group_pattern` {folding.get('pattern')})"
        if folding.get("pattern")
        else column
    )
    why = {
        "groups": f"Rows that share {shared} resemble each other, "
        "so each such group was kept in one fold",
        "order": f"The rows change with {column}, "
        "so each fold trains on the past and tests on what follows",
        "blocks": "Neighbouring rows of the file resemble each other, "
        "so each fold tests consecutive rows of each class",
    }[folding["kind"]]
    return [
        f"{why}. Shuffled folds would claim {number(found.shuffled)}, which holds only for rows "
        "mixed in among these. To name the folds yourself, set `group_by`, `order_by` or `folding`."
    ]


def _model(found: Findings, path: str) -> str:
    if not found.saved:
        return "No model is saved. To save one anyway, name it under `method`."
    who = (
        "The winner"
        if found.saved == found.best and found.is_advised
        else f"Your choice, {title_of(*found.saved.key)},"
    )
    is_calibrated = bool(found.held_out and found.held_out.calibration)
    calibrated = ", with probabilities calibrated on held-out rows," * is_calibrated
    text = f"{who} is fitted on all rows{calibrated} and saved as {path}."
    if found.test_score is not None:
        text += f" On the {found.test_rows:,} rows of the test file, "
        text += f"its {METRICS[found.metric].title} is {number(found.test_score)}."
    return text
