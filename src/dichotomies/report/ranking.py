"""Many methods side by side: their ranking, their costs and their mean ranks."""

from collections.abc import Mapping, Sequence
from textwrap import fill

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from dichotomies.evaluation.methods import title_of
from dichotomies.evaluation.metrics import METRICS
from dichotomies.evaluation.ranking import MODEL
from dichotomies.evaluation.statistics import (
    critical_difference,
    friedman_p,
    mean_ranks,
    not_told_apart,
)
from dichotomies.report import plots
from dichotomies.report.labels import short
from dichotomies.report.model import Figure, Table
from dichotomies.report.tables import Column, column_panel
from dichotomies.report.text import p_value, seconds

MEASURES = ["accuracy", "f1", "log_loss", "fit_seconds"]


def titled(models: pd.DataFrame) -> pd.DataFrame:
    """With one title in the place of each row's learner and method."""
    return models.set_axis(pd.Index([title_of(*model) for model in models.index], name="method"))


def ranking_table(
    name: str,
    caption: str,
    ranking: pd.DataFrame,
    metric: str = "accuracy",
    beside: Sequence[Column] = (),
) -> Table:
    """The columns `beside` follow that of the metric."""
    ranking = ranking.rename(columns={"units": "datasets"})
    bold = int(ranking["datasets"].nunique() == 1)  # means over other datasets are no rivals
    columns = [
        Column(METRICS[key].title, key, best=-bold if METRICS[key].lower_is_better else bold)
        for key in dict.fromkeys([metric, *METRICS])
        if key in ranking
    ]
    columns[1:1] = beside
    columns.append(Column("seconds to fit", "fit_seconds", seconds, best=-bold))
    if not bold:
        columns.append(Column("datasets", "datasets", str))
    shown = titled(ranking).set_index(ranking["place"], append=True).swaplevel()
    order = dict.fromkeys(["place", *MODEL, *MEASURES, "datasets", *ranking])
    return Table(name, caption, ranking.reset_index()[[*order]], [column_panel(shown, columns)])


def cost_figure(
    name: str,
    caption: str,
    methods: pd.DataFrame,
    label: str,
    costs: Mapping[str, str] = {"fit_seconds": "Seconds to fit"},
) -> Figure:
    """Each method's score, the best first, and beside it the columns that `costs` labels."""
    widths = [3] + [2] * len(costs)
    drawing, (left, *others) = plots.canvas(
        0.8 + plots.lines(len(methods)), columns=len(widths), sharey=True, width_ratios=widths
    )
    colours = _estimates(left, methods)
    letters = 40 if plots.page_width() > 5 else 9  # to a line, so that the labels stay apart
    left.set_xlabel(fill(label[0].upper() + label[1:], letters))
    for ax, (cost, heading) in zip(others, costs.items(), strict=True):
        ax.scatter(methods[cost].clip(1e-4), range(len(methods)), c=colours, zorder=3)
        plots.log_axis(ax, "x")
        ax.set_xlabel(fill(heading, letters), loc="right")
    fitting = methods[next(iter(costs))]
    for tick, is_unbeaten in zip(left.get_yticklabels(), fitting == fitting.cummin(), strict=True):
        tick.set_fontweight("bold" if is_unbeaten else "normal")
    caption += " A method is in bold if none above it is quicker to fit."
    return Figure(name, caption, drawing)


def rank_diagram(name: str, subject: str, scores: dict[str, pd.DataFrame]) -> Figure:
    """One line for each method, in a panel for each titled frame of datasets × methods."""
    heights = [1.1 + plots.lines(frame.shape[1]) for frame in scores.values()]
    drawing, axes = plots.canvas(sum(heights), len(scores), height_ratios=heights)
    for ax, (title, frame) in zip(axes, scores.items(), strict=True):
        ranks, reach = mean_ranks(frame).sort_values(), critical_difference(*frame.shape) / 2
        lines = ranks.to_frame("value").assign(low=ranks - reach, high=ranks + reach)
        _estimates(ax, lines.assign(grey=~not_told_apart(frame)[ranks.index[0]]))
        ax.set(xlabel="Mean rank", xlim=(0.5, len(ranks) + 0.5))
        test = f"p = {p_value(friedman_p(frame), 0.001)}".replace("= <", "<")
        ax.set_title(f"{short(title)}\n{len(frame)} datasets, Friedman's {test}")
    caption = (
        f"Mean ranks by {subject}; the lowest is best. Each line spans the critical "
        "difference of Nemenyi's test at the 5% level, so two methods differ significantly if "
        "their lines do not overlap and Friedman's p is below 0.05. Grey methods are "
        "significantly worse than the first."
    )
    return Figure(name, caption, drawing)


def _estimates(ax: Axes, methods: pd.DataFrame) -> list[str]:
    """Draw each row's `value` between `low` and `high`, perhaps in `grey`. Give their colours."""
    lines = range(len(methods))
    colours = np.where(methods.get("grey", [False] * len(methods)), "0.6", "C0").tolist()
    ax.hlines(lines, methods["low"], methods["high"], colours)
    ax.scatter(methods["value"], lines, c=colours, zorder=3)
    plots.name_lines(ax, methods.index)
    return colours
