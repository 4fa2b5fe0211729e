"""The kinds of plot that several studies use. Their style comes from style.py."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import matplotlib
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure as Drawing
from matplotlib.ticker import LogLocator

from dichotomies.report.labels import short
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


def colours(names: Iterable[str]) -> dict[str, Any]:
    return {name: f"C{i}" for i, name in enumerate(dict.fromkeys(names))}


def looks(names: Iterable[str]) -> dict[str, dict[str, str]]:
    """A colour and a marker for each series, so that they differ in grey too."""
    found = {}
    for at, (name, colour) in enumerate(colours(names).items()):
        fill = "white" if at % 2 and is_grey() else colour
        found[name] = {"color": colour, "mfc": fill, "mec": colour, "marker": "oDs^vPX*"[at % 8]}
    return found


def is_grey() -> bool:
    palette = matplotlib.rcParams["axes.prop_cycle"].by_key()["color"]
    return all(np.ptp(to_rgb(colour)) < 0.05 for colour in palette)


def log_axis(ax: Axes, axis: str) -> None:
    """The usual labels of a logarithmic axis are mathtext, which is switched off."""
    ax.set(**{f"{axis}scale": "log"})
    ticks = getattr(ax, f"{axis}axis")
    low, high = ticks.get_view_interval()
    ticks.set_major_formatter("{x:g}")
    ticks.set_minor_formatter("")
    if high < 100 * low and page_width() > 5:
        ticks.set_major_locator(LogLocator(subs=(1, 2, 5)))


def name_lines(ax: Axes, names: Iterable[str]) -> None:
    """Put the names at the heights 0, 1, 2 and so on, from the top down."""
    labels = ["\n".join(map(short, name.splitlines())) for name in names]
    ax.set_yticks(range(len(labels)), labels)
    ax.set_ylim(len(labels) - 0.5, -0.5)


def legend_above(ax: Axes) -> None:
    """One legend over the whole drawing, for the labelled series of all its axes."""
    series = (zip(*each.get_legend_handles_labels(), strict=True) for each in ax.figure.axes)
    if handles := {label: handle for pairs in series for handle, label in pairs}:
        fitting = int(0.85 * page_width() / lines(2.5 + 0.35 * max(map(len, handles))))
        room = {"ncols": max(1, fitting), "columnspacing": 1.2, "handletextpad": 0.4}
        ax.figure.legend(handles.values(), handles, loc="outside upper center", **room)


def tree(
    structure: Dichotomy,
    width: float | None = None,
    notes: Sequence[str] | None = None,
    shown: Mapping[str, str] | None = None,
    spacing: float = 0,
) -> Drawing:
    """`shown` maps labels to their text, `notes` label the splits, and `spacing` is in inches."""
    height = 1 + len(structure.classes) * (spacing or lines(1.3 if notes else 1))
    drawing = Drawing((width or page_width(), height), layout="constrained")
    for label in structure.draw(drawing.subplots(), notes).texts:
        text = label.get_text()
        label.set_text(shown[text] if shown and label.xy[0] == 0 else short(text))
    return drawing


def dots(points: pd.DataFrame, label: str, spacing: float = 1.5, size: float = 4) -> Drawing:
    """Differences round zero. `points` has the columns row, kind and value.

    With low and high it gets intervals, and with panel a titled axes for each.
    """
    points = pd.DataFrame({"panel": "", "low": np.nan, "high": np.nan} | points.to_dict("list"))
    panels, styles = points.groupby("panel", sort=False), looks(points["kind"])
    heights = [0.5 + lines(spacing * part["row"].nunique()) for _, part in panels]
    drawing, axes = canvas(0.7 + sum(heights), len(panels), sharex=True, height_ratios=heights)
    for ax, (title, part) in zip(axes, panels, strict=True):
        places, rows = pd.factorize(part["row"])
        ax.axvline(0, color="0.3", linewidth=0.8)
        for at, (kind, look) in enumerate(styles.items()):
            own = (part["kind"] == kind).to_numpy()
            line, series = places[own] + 0.7 * ((at + 0.5) / len(styles) - 0.5), part[own]
            ax.hlines(line, series["low"], series["high"], look["color"], linewidth=size / 4)
            ax.plot(series["value"], line, ls="", ms=size, mew=0.7, label=kind, **look)
        for line in range(1, len(rows), 2):
            ax.axhspan(line - 0.5, line + 0.5, color="0.96", zorder=0)
        name_lines(ax, rows)
        ax.set_title(title, loc="right")
        ax.grid(False, axis="y")
    drawing.supxlabel(label, size="medium")
    legend_above(axes[0])
    return drawing


def _name_points(ax: Axes, points: pd.DataFrame) -> None:
    """Names go one to a line in the empty corner on their point's side of the diagonal."""
    leader = {"arrowstyle": "-", "color": "0.6", "linewidth": 0.5}
    for above, side in points.groupby(points["ours"] > points["paper"]):
        for line, row in enumerate(side.sort_values("ours", ascending=not above).itertuples()):
            x, y = 0.03, 0.95 - 0.065 * line
            ax.annotate(
                row.dataset,
                (row.paper, row.ours),
                (x, y) if above else (1 - x, 1 - y),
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
    across = len(panels) if page_width() > 2.5 * len(panels) else 1
    down, side = len(panels) // across, min(page_width() / across, 3.8)
    drawing, axes = canvas(down * side + lines(4.5), down, across)
    drawing.set_figwidth(min(page_width(), 4.5 * across))
    styles = looks(points["kind"])
    for ax, (title, part) in zip(axes, panels, strict=True):
        ends = np.array([f(part[["paper", "ours"]].to_numpy()) for f in (np.min, np.max)])
        ax.plot(ends, ends, color="0.3", linewidth=0.8, zorder=1)
        ax.fill_between(ends, ends - band, ends + band, color="0.5", alpha=0.15, linewidth=0)
        for kind, series in part.groupby("kind", sort=False):
            ax.plot(
                "paper", "ours", data=series, ls="", ms=3.5, mew=0.7, label=kind, **styles[kind]
            )
        gap = (part["ours"] - part["paper"]).abs().sort_values(ascending=False)
        outliers = part.loc[gap[gap > band].index].drop_duplicates("dataset")
        _name_points(ax, outliers.head(_NAMED_POINTS if band else 0))
        ax.set(title=title, xlabel="Published", ylabel="Ours", box_aspect=1)
        for axis in "xy" if log else "":
            log_axis(ax, axis)
    legend_above(axes[0])
    return drawing
