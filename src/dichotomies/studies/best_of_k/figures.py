"""The four figures of Melnikov and Hüllermeier."""

import re
from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd
from matplotlib.artist import setp
from matplotlib.colors import LinearSegmentedColormap

from dichotomies.evaluation.ranking import over_folds
from dichotomies.report import plots
from dichotomies.report.model import Figure
from dichotomies.report.stored import Run
from dichotomies.report.text import counted, learner_title, number
from dichotomies.studies.best_of_k.batches import figure_suffixes
from dichotomies.studies.best_of_k.results import KEYS, Results, of_method
from dichotomies.studies.best_of_k.tables import CLOCKS
from dichotomies.studies.verdicts import CLOSER
from dichotomies.tree import Dichotomy

WITH_CHAIN = "sensitivity/analysis/accuracy_against_chain"
OVER_FOLDS = "Lines are 95% intervals over the folds, corrected for their shared training rows."
_HATCHES = ["", "/////", "", ".....", "", "xxxxx", "\\\\\\\\\\", "-----", "ooo"]


def figure1_example(run: Run) -> Iterator[Figure]:
    tree = Dichotomy.from_nested((3, (1, (2, 4))))
    sides = [["{" + ", ".join(map(str, sorted(s))) + "}" for s in pair] for pair in tree.splits()]
    notes = [f"C{at}: {first} | {second}" for at, (first, second) in enumerate(sides, 1)]
    caption = (
        "A nested dichotomy over four classes. Each dot is a binary classifier, C1 to C3, which "
        "tells the two sets of classes beside it apart."
    )
    yield Figure("figure1_example", caption, plots.tree(tree, 3.4, notes, spacing=0.4))


def figure2_density(run: Run) -> Iterator[Figure]:
    import seaborn as sns  # which is slow to import, and the other figures do without

    results = Results(run)
    density = results.density
    measured = [name for name in results.learners if name in set(density["learner"])]
    if not (learners := run.shown("learners", measured)):
        drawing, (ax,) = plots.canvas(0.5)
        ax.text(0, 0.5, "Not in this run")
        ax.set_axis_off()
        yield Figure("figure2_density", "It is measured only for the paper's learners.", drawing)
        return
    drawing, axes = plots.canvas(0.6 + 1.6 * len(learners), len(learners), sharex=True)
    for ax, (learner, colour) in zip(axes, plots.colours(learners).items(), strict=True):
        values = density["accuracy"][density["learner"] == learner]
        if values.nunique() > 1:
            sns.kdeplot(x=values, fill=True, color=colour, clip=(0, 1), ax=ax)
        else:
            ax.axvline(values.iloc[0], color=colour)
        ax.set(title=plots.short(learner_title(learner)), xlabel="Test accuracy", ylabel="Density")
    caption = (
        f"Gaussian kernel density of test accuracy over {density['tree'].nunique():,} random trees "
        f"on {density['dataset'].iloc[0]}, with one stratified hold-out split."
    )
    yield Figure("figure2_density", caption, drawing)


def figure3_accuracy_difference(run: Run) -> Iterator[Figure]:
    results = Results(run)
    leads, baseline = leads_over(results.scores, results.baseline), results.title(results.baseline)
    printed = results.published("table2_accuracy")["mean"]
    theirs = (printed - of_method(printed, "RPND")).drop("RPND", level="method", errors="ignore")
    for suffix, learner, cells in _each_learner(results):
        shown = leads.loc[cells]
        figure = Figure(
            f"figure3_accuracy_difference{suffix}",
            f"Mean accuracy of each method minus that of {baseline}, with "
            f"{learner_title(learner)}. {OVER_FOLDS}",
            bars(shown, f"Accuracy minus that of {baseline}", 0, results.baseline, results.titles),
            opening=not suffix,
        )
        both = shown.assign(paper=theirs)[["paper", "value"]].dropna()
        if results.baseline == "RPND" and len(both):
            differs = (both["paper"] - both["value"]).abs().mean() > CLOSER
            figure.caption += (
                f" It {'differs from' if differs else 'agrees with'} the paper's figure: over the "
                f"{counted(len(both), 'bar')} that its Table 2 gives, the mean is "
                f"{number(both['paper'].mean(), '+.3f')} there and "
                f"{number(both['value'].mean(), '+.3f')} here."
            )
            figure.see = {WITH_CHAIN: "The same figure with the chain in RPND's place"}
        yield figure


