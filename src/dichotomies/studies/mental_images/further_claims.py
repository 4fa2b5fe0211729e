"""Coda et al.'s claims about single datasets and scores, each with the rule that decides it."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from dichotomies.report.text import number
from dichotomies.studies.mental_images.claims import Evidence, worded, worded_check
from dichotomies.studies.verdicts import TOP, Check, Finding, grade

SCORE_FACTOR = 1.1  # between our share of a node's best score and the paper's


def further_checks(evidence: Evidence, splits: pd.DataFrame, printed: pd.DataFrame) -> list[Check]:
    """`splits` and `printed` are our and the paper's Tables 1 and 2."""
    selected: list[tuple[str, str, Callable[[pd.DataFrame], Finding]]] = [
        ("F1 rises most on Cleveland", "0.0611", partial(extreme, "delta_r", "cleveland", 1)),
        ("Gain is worst on Optdigits", "−0.0675", partial(extreme, "gain", "optdigits", -1)),
        (
            "The hierarchy reaches the F1 of Table 3",
            "mean 0.778 on the 25 public datasets",
            partial(evidence.level, "f1_hierarchical"),
        ),
    ]
    return [
        *(
            worded_check(Check(claim, paper, partial(evidence.under_each_selection, rule)))
            for claim, paper, rule in selected
        ),
        Check(
            "Shuttle's split scores fall off as in Tables 1 and 2",
            "Tables 1 and 2",
            partial(worded, partial(split_scores, splits, printed)),
        ),
    ]


def extreme(column: str, dataset: str, sign: int, gains: pd.DataFrame) -> Finding:
    """Whether the dataset is at the top (`sign` 1) or at the bottom (−1), with that sign."""
    values = sign * gains[column].dropna()
    place, signed = values.rank(ascending=False, method="max")[dataset], values[dataset] > 0
    end = "top" if sign > 0 else "bottom"
    text = (
        f"{number(gains[column][dataset], '+.4f')}, place {place:.0f} of {len(values)} "
        f"from the {end}"
    )
    return Finding(
        text,
        grade(signed and place <= TOP, signed and place <= len(values) / 2),
        brief=f"In our Table 3 it is in place {place:.0f} of {len(values)} from the {end}.",
    )


def split_scores(splits: pd.DataFrame, printed: pd.DataFrame) -> Finding:
    """Ranks need no class numbers, and shares of the best score need no number of levels."""
    ours = splits[(splits["dataset"] == "shuttle") & (splits["depth"] <= 1)]
    # A node is known by how many classes lie below it: seven, three or four.
    below = (ours["first"] + ours["second"]).str.count(",") + 2
    scores = dict(iter(ours["score"].groupby(below)))
    close, texts = [], []
    for _, node in printed.groupby("node"):
        classes = (node["first"].iloc[0] + node["second"].iloc[0]).count(",") + 2
        theirs = np.sort(node["score"])[::-1]
        mine = np.sort(scores[classes])[::-1][: len(theirs)]
        gap = np.abs(np.log(mine / mine[0]) - np.log(theirs / theirs[0])).max()
        close.append(gap <= np.log(SCORE_FACTOR))
        texts.append(
            f"{classes} classes, first to last of {len(theirs)} splits: "
            f"{mine[0] / mine[-1]:.2f} times (paper {theirs[0] / theirs[-1]:.2f})"
        )
    return Finding(
        "; ".join(texts),
        grade(all(close), any(close)),
        brief=f"They do in {sum(close)} of {len(close)} nodes.",
    )
