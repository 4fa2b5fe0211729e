"""Many methods on the same folds: their ranking, and accuracy against cost."""

import numpy as np
import pandas as pd

from dichotomies.report import plots
from dichotomies.report.model import Figure, Panel, Table
from dichotomies.report.tables import best_of
from dichotomies.report.text import as_shown, number, seconds

MODEL = ["learner", "method"]
MEASURES = ["accuracy", "f1", "log_loss", "fit_seconds"]
_HEADINGS = {"f1": "macro F1", "log_loss": "log-loss", "fit_seconds": "seconds to fit"}


def per_dataset(scores: pd.DataFrame) -> pd.DataFrame:
    return scores.groupby(["dataset", *MODEL], sort=False)[MEASURES].mean()


def ranking(means: pd.DataFrame) -> pd.DataFrame:
    """Means over datasets, the most accurate first. Time is averaged geometrically."""
    models = means.assign(fit_seconds=np.log(means["fit_seconds"].clip(1e-6))).groupby(MODEL)
    table = models.agg(lambda values: values.mean(skipna=False)).assign(datasets=models.size())
    table["fit_seconds"] = np.exp(table["fit_seconds"])
    table = table.sort_values(["datasets", "accuracy", "f1"], ascending=False, kind="stable")
    return table.assign(place=range(1, len(table) + 1))


def ranking_table(name: str, caption: str, table: pd.DataFrame) -> Table:
    numbers = table.set_index("place", append=True).reorder_levels(["place", *MODEL])
    cells = numbers.map(number).assign(fit_seconds=numbers["fit_seconds"].map(seconds))
    cells["datasets"] = numbers["datasets"]
    if numbers["datasets"].nunique() == 1:
        del cells["datasets"]
    rivals = numbers.loc[numbers["datasets"] == numbers["datasets"].max(), MEASURES]
    rivals[MEASURES[:3]] = rivals[MEASURES[:3]].map(as_shown)
    best = best_of(rivals * [1, 1, -1, -1], axis=0)
    panel = Panel.of(cells.rename(columns=_HEADINGS), best=best.rename(columns=_HEADINGS))
    return Table(name, caption, numbers.reset_index(), [panel])


def cost_figure(
    name: str, subject: str, table: pd.DataFrame, measure: str = "accuracy", label: str = "Accuracy"
) -> Figure:
    """One named row for each method of a table that is sorted best first."""
    table = table[table["datasets"] == table["datasets"].max()].reset_index()
    drawing, axes = plots.canvas(0.8 + plots.lines(len(table)), columns=2, sharey=True)
    palette = plots.colours(["logistic", "cart", "drasiw", "forest", *table["learner"]])
    for ax, column in zip(axes, (measure, "fit_seconds"), strict=True):
        ax.scatter(table[column], table.index, c=list(table["learner"].map(palette)), zorder=3)
    plots.log_axis(axes[1], "x")
    axes[0].set(xlabel=label, ylim=(len(table) - 0.4, -0.6))
    axes[1].set(xlabel="Seconds to fit")
    names = [f"{plots.short(m.method)} ({plots.short(m.learner)})" for m in table.itertuples()]
    axes[0].set_yticks(table.index, names)
    unbeaten = table["fit_seconds"] == table["fit_seconds"].cummin()
    for tick, bold in zip(axes[0].get_yticklabels(), unbeaten, strict=True):
        tick.set_fontweight("bold" if bold else "normal")
    caption = (
        f"{label} and cost on {subject}, the best first and coloured by learner. A method is in "
        "bold if none above it is faster."
    )
    return Figure(name, caption, drawing)
