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
    """The tree with each split's recurrence. An unstable split is dashed and grey."""
    drawing, (ax,) = plots.canvas(0.5 + plots.lines(1.3 * len(structure.classes)))
    order = structure.reduce(lambda label: [label], lambda a, b: a + b)
    line_of = {label: line for line, label in enumerate(order)}
    remaining = list(shares)  # `splits` lists the merges backwards

    def join(a: tuple[float, float], b: tuple[float, float]) -> tuple[float, float]:
        x, y, share = min(a[0], b[0]) - 1, (a[1] + b[1]) / 2, remaining.pop()
        colour, style = ("C0", "-") if share >= STABLE_SHARE else ("0.55", "--")
        ax.plot([a[0], x, x, b[0]], [a[1], a[1], b[1], b[1]], color=colour, linestyle=style)
        box = {"boxstyle": "round,pad=0.2", "facecolor": "white", "edgecolor": colour}
        ax.text(x, y, f"{share:.0%}", ha="center", va="center", size="x-small", bbox=box)
        return x, y

    root = structure.reduce(lambda label: (0, line_of[label]), join)
    for label, line in line_of.items():
        ax.annotate(shown[label], (0, line), (5, 0), textcoords="offset points", va="center")
    ax.set(xlim=(root[0] - 0.3, 0.05), ylim=(len(order) - 0.5, -0.5))
    ax.set_axis_off()
    return drawing
