"""Where each method lies among the random trees."""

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
    plots.name_lines(axes[0], accuracy.columns)
    for ax in axes[len(accuracy) :]:
        ax.remove()
    drawing.supxlabel("Test accuracy", size="medium")
    caption = (
        "Each method's mean accuracy, over the density of uniformly random trees in grey. The line "
        "marks the optimal tree. The density is that of single folds, each shifted to the mean of "
        "all folds, without its lowest 0.5% and what is shifted above 1."
    )
    return Figure("density", caption, drawing)