def figure4_time_ratio(run: Run) -> Iterator[Figure]:
    results = Results(run)
    times, baseline = results.times, results.title(results.baseline)
    ratio = times["mean"] / of_method(times["mean"], results.baseline)
    share = times["error"] / times["mean"]
    reach = 1.96 * ratio * np.hypot(share, of_method(share, results.baseline))
    ratios = pd.DataFrame({"value": ratio, "low": ratio - reach, "high": ratio + reach})
    for suffix, learner, cells in _each_learner(results):
        yield Figure(
            f"figure4_time_ratio{suffix}",
            f"Mean {CLOCKS[results.clock]} of each method divided by that of {baseline}, with "
            f"{learner_title(learner)}. Best-of-K runs on K cores. Lines are rough 95% intervals "
            "from the timed pools.",
            bars(
                ratios.loc[cells],
                f"Time divided by that of {baseline}",
                1,
                results.baseline,
                results.titles,
            ),
        )


def _each_learner(results: Results) -> Iterator[tuple[str, str, pd.MultiIndex]]:
    """The end of each file's name, with its learner and its cells."""
    shown = results.shown
    first = next(iter(figure_suffixes([*shown.unique("learner")])))
    for learner, suffix in figure_suffixes(results.settings["learners"]).items():
        levels = [shown.unique("dataset"), [learner if suffix else first], shown.unique("method")]
        yield suffix, levels[1][0], pd.MultiIndex.from_product(levels, names=KEYS)


def leads_over(scores: pd.DataFrame, baseline: str) -> pd.DataFrame:
    """Each cell's accuracy minus the baseline's, with its interval."""
    by_fold = scores.groupby([*KEYS, "fold"], sort=False)["accuracy"].mean()
    return over_folds((by_fold - of_method(by_fold, baseline)).unstack("fold"))


def bars(
    cells: pd.DataFrame, label: str, even: float, baseline: str, titles: Mapping[str, str] = {}
) -> plots.Drawing:
    """One learner's estimates. Best-of-K has shades of one colour, each other method its own."""
    datasets = cells.index.unique("dataset")
    methods = cells["value"].dropna().index.unique("method").drop(baseline, errors="ignore")
    sampled = [method for method in methods if re.fullmatch(r"Bo\d+", method)]
    blend = LinearSegmentedColormap.from_list("blend", ["white", "C0", "black"])
    shades = blend(np.linspace(0, 1, len(sampled) + 4))[2:-2]
    colours = plots.colours(["Best-of-K", *methods.drop(sampled)])
    colours |= dict(zip(sampled, shades, strict=True))
    count = len(datasets) * (len(methods) + 1)
    upright = plots.page_width() > 0.05 * count  # else the bars would be too thin to tell apart
    drawing, (ax,) = plots.canvas(3.8 if upright else 1 + 0.055 * count)
    draw, across = (ax.bar, ax.xaxis) if upright else (ax.barh, ax.yaxis)
    width = 0.8 / max(len(methods), 1)
    for at, method in enumerate(methods):
        value, low, high = cells.xs(method, level="method")[["value", "low", "high"]].to_numpy().T
        look: dict[str, object] = {"color": colours[method], "linewidth": 0}
        if plots.is_grey():  # light enough for the intervals to show
            shade, hatch = 1 - 0.45 * at / len(methods), _HATCHES[at % len(_HATCHES)]
            look = {"color": str(shade), "hatch": hatch, "edgecolor": "0.35", "linewidth": 0.3}
        draw(
            np.arange(len(datasets)) - 0.4 + width * (at + 0.5),
            value,
            width,
            label=plots.short(titles.get(method, method)),
            error_kw={"lw": 0.5, "ecolor": "black"},
            **look | {"yerr" if upright else "xerr": [value - low, high - value]},
        )
    across.set_ticks(range(len(datasets)), [plots.short(name) for name in datasets])
    across.grid(False)
    if upright:
        ax.axhline(even, color="0.2", linewidth=0.8)
        ax.set(xlim=(-0.5, len(datasets) - 0.5), ylabel=plots.short(label))
        setp(ax.get_xticklabels(), rotation=40, ha="right", rotation_mode="anchor")
    else:
        ax.axvline(even, color="0.2", linewidth=0.8)
        ax.locator_params("x", nbins=4)
        ax.set_ylim(len(datasets) - 0.5, -0.5)
        ax.set_xlabel(plots.short(label), loc="right")
    plots.legend_above(ax)
    return drawing
