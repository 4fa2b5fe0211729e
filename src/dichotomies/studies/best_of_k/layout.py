"""Values by dataset, learner and method, as the paper's panels and bar charts."""

import re
from collections.abc import Mapping
from itertools import count, product
from string import ascii_lowercase
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.colors import to_rgb

from dichotomies.evaluation import plugins
from dichotomies.report import plots
from dichotomies.report.model import Blocks, Figure, Panel
from dichotomies.report.tables import best_of
from dichotomies.report.text import learner_title, listing

KEYS = ["dataset", "learner", "method"]


class View(NamedTuple):
    """How a run's columns are named and compared."""

    settings: dict[str, Any]
    further: list[str]
    baseline: str
    titles: dict[str, str]

    def title(self, method: str) -> str:
        return self.titles.get(method, re.sub(r"^Bo(\d+)$", r"Best-of-\1", method))


def by_learner(cells: pd.Series) -> dict[str, pd.DataFrame]:
    """For each learner's name, datasets × methods, all in the order given."""
    return {
        learner: part.droplevel("learner")
        .unstack("method")
        .loc[part.index.unique("dataset"), part.index.unique("method")]
        for learner, part in cells.groupby("learner", sort=False)
    }


def panels(
    ours: pd.Series,
    cost: pd.Series,
    printed: Any = None,
    marked: Any = None,
    titles: Mapping[str, str] = {},
) -> list[Panel]:
    """One panel for each learner. The best cell of a row is that with the lowest `cost`."""
    twins, marks = ({} if cells is None else by_learner(cells) for cells in (printed, marked))
    costs, found = by_learner(cost), []
    letters = ("".join(word) for n in count(1) for word in product(ascii_lowercase, repeat=n))
    for letter, (learner, cells) in zip(letters, by_learner(ours).items(), strict=False):
        title, best = f"({letter}) {learner_title(learner)}", best_of(costs[learner], lowest=True)
        found.append(Panel.of(cells, title, marks.get(learner), best))
        found[-1].header[1:] = [titles.get(name, name) for name in found[-1].header[1:]]
        if learner in twins:
            twin = twins[learner].reindex(cells.index, fill_value="")
            found[-1].beside = Panel.of(twin, "as published")
    return found


def bars(values: pd.Series, reach: pd.Series, view: View, label: str, even: float) -> Any:
    """By dataset and method. Best-of-K has shades of one colour, and each other method its own."""
    datasets, methods = (
        values.index.unique("dataset"),
        values.dropna().index.unique("method").drop(view.baseline, errors="ignore"),
    )
    sampled = methods.drop([*view.further, "RPND"], errors="ignore")
    shades = sns.blend_palette(["white", to_rgb("C0"), "black"], len(sampled) + 4)[2:-2]
    palette = plots.colours(["Best-of-K", *methods.drop(sampled)]) | dict(
        zip(sampled, shades, strict=True)
    )
    drawing, (ax,) = plots.canvas(3.8)
    width = 0.8 / max(len(methods), 1)
    for at, method in enumerate(methods):
        heights, errors = (each.xs(method, level="method")[datasets] for each in (values, reach))
        places = np.arange(len(datasets)) - 0.4 + width * (at + 0.5)
        style = {"color": palette[method], "lw": 0, "error_kw": {"lw": 0.5, "ecolor": "0.25"}}
        ax.bar(
            places,
            heights,
            width,
            yerr=errors,
            label=plots.short(view.titles.get(method, method)),
            **style,
        )
    ax.axhline(even, color="0.2", linewidth=0.8)
    names = [plots.short(name) for name in datasets]
    ax.set_xticks(range(len(datasets)), names, rotation=40, ha="right", rotation_mode="anchor")
    ax.set(ylabel=plots.short(label), xlim=(-0.5, len(datasets) - 0.5))
    ax.grid(False, axis="x")
    if len(methods):
        ax.legend()
        plots.legend_above(ax)
    return drawing


def sweeps(accuracy: pd.Series, config: dict[str, Any], further: list[str]) -> Blocks:
    """For each swept method, accuracy against the swept value."""
    for name in dict.fromkeys(each.partition("[")[0] for each in further if "[" in each):
        variants = [each for each in further if each.startswith(f"{name}[")]
        swept = listing((config["heuristics"] | config["methods"])[name]["sweep"])
        values = [re.sub(r"(^|(?<=,))\w+=", "", each[len(name) + 1 : -1]) for each in variants]
        panels, best = by_learner(accuracy), []
        drawing, axes = plots.canvas(2.8, columns=len(panels), sharey=True)
        for ax, (learner, means) in zip(axes, panels.items(), strict=True):
            gains = means[variants].sub(means[variants].mean(axis=1), axis=0)
            ax.plot(
                gains.T.to_numpy() + means[variants].mean(axis=None), color="0.8", linewidth=0.6
            )
            ax.plot(means[variants].mean().to_numpy(), "o-")
            ax.set_xticks(range(len(values)), [plots.short(value) for value in values])
            ax.set(title=plots.short(learner_title(learner)), xlabel=plots.short(swept))
            best.append(f"{values[means[variants].mean().argmax()]} with {learner_title(learner)}")
        axes[0].set_ylabel("Mean accuracy")
        caption = (
            f"Accuracy of {plugins.titles(config)[variants[0]].rpartition('[')[0]} against "
            f"{swept}. "
            "Grey lines are single datasets, shifted to the same mean. The best-on-test value is "
            f"{listing(best)}. It is chosen on the test folds, so its score is optimistic."
        )
        yield Figure(f"sweep_{name}", caption, drawing)
