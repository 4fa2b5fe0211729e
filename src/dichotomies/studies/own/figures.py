"""The figures of a user's report."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
import seaborn as sns

from dichotomies.report import plots
from dichotomies.studies.own.stability import STABLE_SHARE
from dichotomies.tree import Dichotomy

MOST_COUNTS = 20  # classes up to which the matrix prints its counts
MOST_TICKS = 60


def confusions(counts: pd.DataFrame, shown: Mapping[str, str]) -> Any:
    """`counts` is square, with the true classes as its rows."""
    upright_labels = 0.06 * max(len(shown[label]) for label in counts.index)
    drawing, (ax,) = plots.canvas(min(3.3 + 0.2 * len(counts) + upright_labels, 6.5))
    sns.heatmap(
        counts.div(counts.sum(axis=1), axis=0).to_numpy(),
        annot=counts.to_numpy() if len(counts) <= MOST_COUNTS else False,
        annot_kws={"size": "x-small"},
        fmt="d",
        cmap="Blues",
        vmin=0,
        vmax=1,
        square=True,
        rasterized=True,
        xticklabels=False,
        yticklabels=False,
        cbar_kws={"label": "Share of the true class", "shrink": 0.6},
        ax=ax,
    )
    lines = range(0, len(counts), -(-len(counts) // MOST_TICKS))
    ticks = [i + 0.5 for i in lines], [shown[counts.index[i]] for i in lines]
    size = "small" if len(lines) <= MOST_COUNTS else "xx-small"
    ax.set_xticks(*ticks, size=size, rotation=90 if max(map(len, ticks[1])) > 3 else 0)
    ax.set_yticks(*ticks, size=size, rotation=0)
    ax.set(xlabel="Predicted class", ylabel="True class")
    return drawing


def tree(structure: Dichotomy, shares: Sequence[float], shown: Mapping[str, str]) -> Any:
    """The tree with each split's recurrence. An unstable split is dashed."""
    drawing = plots.tree(structure, notes=[f"{share:.0%}" for share in shares], shown=shown)
    for line, share in zip(drawing.axes[0].lines, reversed(shares), strict=True):
        line.set_linestyle("-" if share >= STABLE_SHARE else "--")
    return drawing
