"""Trees of classes against flat models, where there are many classes."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.patches import Patch

from dichotomies.evaluation.statistics import wilson
from dichotomies.report import plots
from dichotomies.report.model import Blocks, Figure, Heading, Paragraph, Summary
from dichotomies.report.ranking import cost_figure
from dichotomies.report.stored import Run
from dichotomies.report.tables import Column, column_table, plain_table
from dichotomies.report.text import as_shown, counted, in_words, listing, number, seconds, span
from dichotomies.studies.many_classes.domains import leaves, purity
from dichotomies.studies.many_classes.methods import METHODS, is_ours
from dichotomies.tree import Dichotomy

CELL = ["dataset", "method"]
SHAPE = ["classes", "columns", "train_rows", "test_rows"]
RIVALS = ["multinomial", "svm", "rbf_svc", "extra_trees"]
TITLES = {name: method.title for name, method in METHODS.items()}
MEASURES = [
    Column("accuracy", "accuracy", best=1),
    Column("top 5", "top5", best=1),
    Column("log-loss", "log_loss", best=-1),
    Column("calibrated", "calibrated_log_loss", best=-1),
    Column("fit (s)", "fit_seconds", seconds, best=-1),
    Column("with search (s)", "search_seconds", seconds, best=-1),
    Column("predict (µs a row)", "row_seconds", lambda time: seconds(1e6 * time), best=-1),
    Column("one row (ms)", "single_row_seconds", lambda time: seconds(1e3 * time), best=-1),
    Column("size (MB)", "bytes", lambda size: seconds(size / 1e6), best=-1),
]


def section(run: Run) -> Blocks:
    tables = [name for name in ("many-classes/scores", "many-classes/peers") if run.has_rows(name)]
    scores = pd.concat(map(run.read, tables), ignore_index=True)
    means = _means(scores)
    yield from _summary(means["accuracy"])
    yield from against_rivals(means)
    yield Paragraph(
        "Each method chose its settings on held-out training rows, and was then trained on all "
        "training rows. The page “Many classes”, in the manual of the version that measured these "
        "results, gives the values that were tried and the limits of the comparison."
    )
    if "napkinxc" in set(run.config["many_classes"]["methods"]) - set(scores["method"]):
        yield Paragraph("napkinXC was not installed, so it is left out.")
    datasets = scores.groupby("dataset", sort=False)
    shapes = datasets[SHAPE].first().assign(splits=datasets["fold"].nunique())
    caption = "The datasets, with the columns and rows of their first split."
    yield plain_table("datasets", caption, shapes.rename(columns=lambda c: c.replace("_", " ")))
    yield from _results(means)
    if run.has_rows("many-classes/trees"):
        yield Heading("clinc150's domains")
        domain = run.read("many-classes/domains").set_index("class")["domain"].to_dict()
        yield from _domains(run.read("many-classes/trees"), domain)


def _means(scores: pd.DataFrame) -> pd.DataFrame:
    """By dataset and method, with Wilson's interval for the test rows and the range over seeds."""
    measures = [column.keys for column in MEASURES]
    # Earlier versions stored fewer columns.
    scores = scores.reindex(columns=scores.columns.union([*measures, "seed", "searched"]))
    scores["kernel"] = scores["searched"].map(lambda searched: "SVC" in str(searched))
    cells, runs = scores.groupby(CELL, sort=False), scores.groupby([*CELL, "seed"], dropna=False)
    means, seeds = cells[[*measures, "kernel"]].mean(), runs["accuracy"].mean().groupby(CELL)
    rows = runs["test_rows"].sum().groupby(CELL).first()
    return means.join(wilson(means["accuracy"], rows)).assign(
        seeds=seeds.size(),
        least=seeds.min(),
        most=seeds.max(),
        chosen=cells["value"].unique().map(_plainly),
        converged=cells["converged"].min(),
    )


def _plainly(values: list[float]) -> str:
    return listing(np.format_float_positional(value, trim="-") for value in values)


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


