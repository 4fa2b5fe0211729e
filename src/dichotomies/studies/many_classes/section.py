"""Trees of classes against flat models, where there are many classes."""

from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from dichotomies.evaluation.statistics import wilson
from dichotomies.report import plots
from dichotomies.report.model import Blocks, Figure, Heading, Panel, Paragraph, Summary, Table
from dichotomies.report.stored import Run
from dichotomies.report.tables import best_of, plain_table
from dichotomies.report.text import as_shown, in_words, listing, number, seconds
from dichotomies.studies.many_classes.domains import leaves, purity
from dichotomies.studies.many_classes.methods import (
    METHODS,
    SETTING_TITLES,
    STRIDE,
    THINNED,
    is_ours,
)
from dichotomies.tree import Dichotomy

SHAPE = ["classes", "columns", "train_rows", "test_rows"]
# Each measure's heading, the factor to that unit, and its format.
MEASURES = {
    "accuracy": ("accuracy", 1, number),
    "top5": ("top 5", 1, number),
    "log_loss": ("log-loss", 1, number),
    "calibrated_log_loss": ("calibrated", 1, number),
    "fit_seconds": ("fit (s)", 1, seconds),
    "search_seconds": ("with search (s)", 1, seconds),
    "row_seconds": ("predict (µs a row)", 1e6, seconds),
    "single_row_seconds": ("one row (ms)", 1e3, seconds),
    "bytes": ("size (MB)", 1e-6, seconds),
}
HIGHER_IS_BETTER = ["accuracy", "top5"]


def section(run: Run) -> Blocks:
    tables = [name for name in ("many-classes/scores", "many-classes/peers") if run.has_rows(name)]
    scores = pd.concat(map(run.read, tables))
    searched = scores.reindex(columns=["searched"])["searched"].astype("string").fillna("")
    scores["kernel"] = searched.str.contains("SVC").to_numpy()
    # Before version 0.4, the search chose no scaling, and before 0.3 there was no such column.
    is_earlier = "searched" not in scores or searched.str.match("C=(?!.*scaling)").any()
    cells = scores.groupby(["dataset", "method"], sort=False)
    means = cells[[*scores.filter(MEASURES)]].mean().reindex(columns=[*MEASURES])
    means = means.join(_uncertainty(scores))
    means["chosen"] = cells["value"].agg(lambda values: _plainly(values.unique()))
    means["kernel"] = cells["kernel"].mean()
    means["converged"] = cells["converged"].min()
    yield from _summary(means["accuracy"])
    yield from _against_linear(means)
    yield from _against_kernel(means)
    if is_earlier:
        yield Paragraph("A version before 0.4 made these results. Its manual has their protocol.")
    else:
        yield _protocol(list(scores["method"].unique()), run.config["many_classes"]["methods"])
    datasets = scores.groupby("dataset", sort=False)
    shapes = datasets[SHAPE].first().assign(splits=datasets["fold"].nunique())
    caption = "The datasets, with the columns and rows of their first split."
    yield plain_table("datasets", caption, shapes.rename(columns=lambda c: c.replace("_", " ")))
    yield _cost(means, "prediction", "row_seconds", "CPU microseconds to predict a row of a batch")
    yield _cost(means, "cost", "search_seconds", "CPU seconds to tune and fit")
    yield _results(means)
    if run.has_rows("many-classes/trees"):
        yield Heading("clinc150's domains")
        domain = run.read("many-classes/domains").set_index("class")["domain"].to_dict()
        yield from _domains(run.read("many-classes/trees"), domain)


def _summary(accuracy: pd.Series) -> Blocks:
    wide = accuracy.unstack("method").loc[accuracy.index.unique("dataset")]
    ours = [name for name in wide if is_ours(name)]
    lead = (wide[ours].max(axis=1) - wide.drop(columns=ours).max(axis=1)).dropna().map(as_shown)
    parts = [
        f"{relation} on {in_words(f'{name} ({number(d, form)})' for name, d in leads.items())}"
        for relation, form, leads in (
            ("ahead", "+.3f", lead[lead > 0]),
            ("level", ".3f", lead[lead == 0]),
            ("behind", "+.3f", lead[lead < 0]),
        )
        if len(leads)
    ]
    if parts:
        yield Summary(
            "The most accurate of our models, against the most accurate of the others, is "
            f"{'; '.join(parts)}."
        )


def _uncertainty(scores: pd.DataFrame) -> pd.DataFrame:
    """Wilson's interval for the test rows, and the range over the seeds."""
    seed = scores["seed"].fillna(0) if "seed" in scores else 0
    runs = (
        scores.assign(seed=seed)
        .groupby(["dataset", "method", "seed"])
        .agg(accuracy=("accuracy", "mean"), rows=("test_rows", "sum"))
    )
    table = runs.groupby(["dataset", "method"]).agg(
        accuracy=("accuracy", "mean"),
        rows=("rows", "first"),
        seeds=("rows", "size"),
        least=("accuracy", "min"),
        most=("accuracy", "max"),
    )
    _, low, high = zip(*map(wilson, table["accuracy"], table["rows"]), strict=True)
    return table[["seeds", "least", "most"]].assign(low=low, high=high)


