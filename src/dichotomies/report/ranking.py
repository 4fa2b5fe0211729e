"""Many methods on the same folds: their ranking, and accuracy against cost."""

import numpy as np
import pandas as pd
from matplotlib.lines import Line2D

from dichotomies.report import plots
from dichotomies.report.model import Figure, Panel, Table
from dichotomies.report.text import number, seconds

MODEL = ["learner", "method"]
MEASURES = ["accuracy", "f1", "log_loss", "fit_seconds"]
_HEADINGS = {"f1": "macro F1", "log_loss": "log-loss", "fit_seconds": "seconds to fit"}


def per_dataset(scores: pd.DataFrame) -> pd.DataFrame:
    return scores.groupby(["dataset", *MODEL], sort=False)[MEASURES].mean()


def ranking(means: pd.DataFrame) -> pd.DataFrame:
    """Means over datasets, the most accurate first. Time is averaged geometrically."""
    models = means.assign(fit_seconds=np.log(means["fit_seconds"].clip(1e-6))).groupby(MODEL)
    table = models.mean(skipna=False).assign(datasets=models.size())
    table["fit_seconds"] = np.exp(table["fit_seconds"])
    table = table.sort_values(["datasets", "accuracy", "f1"], ascending=False, kind="stable")
    return table.assign(place=range(1, len(table) + 1))


def ranking_table(name: str, caption: str, table: pd.DataFrame) -> Table:
    numbers = table.set_index("place", append=True).reorder_levels(["place", *MODEL])
    cells = numbers.map(number).assign(fit_seconds=numbers["fit_seconds"].map(seconds))
    cells["datasets"] = numbers["datasets"]
    if numbers["datasets"].nunique() == 1:
        del cells["datasets"]
    return Table(name, caption, numbers.reset_index(), [Panel.of(cells.rename(columns=_HEADINGS))])


def cost_figure(name: str, subject: str, table: pd.DataFrame) -> Figure:
    """Thirty names do not fit among the points, so each point carries its place in the ranking."""
    table = table[table["datasets"] == table["datasets"].max()].reset_index()
    drawing, (ax,) = plots.canvas(max(3.2, 0.4 + 0.145 * len(table)))
    palette = plots.colours(["logistic", "cart", "drasiw", "forest", *table["learner"]])
    key: list[Line2D] = []
    for row in table[::-1].itertuples():
        point, layer = (row.fit_seconds, row.accuracy), 3 + len(key)
        style = {"marker": "o", "color": palette[row.learner], "linestyle": ""}
        ax.plot(*point, markersize=10, markeredgecolor="white", zorder=layer, **style)
        ax.text(*point, row.place, ha="center", va="center_baseline", size=6, c="w", zorder=layer)
        key.append(Line2D([], [], label=f"{row.place}  {row.method} ({row.learner})", **style))
    plots.log_axis(ax, "x")
    ax.set(xlabel="Seconds to fit", ylabel="Accuracy")
    drawing.legend(handles=key[::-1], loc="outside right upper", fontsize=7, labelspacing=0.4)
    return Figure(name, f"Accuracy against cost on {subject}. Numbers are places.", drawing)
