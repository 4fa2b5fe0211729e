"""The kinds of plot that several studies use. Their style comes from style.py."""

from collections.abc import Iterable
from typing import Any

import matplotlib
import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure as Drawing
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator

from dichotomies.evaluation.statistics import (
    critical_difference,
    friedman_p,
    mean_ranks,
    not_told_apart,
)
from dichotomies.report.labels import short
from dichotomies.report.model import Figure
from dichotomies.tree import Dichotomy

_NAMED_POINTS = 4


def page_width() -> float:
    return matplotlib.rcParams["figure.figsize"][0]


def lines(count: float) -> float:
    """The inches that so many lines of text need."""
    return count * matplotlib.rcParams["font.size"] / 56


def canvas(height: float, rows: int = 1, columns: int = 1, **shared: Any) -> tuple[Drawing, Any]:
    """A drawing of page width, and a flat array of its axes."""
    drawing = Drawing((page_width(), height), layout="constrained")
    return drawing, drawing.subplots(rows, columns, squeeze=False, **shared).ravel()


def colours(names: Iterable[Any]) -> dict[Any, Any]:
    return {name: f"C{i}" for i, name in enumerate(dict.fromkeys(names))}


def log_axis(ax: Any, axis: str) -> None:
    """The usual labels of a logarithmic axis are mathtext, which is switched off."""
    ax.set(**{f"{axis}scale": "log"})
    ticks = getattr(ax, f"{axis}axis")
    low, high = ticks.get_view_interval()
    ticks.set_major_formatter("{x:g}")
    ticks.set_minor_formatter("")
    if high < 100 * low:
        ticks.set_major_locator(LogLocator(subs=(1, 2, 5)))


def legend_columns(labels: list[str]) -> int:
    """As many as fit across the page."""
    entry = lines(2.5 + 0.35 * max(map(len, labels)))
    return max(1, int(0.85 * page_width() / entry))


def legend_above(ax: Any, title: str = "") -> None:
    columns = legend_columns([text.get_text() for text in ax.get_legend().texts])
    sns.move_legend(ax, "lower center", bbox_to_anchor=(0.5, 1), ncols=columns, title=title)


def tree(
    structure: Dichotomy, width: float | None = None, notes: Any = None, shown: Any = None
) -> Drawing:
    """`shown` maps labels to their text, and `notes` label the splits."""
    size = (width or page_width(), 1 + lines(len(structure.classes) * (1.3 if notes else 1)))
    drawing = Drawing(size, layout="constrained")
    for label in structure.draw(drawing.subplots(), notes).texts:
        is_leaf = shown and label.xy[0] == 0
        label.set_text(shown[label.get_text()] if is_leaf else short(label.get_text()))
    return drawing


def dots(points: pd.DataFrame, value: str, hue: str, label: str) -> Drawing:
    """One line for each dataset, with its differences as dots round zero."""
    drawing, (ax,) = canvas(1.2 + lines(1.5 * points["dataset"].nunique()))
    ax.axvline(0, color="0.3", linewidth=0.8)
    palette = colours(points[hue])
    sns.stripplot(
        points, x=value, y="dataset", hue=hue, palette=palette, dodge=True, jitter=False, s=4, ax=ax
    )
    for line in range(1, points["dataset"].nunique(), 2):
        ax.axhspan(line - 0.5, line + 0.5, color="0.96", zorder=0)
    ax.set(xlabel=label, ylabel="", ylim=(points["dataset"].nunique() - 0.5, -0.5))
    legend_above(ax)
    return drawing


def _name_points(ax: Any, points: pd.DataFrame) -> None:
    """Names go one to a line in the empty corner on their point's side of the diagonal."""
    leader = {"arrowstyle": "-", "color": "0.6", "linewidth": 0.5}
    for above, side in points.groupby(points["ours"] > points["paper"]):
        for line, row in enumerate(side.sort_values("ours", ascending=not above).itertuples()):
            inset = np.array([0.03, 0.95 - 0.065 * line])
            ax.annotate(
                row.dataset,
                (row.paper, row.ours),
                inset if above else 1 - inset,
                textcoords="axes fraction",
                arrowprops=leader | {"relpos": (int(above), 0.5)},
                ha="left" if above else "right",
                va="center",
                size="x-small",
            )


def ours_against_theirs(points: pd.DataFrame, band: float = 0, log: bool = False) -> Drawing:
    """`points` has the columns panel, kind, dataset, paper and ours. Outliers are named."""
    points = points.dropna(subset=["paper", "ours"]).reset_index(drop=True)
    if log:
        points = points[(points["paper"] > 0) & (points["ours"] > 0)]
    panels = points.groupby("panel", sort=False)
    side = min(page_width() / len(panels), 3.8)
    drawing, axes = canvas(side + lines(4.5), columns=len(panels))
    drawing.set_figwidth(min(page_width(), 4.5 * len(panels)))
    palette = colours(points["kind"])
    for ax, (title, part) in zip(axes, panels, strict=True):
        ends = np.array([f(part[["paper", "ours"]].to_numpy()) for f in (np.min, np.max)])
        ax.plot(ends, ends, color="0.3", linewidth=0.8, zorder=1)
        ax.fill_between(ends, ends - band, ends + band, color="0.5", alpha=0.15, linewidth=0)
        sns.scatterplot(part, x="paper", y="ours", hue="kind", palette=palette, ax=ax, alpha=0.85)
        gap = (part["ours"] - part["paper"]).abs().sort_values(ascending=False)
        outliers = part.loc[gap[gap > band].index].drop_duplicates("dataset")
        _name_points(ax, outliers.head(_NAMED_POINTS if band else 0))
        ax.set(title=title, xlabel="Published", ylabel="Ours", box_aspect=1)
        ax.get_legend().remove()
        for axis in "xy" if log else "":
            log_axis(ax, axis)
    key = [Line2D([], [], marker="o", ls="", color=c, label=kind) for kind, c in palette.items()]
    columns = legend_columns(list(palette))
    drawing.legend(handles=key, loc="outside lower center", ncols=columns, handletextpad=0)
    return drawing


def rank_diagram(name: str, subject: str, scores: dict[str, pd.DataFrame]) -> Figure:
    """One line for each method, in a panel for each titled frame of datasets × methods."""
    heights = [1.1 + lines(frame.shape[1]) for frame in scores.values()]
    drawing, axes = canvas(sum(heights), len(scores), height_ratios=heights)
    for ax, (title, frame) in zip(axes, scores.items(), strict=True):
        ranks, reach = mean_ranks(frame).sort_values(), critical_difference(*frame.shape) / 2
        places = range(len(ranks))
        colour = np.where(not_told_apart(frame)[ranks.index[0]][ranks.index], "C0", "0.6")
        ax.hlines(places, ranks - reach, ranks + reach, list(colour))
        ax.scatter(ranks, places, c=colour, zorder=3)
        ax.set_yticks(places, [short(str(method)) for method in ranks.index])
        ax.set(xlabel="Mean rank", xlim=(0.5, len(ranks) + 0.5), ylim=(len(ranks) - 0.4, -0.6))
        p = friedman_p(frame)
        test = "p < 0.001" if p < 0.001 else f"p = {p:.3f}"
        ax.set_title(f"{short(title)}\n{len(frame)} datasets, Friedman's {test}")
    caption = (
        f"Mean ranks by {subject}; the lowest is best. Each line spans the critical "
        "difference of Nemenyi's test at the 5% level, so two methods differ significantly if "
        "their lines do not overlap and Friedman's p is below 0.05. Grey methods are "
        "significantly worse than the first."
    )
    return Figure(name, caption, drawing)
