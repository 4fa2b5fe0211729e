"""Many methods on the same folds: a table and a figure of their ranking."""

import numpy as np
import pandas as pd

from dichotomies.evaluation.metrics import METRICS
from dichotomies.evaluation.ranking import MODEL
from dichotomies.report import plots
from dichotomies.report.model import Figure, Table
from dichotomies.report.tables import Column, column_table
from dichotomies.report.text import seconds

MEASURES = ["accuracy", "f1", "log_loss", "fit_seconds"]


def ranking_table(name: str, caption: str, table: pd.DataFrame) -> Table:
    table = table[[*MEASURES, "units", "place"]].rename(columns={"units": "datasets"})
    numbers = table.set_index("place", append=True).reorder_levels(["place", *MODEL])
    columns = [
        Column(METRICS[key].title, key, best=-1 if METRICS[key].lower_is_better else 1)
        for key in MEASURES[:3]
    ]
    columns.append(Column("seconds to fit", "fit_seconds", seconds, best=-1))
    if numbers["datasets"].nunique() > 1:  # means over other datasets are no rivals
        columns = [*(c._replace(best=0) for c in columns), Column("datasets", "datasets", str)]
    return column_table(name, caption, numbers, columns)


def cost_figure(
    name: str, subject: str, table: pd.DataFrame, metric: str, titles: pd.Series
) -> Figure:
    """One line for each method of a ranking, with its interval if the table has one."""
    table = table[table["units"] == table["units"].max()].dropna(subset=metric)
    drawing, (left, right) = plots.canvas(
        0.8 + plots.lines(len(table)), columns=2, sharey=True, width_ratios=[3, 2]
    )
    lines, label = range(len(table)), METRICS[metric].title
    colours = np.where(table.get("tied", [True] * len(table)), "C0", "0.6").tolist()
    caption = (
        f"The {label} and the cost on {subject}. A method is in bold if none above it is faster."
    )
    if "low" in table:
        left.hlines(lines, table["low"], table["high"], colours)
        worse = ", and grey methods are significantly worse than the best" * ("tied" in table)
        caption += f" Lines are 95% intervals{worse}."
    left.scatter(table[metric], lines, c=colours, zorder=3)
    right.scatter(table["fit_seconds"].clip(1e-4), lines, c=colours, zorder=3)
    plots.log_axis(right, "x")
    left.set(xlabel=label[0].upper() + label[1:], ylim=(len(table) - 0.4, -0.6))
    right.set_xlabel("Seconds to fit", loc="right")
    left.set_yticks(lines, [plots.short(title) for title in titles[table.index]])
    unbeaten = table["fit_seconds"] == table["fit_seconds"].cummin()
    for tick, bold in zip(left.get_yticklabels(), unbeaten, strict=True):
        tick.set_fontweight("bold" if bold else "normal")
    return Figure(name, caption, drawing)