def _plainly(values: Iterable[float]) -> str:
    return listing(np.format_float_positional(value, trim="-") for value in values)


def _against_kernel(means: pd.DataFrame) -> Blocks:
    wide, names = means.unstack("method"), ["tuned", "rbf_svc", "extra_trees"]
    if not {*names} <= {*means.index.unique("method")}:
        return
    wide = wide.loc[means.xs("rbf_svc", level="method").index]
    accuracy, row_seconds, search = (wide[n] for n in ("accuracy", "row_seconds", "search_seconds"))
    table = pd.DataFrame(
        {
            "accuracy − RBF SVC": accuracy["tuned"] - accuracy["rbf_svc"],
            "accuracy − extra trees": accuracy["tuned"] - accuracy["extra_trees"],
            "the SVC's time to predict / ours": row_seconds["rbf_svc"] / row_seconds["tuned"],
            "time to tune and fit / the SVC's": search["tuned"] / search["rbf_svc"],
            "share of fits with an RBF play-off": wide["kernel"]["tuned"],
        }
    )
    lead, over_trees, speed = (table.iloc[:, at] for at in range(3))
    yield Summary(
        f"On {len(table)} tables, the self-tuning ensemble's accuracy less the RBF SVC's runs from "
        f"{number(lead.min(), '+.3f')} to {number(lead.max(), '+.3f')}, and it predicts "
        f"{seconds(speed.min())} to {seconds(speed.max())} times as fast. It is at least as "
        f"accurate as extra trees on {(over_trees.map(as_shown) >= 0).sum()} of them."
    )
    caption = "The self-tuning ensemble against the RBF SVC and extra trees, on the tables."
    yield plain_table("against_kernel", caption, table)


def _against_linear(means: pd.DataFrame) -> Blocks:
    if not {"tuned", "multinomial", "svm"} <= {*means.index.unique("method")}:
        return
    ours, flat, svm = (means.xs(name, level="method") for name in ("tuned", "multinomial", "svm"))
    table = pd.DataFrame(
        {
            "accuracy − multinomial": ours["accuracy"] - flat["accuracy"],
            "accuracy − LinearSVC": ours["accuracy"] - svm["accuracy"],
            "log-loss − multinomial": ours["calibrated_log_loss"] - flat["calibrated_log_loss"],
            "log-loss − LinearSVC": ours["calibrated_log_loss"] - svm["calibrated_log_loss"],
            "time / multinomial": ours["search_seconds"] / flat["search_seconds"],
        }
    )
    is_level = (table.iloc[:, :2].map(as_shown) >= 0).all(axis=1)
    behind = f" It is behind on {in_words(table.index[~is_level])}." if not is_level.all() else ""
    yield Summary(
        "The self-tuning ensemble is at least as accurate as both tuned flat linear models on "
        f"{is_level.sum()} of {len(table)} datasets.{behind}"
    )
    caption = (
        "The self-tuning ensemble against the tuned flat linear models. Log-losses are calibrated, "
        "and times include each method's whole search."
    )
    yield plain_table("against_linear", caption, table)


def _protocol(ran: list[str], wanted: list[str]) -> Paragraph:
    tuned: dict[str, list[str]] = {}
    for method in (METHODS[name] for name in ran):
        if method.tuned:
            option = method.tuned.option.removeprefix("estimator__")
            values = _plainly(method.tuned.values)
            setting = f"{SETTING_TITLES.get(option, option)} from {values}"
            tuned.setdefault(setting, []).append(method.title)
    choices = "; ".join(f"{setting} for {in_words(titles)}" for setting, titles in tuned.items())
    text = (
        "The self-tuning ensemble does its own search and calibration. "
        * ("tuned" in ran)
        + "Each of the methods below chooses one setting from a few values, "
        "by accuracy on the same held-out "
        "fifth of the training rows, is calibrated on those rows, and is then trained on all "
        f"training rows: {choices}. "
        "Further seeds keep the first one's choice. Trees have logistic nodes unless they say "
        "CART. CART nodes and the two SVCs are not run on text, nor the linear SVC on aloi-27d."
    )
    if thinned := [METHODS[method].title for _, method in THINNED if method in ran]:
        text += f" On aloi-27d, the searches of {in_words(thinned)} see one row in {STRIDE}."
    if "napkinxc" in ran:
        text += " napkinXC brings every row to unit length, which can cost it accuracy on tables."
    elif "napkinxc" in wanted:
        text += " napkinXC was not installed, so it is left out."
    return Paragraph(text)


