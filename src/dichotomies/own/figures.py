"""The figures of a user's report."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from dichotomies.evaluation.statistics import wilson
from dichotomies.own.stability import STABLE_SHARE
from dichotomies.report import plots
from dichotomies.report.labels import short
from dichotomies.tree import Dichotomy

MOST_COUNTS = 20  # classes up to which the matrix prints its counts
MOST_TICKS = 60
MOST_COLUMNS = 20


def confusions(counts: pd.DataFrame, shown: Mapping[str, str]) -> Figure:
    """`counts` is square, with the true classes as its rows."""
    upright_labels = 0.06 * max(len(shown[label]) for label in counts.index)
    drawing, (ax,) = plots.canvas(min(3.3 + 0.2 * len(counts) + upright_labels, 6.5))
    shares = counts.div(counts.sum(axis=1), axis=0).to_numpy()
    mesh = ax.pcolormesh(shares, cmap="Blues", vmin=0, vmax=1, rasterized=True)
    drawing.colorbar(mesh, label="Share of the true class", shrink=0.6)
    if len(counts) <= MOST_COUNTS:
        for (row, column), count in np.ndenumerate(counts):
            look = {"color": "white" if shares[row, column] > 0.5 else "0.15", "size": "x-small"}
            ax.text(column + 0.5, row + 0.5, count, look, ha="center", va="center", in_layout=False)
    lines = range(0, len(counts), -(-len(counts) // MOST_TICKS))
    ticks = [i + 0.5 for i in lines], [shown[counts.index[i]] for i in lines]
    size = "small" if len(lines) <= MOST_COUNTS else "xx-small"
    ax.set_xticks(*ticks, size=size, rotation=90 if max(map(len, ticks[1])) > 3 else 0)
    ax.set_yticks(*ticks, size=size, rotation=0)
    ax.set(xlabel="Predicted class", ylabel="True class", ylim=(len(counts), 0), aspect=1)
    ax.grid(False)
    return drawing


def importance(columns: pd.DataFrame, metric: str) -> Figure:
    columns = columns.nlargest(MOST_COLUMNS, "importance")
    drawing, (ax,) = plots.canvas(0.8 + plots.lines(1.2 * len(columns)))
    ax.barh(range(len(columns)), columns["importance"])
    plots.name_lines(ax, map(short, columns["column"]))
    ax.set_xlabel(f"Loss in {metric}")
    return drawing


def calibration(points: pd.DataFrame) -> Figure:
    drawing, (ax,) = plots.canvas(3.6)
    ax.plot([0, 1], [0, 1], color="0.5", linewidth=0.8)
    for (version, saved), rows in points.groupby(["version", "saved"]):
        x, ends = rows["confidence"], wilson(rows["accuracy"], rows["rows"])
        style = {"color": "C0" if saved else "0.6", "zorder": 2 + saved}
        ax.vlines(x, ends["low"], ends["high"], linewidth=0.8, **style)
        ax.plot(x, rows["accuracy"], "o-", label=version + " (saved)" * saved, **style)
    ax.set(xlabel="Probability of the predicted class", ylabel="Share right, with 95% interval")
    ax.set_box_aspect(1)
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1))
    return drawing


def tree(structure: Dichotomy, shares: Sequence[float], shown: Mapping[str, str]) -> Figure:
    """The tree with each split's recurrence. An unstable split is dashed."""
    drawing = plots.tree(structure, notes=[f"{share:.0%}" for share in shares], shown=shown)
    for line, share in zip(drawing.axes[0].lines, reversed(shares), strict=True):
        line.set_linestyle("-" if share >= STABLE_SHARE else "--")
    return drawing
