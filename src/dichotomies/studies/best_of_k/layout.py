"""Values by dataset, learner and method, as the paper's panels and bar charts."""

from itertools import count, product
from string import ascii_lowercase
from typing import Any

import pandas as pd
import seaborn as sns
from matplotlib.colors import to_rgb

from dichotomies.report import plots
from dichotomies.report.model import Panel
from dichotomies.report.tables import best_of
from dichotomies.report.text import learner_title

KEYS = ["dataset", "learner", "method"]


def by_learner(cells: pd.Series) -> dict[str, pd.DataFrame]:
    """For each learner's name, datasets × methods, all in the order given."""
    return {
        learner: part.droplevel("learner")
        .unstack("method")
        .loc[part.index.unique("dataset"), part.index.unique("method")]
        for learner, part in cells.groupby("learner", sort=False)
    }


def panels(
    ours: pd.Series, cost: pd.Series, printed: Any = None, marked: Any = None
) -> list[Panel]:
    """One panel for each learner. The best cell of a row is that with the lowest `cost`."""
    twins, marks = ({} if cells is None else by_learner(cells) for cells in (printed, marked))
    costs, found = by_learner(cost), []
    letters = ("".join(word) for n in count(1) for word in product(ascii_lowercase, repeat=n))
    for letter, (learner, cells) in zip(letters, by_learner(ours).items(), strict=False):
        title, best = f"({letter}) {learner_title(learner)}", best_of(costs[learner], lowest=True)
        found.append(Panel.of(cells, title, marks.get(learner), best))
        if learner in twins:
            twin = twins[learner].reindex(cells.index, fill_value="")
            found[-1].beside = Panel.of(twin, "as published")
    return found


def bars(values: pd.DataFrame, further: list[str], label: str, even: float) -> Any:
    """Best-of-K in shades of the palette's first colour, and further heuristics in the others."""
    values = values.drop(columns="RPND")
    sampled = values.columns.drop(further)
    shades = sns.blend_palette(["white", to_rgb("C0"), "black"], len(sampled) + 4)[2:-2]
    palette = plots.colours(["Best-of-K", *further]) | dict(zip(sampled, shades, strict=True))
    drawing, (ax,) = plots.canvas(3.8)
    long = values.stack().reset_index(name=label)
    sns.barplot(
        long, x="dataset", y=label, hue="method", palette=palette, errorbar=None, lw=0, ax=ax
    )
    ax.axhline(even, color="0.2", linewidth=0.8)
    names = [plots.short(name) for name in values.index]
    ax.set_xticks(range(len(values)), names, rotation=40, ha="right", rotation_mode="anchor")
    ax.set_xlabel("")
    if ax.get_legend():
        plots.legend_above(ax)
    return drawing