def _results(means: pd.DataFrame) -> Table:
    panels = []
    for dataset, part in means.groupby("dataset", sort=False):
        part = part.droplevel("dataset").sort_values("accuracy", ascending=False, kind="stable")
        part = part.rename(lambda name: METHODS[name].title)
        cells, costs = pd.DataFrame(index=part.index), pd.DataFrame(index=part.index)
        for name, (heading, factor, text) in MEASURES.items():
            cells[heading] = (part[name] * factor).map(text)
            shown = pd.to_numeric(cells[heading], errors="coerce")
            costs[heading] = -shown if name in HIGHER_IS_BETTER else shown
        cells.insert(1, "95% interval", part["low"].map(number) + " to " + part["high"].map(number))
        over_seeds = part["least"].map(number) + " to " + part["most"].map(number)
        cells.insert(2, "over seeds", over_seeds.where(part["seeds"] > 1, ""))
        cells["chosen"] = part["chosen"] + part["converged"].map({0: " (not converged)", 1: ""})
        panels.append(Panel.of(cells, str(dataset), best=best_of(costs, axis=0, lowest=True)))
    caption = (
        "Results on the test rows, averaged over the splits, with the best of each column in bold. "
        "The interval allows for the number of test rows. Calibrated is the log-loss after "
        "calibration. Times are CPU time on one thread, for the "
        "final fit and for the most probable class, and leave out the making of features. "
        '"One row" is a call with a single row. Size is that of the stored model.'
    )
    return Table("results", caption, means.reset_index(), panels)


def _cost(means: pd.DataFrame, figure: str, measure: str, label: str) -> Figure:
    datasets, methods = (means.index.unique(level) for level in ("dataset", "method"))
    columns = min(3, len(datasets))
    rows = -(-len(datasets) // columns)
    drawing, axes = plots.canvas(1 + 2.3 * rows, rows, columns)
    ours, others = ([name for name in METHODS if is_ours(name) == each] for each in (True, False))
    looks = plots.looks(ours) | plots.looks(others)
    style: dict[str, dict[str, Any]] = {
        name: looks[name] | {"mfc": looks[name]["color"] if is_ours(name) else "none", "ls": ""}
        for name in METHODS
        if name in methods
    }
    for ax, dataset in zip(axes, datasets, strict=False):
        for name, row in means.loc[dataset].iterrows():
            cost = row[measure] * MEASURES[measure][1]
            ax.vlines(cost, row["low"], row["high"], looks[name]["color"], linewidth=0.8)
            ax.plot(cost, row["accuracy"], markersize=6, **style[name])
        plots.log_axis(ax, "x")
        ax.margins(0.1)
        ax.set_title(plots.short(dataset))
    for ax in axes[len(datasets) :]:
        ax.remove()
    drawing.supxlabel(label, size="medium")
    drawing.supylabel("Accuracy", size="medium")
    key = [Line2D([], [], label=METHODS[name].title, **style[name]) for name in style]
    drawing.legend(handles=key, loc="outside upper center", ncols=3, handletextpad=0)
    caption = (
        f"Accuracy, with its 95% interval, against the {label}. This library's models are filled."
    )
    return Figure(figure, caption, drawing)


def _domains(trees: pd.DataFrame, domain: dict[str, str]) -> Blocks:
    trees = trees.assign(structure=trees["structure"].map(Dichotomy.from_newick))
    trees["purity"] = trees["structure"].map(partial(purity, domain=domain))
    trees["method"] = trees["method"].map(lambda name: METHODS[name].title)
    purities = trees.groupby("method", sort=False)["purity"].agg(["mean", "min", "max"])
    caption = (
        "Dendrogram purity of the trees, which never see the domains. For two classes of one "
        "domain it is that domain's share of the smallest subtree with both, averaged over such "
        "pairs. It is 1 if every domain is a subtree, which equal halves cannot give ten domains."
    )
    yield plain_table("domain_purity", caption, purities)

    shown = trees[(trees["tree"] == 0) & (trees["method"] != METHODS["tuned"].title)].head(2)
    colours = plots.colours(domain.values())
    drawing, axes = plots.canvas(1.1 + 0.6 * len(shown), len(shown))
    for ax, row in zip(axes, shown.itertuples(), strict=True):
        order = [colours[domain[label]] for label in leaves(row.structure)]
        ax.bar(range(len(order)), 1, width=1, color=order, linewidth=0)
        ax.set_title(f"{row.method}: purity {number(row.purity, '.2f')}", loc="left")
        ax.margins(0)
        ax.set_axis_off()
    key = [Patch(color=colour, label=name.replace("_", " ")) for name, colour in colours.items()]
    drawing.legend(handles=key, loc="outside lower center", ncols=5, columnspacing=1)
    caption = "A tree's classes from left to right, coloured by their domain."
    yield Figure("domains", caption, drawing)
