"""The figures of the study `optimum`."""

import numpy as np
import pandas as pd
from scipy.stats import gaussian_kde

from dichotomies.report import plots
from dichotomies.report.labels import short
from dichotomies.report.model import Figure

_PANEL_INCHES = 1.5


def density(random: pd.DataFrame, accuracy: pd.DataFrame, optimum: str) -> Figure:
    """`accuracy` has a row for each dataset, and a column for each method."""
    across = min(len(accuracy), max(1, int((plots.page_width() - 1) / _PANEL_INCHES)))
    down, lines = -(-len(accuracy) // across), np.arange(accuracy.shape[1])
    height = down * (0.55 + plots.lines(0.7 * len(lines))) + 0.3
    drawing, axes = plots.canvas(height, down, across, sharey=True)
    for ax, (dataset, means) in zip(axes, accuracy.iterrows(), strict=False):
        trees = random[random["dataset"] == dataset]
        shifted = trees["accuracy"] - trees.groupby("fold")["accuracy"].transform("mean")
        shifted += trees["accuracy"].mean()
        low, high = np.percentile(shifted, [0.5, 100]).clip(0, 1)
        if high - low > 1e-9:
            grid = np.linspace(low, high, 200)
            curve = gaussian_kde(shifted)(grid)
            bottom = len(lines) - 0.4
            ax.fill_between(grid, bottom, bottom * (1 - curve / curve.max()), color="0.85", lw=0)
        ax.axvline(means[optimum], color="C0", linewidth=0.8)
        ax.plot(means, lines, "o", color="0.15", ms=2.5)
        ax.set_title(short(str(dataset)), size="small")
        ax.locator_params("x", nbins=3)
        ax.tick_params(labelsize="x-small")
        ax.grid(False, axis="x")
    axes[0].set_yticks(lines, [*map(short, accuracy.columns)])
    axes[0].set_ylim(len(lines) - 0.4, -0.6)
    for ax in axes[len(accuracy) :]:
        ax.remove()
    drawing.supxlabel("Test accuracy", size="medium")
    caption = (
        "Each method's mean accuracy, over the density of uniformly random trees in grey. The line "
        "marks the optimal tree. The density is that of single folds, each shifted to the mean of "
        "all folds, without its lowest 0.5% and what is shifted above 1."
    )
    return Figure("density", caption, drawing)


def accuracy_against_time(table: pd.DataFrame) -> Figure:
    """`table` has each method's `seconds`, and its `lead` between `lead_low` and `lead_high`."""
    drawing, (ax,) = plots.canvas(3.2 + plots.lines(len(table) * 1.6 / plots.page_width()))
    ax.axhline(0, color="0.3", linewidth=0.8)
    for (title, row), look in zip(table.iterrows(), plots.looks(table.index).values(), strict=True):
        ax.vlines(row["seconds"], row["lead_low"], row["lead_high"], look["color"], linewidth=0.8)
        ax.plot(row["seconds"], row["lead"], ls="", ms=6, label=short(str(title)), **look)
    plots.log_axis(ax, "x")
    ax.set(xlabel="CPU seconds to choose and train", ylabel="Accuracy minus the optimal tree's")
    plots.legend_above(ax)
    caption = (
        "Accuracy against time, over the datasets. Lines are 95% bootstrap intervals of the mean "
        "difference in accuracy, and times are geometric means."
    )
    return Figure("accuracy_against_time", caption, drawing, opening=True)
