"""Coda et al.'s claims about single datasets and scores, each with the rule that decides it."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from dichotomies.evaluation.statistics import mean_interval
from dichotomies.report.text import number, with_interval
from dichotomies.studies.mental_images.claims import Evidence, worded
from dichotomies.studies.verdicts import TOP, Check, Finding, agreement, grade

SCORE_FACTOR = 1.1  # between our share of a node's best score and the paper's


def further_checks(evidence: Evidence, splits: pd.DataFrame, printed: pd.DataFrame) -> list[Check]:
    """`splits` and `printed` are our and the paper's Tables 1 and 2."""

    def level(gains: pd.DataFrame) -> Finding:
        ours = gains["f1_hierarchical"]
        cells, verdict, _ = agreement(ours, evidence.printed["f1_hierarchical"].loc[ours.index])
        return Finding(f"mean {with_interval(mean_interval(ours), '.3f')}, {cells}", verdict)

    selected: list[tuple[str, str, Callable[[pd.DataFrame], Finding]]] = [
        ("Δr is largest on Cleveland", "0.0611", partial(extreme, "delta_r", "cleveland", 1)),
        ("Gain is worst on Optdigits", "−0.0675", partial(extreme, "gain", "optdigits", -1)),
        ("Table 3's F1 of the hierarchy", "mean 0.778 on the 25 public datasets", level),
    ]
    return [
        *(
            Check(claim, paper, partial(worded, partial(evidence.under_each_selection, rule)))
            for claim, paper, rule in selected
        ),
        Check(
            "Shuttle's split scores, by rank and as shares of their node's best",
            "Tables 1 and 2",
            partial(worded, partial(split_scores, splits, printed)),
        ),
    ]


def extreme(column: str, dataset: str, sign: int, gains: pd.DataFrame) -> Finding:
    """Whether the dataset is at the top (`sign` 1) or at the bottom (−1), with that sign."""
    values = sign * gains[column].dropna()
    place, signed = values.rank(ascending=False, method="max")[dataset], values[dataset] > 0
    text = (
        f"{number(gains[column][dataset], '+.4f')}, place {place:.0f} of {len(values)} "
        f"from the {'top' if sign > 0 else 'bottom'}"
    )
    return Finding(text, grade(signed and place <= TOP, signed and place <= len(values) / 2))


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
    return Finding("; ".join(texts), grade(all(close), any(close)))