def against_rivals(means: pd.DataFrame) -> Blocks:
    """The self-tuning ensemble against each of the strongest flat models, where both ran."""
    numbers = means.select_dtypes("number")
    by_method = {name: part.droplevel("method") for name, part in numbers.groupby("method")}
    rivals, tables = [name for name in RIVALS if {"tuned", name} <= set(by_method)], {}
    for name in rivals:
        ours, theirs = by_method["tuned"].align(by_method[name], "inner", axis=0)
        difference, ratio = ours - theirs, ours / theirs
        lead, speed = difference["accuracy"], 1 / ratio["row_seconds"]
        tables[TITLES[name]] = pd.DataFrame(
            {
                "accuracy": lead,
                "log-loss": difference["calibrated_log_loss"],
                "time to tune and fit": ratio["search_seconds"],
                "speed of predicting": speed,
                "share of RBF play-offs": ours["kernel"],
            }
        )
        yield Summary(
            f"Against {TITLES[name]}, the self-tuning ensemble is at least as accurate on "
            f"{(lead.map(as_shown) >= 0).sum()} of {counted(len(lead), 'dataset')}, with a lead of "
            f"{number(lead.min(), '+.3f')} to {number(lead.max(), '+.3f')}, and predicts "
            f"{seconds(speed.min())} to {seconds(speed.max())} times as fast."
        )
    if tables:
        caption = (
            "The self-tuning ensemble's accuracy and calibrated log-loss minus each rival's, its "
            "time and speed over the rival's, and the share of its fits that have an RBF play-off."
        )
        yield plain_table("rivals", caption, pd.concat(tables, names=["rival"]))


def _results(means: pd.DataFrame) -> Blocks:
    shown = means.sort_values("accuracy", ascending=False, kind="stable")
    shown = pd.concat(shown.loc[[dataset]] for dataset in means.index.unique("dataset"))
    shown["grey"] = [not is_ours(name) for name in shown.index.get_level_values("method")]
    shown = shown.rename(TITLES, level="method")
    costs = {"search_seconds": "Tune and fit (s)", "micro": "Predict (µs a row)"}
    for dataset in shown.index.unique("dataset"):
        part = shown.loc[dataset]
        part = part.assign(value=part["accuracy"], micro=1e6 * part["row_seconds"])
        caption = f"Accuracy on {dataset}, with 95% intervals. Other libraries' models are grey."
        figure = cost_figure(f"cost_{dataset}", caption, part, "accuracy", costs)
        figure.drawing.suptitle(plots.short(dataset), size="medium")
        yield figure
    columns = [
        MEASURES[0],
        Column("95% interval", "low high", span),
        Column("over seeds", "seeds least most", lambda n, *ends: span(*ends) if n > 1 else ""),
        *MEASURES[1:],
        Column("chosen", "chosen converged", lambda text, ok: text + " (not converged)" * (not ok)),
    ]
    caption = (
        "Results on the test rows, averaged over the splits, with the best of each column in bold. "
        "The interval allows for the number of test rows. Calibrated is the log-loss after "
        "calibration. Times are CPU time on one thread, for the "
        "final fit and for the most probable class, and leave out the making of features. "
        '"One row" is a call with a single row. Size is that of the stored model.'
    )
    table = column_table("results", caption, shown, columns, by="dataset")
    yield replace(table, numbers=means.reset_index())


def _domains(trees: pd.DataFrame, domain: dict[str, str]) -> Blocks:
    trees = trees.assign(structure=trees["structure"].map(Dichotomy.from_newick))
    trees["purity"] = trees["structure"].map(partial(purity, domain=domain))
    trees["method"] = trees["method"].map(TITLES)
    purities = trees.groupby("method", sort=False)["purity"].agg(["mean", "min", "max"])
    caption = (
        "Dendrogram purity of the trees, which never see the domains. For two classes of one "
        "domain it is that domain's share of the smallest subtree with both, averaged over such "
        "pairs. It is 1 if every domain is a subtree, which equal halves cannot give ten domains."
    )
    yield plain_table("domain_purity", caption, purities)

    shown = trees[(trees["tree"] == 0) & (trees["method"] != TITLES["tuned"])].head(2)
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
