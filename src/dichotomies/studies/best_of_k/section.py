"""The tables and figures of Melnikov and Hüllermeier, and the tests that the paper lacks."""

from typing import Any

import numpy as np
import pandas as pd
import seaborn as sns

from dichotomies.report import plots
from dichotomies.report.model import Blocks, Figure, Heading, Panel, Paragraph, Table
from dichotomies.report.statistics import longest_of, over_seeds
from dichotomies.report.stored import Run
from dichotomies.report.tables import fold_notices, tests_table
from dichotomies.report.text import LEARNERS, NOT_LEGIBLE, seconds, with_spread
from dichotomies.report.verdicts import CLOSE, far, judge
from dichotomies.studies.best_of_k.batches import method_names
from dichotomies.studies.best_of_k.claims import Evidence
from dichotomies.studies.protocol import name_of, papers_datasets, shortfalls
from dichotomies.tree import Dichotomy

KEYS = ["dataset", "learner", "method"]
TIME_FACTOR = 1.5  # between our ratio to RPND's time and the paper's, beyond which it is marked


def section(run: Run) -> Blocks:
    settings = run.config["best_of_k"]
    names = [name_of(dataset) for dataset in settings["datasets"]]
    learners = [learner for learner in LEARNERS if learner in settings["learners"]]
    methods = method_names(settings["k"])
    cells = pd.MultiIndex.from_product([names, learners, methods], names=KEYS)
    accuracy = over_seeds(run.read("best-of-k/scores"), KEYS).reindex(cells)
    times = _times(run.read("best-of-k/times"), cells)
    datasets, density = run.read("best-of-k/datasets"), run.read("best-of-k/density")
    papers = papers_datasets(run.config, "best_of_k")
    shared = cells[cells.isin(papers, level="dataset")]
    printed, printed_times = (
        run.published(f"best_of_k_{name}").set_index(KEYS).filter(shared, axis=0).rename_axis(KEYS)
        if papers
        else accuracy.iloc[:0]
        for name in ("table2_accuracy", "table3_seconds")
    )

    judged = shared if papers else cells
    evidence = Evidence(
        accuracy.loc[judged], times["mean"][judged], printed["mean"], settings["seeds"], density
    )
    yield from judge(evidence.checks(), shortfalls(run.config, "best_of_k"), bool(papers))
    yield from fold_notices(datasets)
    yield Paragraph(
        "The paper leaves several points open. The readings taken for prediction (products of "
        "probabilities) and for krkopt's encoding were chosen partly because they match the paper, "
        "so agreement there is no independent evidence. Trees are chosen inside each training "
        "fold. RPND follows the paper's description, and its printed column is shown as well."
    )
    yield Heading("Trees and data")
    example = plots.tree(Dichotomy.from_nested((3, (1, (2, 4)))), width=3)
    caption = "A nested dichotomy over four classes. Each dot is a binary classifier."
    yield Figure("figure1_example", caption, example)
    yield _density(density, learners)
    yield from _datasets(run, datasets.set_index("dataset").loc[names], papers)
    yield Heading("Accuracy")
    yield from _accuracy(accuracy, printed, settings)
    yield Heading("Time")
    yield from _time(times, printed_times, settings["timing"])
    yield Heading("Tests that the paper lacks")
    yield from _tests(_by_learner(accuracy["mean"]), _by_learner(printed["mean"]))


def _by_learner(cells: pd.Series) -> dict[str, pd.DataFrame]:
    """For each learner's full name, datasets × methods in the order given."""
    return {
        LEARNERS[learner]: part.droplevel("learner")
        .unstack("method")
        .loc[part.index.unique("dataset"), part.index.unique("method")]
        for learner, part in cells.groupby("learner")
    }


def _panels(ours: pd.Series, printed: Any = None, marked: Any = None) -> list[Panel]:
    twins, marks = ({} if cells is None else _by_learner(cells) for cells in (printed, marked))
    panels = []
    for letter, (learner, cells) in zip("ab", _by_learner(ours).items(), strict=False):
        panels.append(Panel.of(cells, f"({letter}) {learner}", marks.get(learner)))
        if learner in twins:
            twin = twins[learner].reindex(cells.index, fill_value="")
            panels[-1].beside = Panel.of(twin, "as published")
    return panels


def _points(ours: pd.DataFrame, printed: pd.DataFrame) -> pd.DataFrame:
    points = printed.assign(paper=printed["mean"], ours=ours["mean"]).reset_index()
    kind = np.where(points["method"] == "RPND", "RPND", "Best-of-K")
    return points.assign(panel=points["learner"].map(LEARNERS), kind=kind)


def _density(density: pd.DataFrame, learners: list[str]) -> Figure:
    drawing, axes = plots.canvas(0.6 + 1.6 * len(learners), len(learners), sharex=True)
    for ax, learner, colour in zip(axes, learners, plots.COLOURS, strict=False):
        values = density["accuracy"][density["learner"] == learner]
        if values.nunique() > 1:
            sns.kdeplot(x=values, fill=True, color=colour, clip=(0, 1), ax=ax)
        else:
            ax.axvline(values.iloc[0], color=colour)
        ax.set(title=LEARNERS[learner], xlabel="Test accuracy", ylabel="Density")
    caption = (
        f"Gaussian kernel density of test accuracy over {len(values):,} random trees on "
        f"{density['dataset'].iloc[0]}, with one stratified hold-out split."
    )
    return Figure("figure2_density", caption, drawing)


def _datasets(run: Run, datasets: pd.DataFrame, papers: list[str]) -> Blocks:
    printed = run.published("best_of_k_table1_datasets").set_index("dataset").loc[papers]
    ours, headings = datasets[printed.columns], {"columns_with_class": "columns"}
    marked = (ours.loc[papers] != printed).rename(columns=headings)
    panel = Panel.of(ours.rename(columns=headings), "", marked)
    if papers:
        twin = printed.rename(columns=headings).astype(str).reindex(ours.index, fill_value="")
        panel.beside = Panel.of(twin, "as published")
    caption = "The datasets. Columns include the class and are counted before one-hot encoding."
    yield Table("table1_datasets", caption, ours.reset_index(), [panel], "Marked counts differ.")
    if papers:
        points = pd.DataFrame({"paper": printed.stack(), "ours": ours.stack()})
        points = points.rename_axis(["dataset", "kind"]).reset_index().assign(panel="Counts")
        drawing = plots.ours_against_theirs(points.replace({"kind": headings}), log=True)
        yield Figure("datasets_against_published", "Table 1 against the published one.", drawing)


def _accuracy(accuracy: pd.DataFrame, printed: pd.DataFrame, settings: dict[str, Any]) -> Blocks:
    marked = far(accuracy["mean"], printed["mean"])
    yield Table(
        "table2_accuracy",
        f"Accuracy in {settings['folds']}-fold cross-validation: mean ± standard deviation over "
        f"the seeds ({settings['seeds']}). BoK is Best-of-K.",
        accuracy.reset_index(),
        _panels(with_spread(accuracy), with_spread(printed, ".2f", NOT_LEGIBLE), marked),
        f"Marked means are more than {CLOSE} from the published ones.",
    )
    if printed["mean"].count():
        caption = f"Table 2's legible means against ours. The band is ± {CLOSE}."
        drawing = plots.ours_against_theirs(_points(accuracy, printed), CLOSE)
        yield Figure("accuracy_against_published", caption, drawing)
    learner, means = _by_learner(accuracy["mean"]).popitem()
    yield Figure(
        "figure3_accuracy_difference",
        f"Mean accuracy of Best-of-K minus that of RPND, with {learner}.",
        _bars(means.sub(means["RPND"], axis=0), "Accuracy of Best-of-K − RPND", 0),
    )


def _times(times: pd.DataFrame, cells: pd.MultiIndex) -> pd.DataFrame:
    pools = dict(iter(times.groupby(["dataset", "learner", "kind"])))
    rows = []
    for dataset, learner, method in cells:
        kind, k = ("RPND", 1) if method == "RPND" else ("random", int(method.removeprefix("Bo")))
        pool = pools[dataset, learner, kind]
        rows.append((*longest_of(k, pool["seconds"]), k * pool["cpu_seconds"].mean()))
    return pd.DataFrame(rows, cells, ["mean", "sd", "cpu_seconds"])


def _time(times: pd.DataFrame, printed: pd.DataFrame, pool: dict[str, int]) -> Blocks:
    ours, theirs = (
        cells["mean"] / cells["mean"].groupby(KEYS[:2]).transform("last")  # RPND comes last
        for cells in (times, printed[printed["mean"] > 0])
    )
    marked = far(np.log(ours), np.log(theirs), np.log(TIME_FACTOR))
    yield Table(
        "table3_seconds",
        "Seconds to generate and train one tree, mean ± standard deviation, with stock "
        "scikit-learn on one thread and the first fold's training rows. A pool of "
        f"{pool['random_trees']} random trees and {pool['rpnd_trees']} RPND trees was timed once. "
        "Best-of-K's time is the longest of K trees resampled from that pool with replacement, as "
        "if K cores ran them; its mean and deviation are computed exactly over all resamples.",
        times[["mean", "sd"]].reset_index(),
        _panels(with_spread(times), with_spread(printed, ".2f"), marked),
        "Machines differ, so a time is marked if its ratio to RPND's differs from the published "
        f"ratio by more than a factor of {TIME_FACTOR}.",
    )
    if (printed["mean"] > 0).any():
        drawing = plots.ours_against_theirs(_points(times, printed), log=True)
        caption = "Table 3's seconds against ours, leaving out those printed as 0.00."
        yield Figure("seconds_against_published", caption, drawing)
        dataset, learner, method = cell = theirs.idxmin()
        yield Paragraph(
            "A ratio to RPND's time depends on how RPND is programmed, and ours is not the paper's "
            f"code. On {dataset} with {LEARNERS[learner]}, where the paper's RPND is slowest in "
            f"proportion, it takes {1 / theirs[cell]:.1f} times as long as {method}; ours takes "
            f"{1 / ours[cell]:.1f} times as long."
        )
    learner, means = _by_learner(times["mean"]).popitem()
    yield Figure(
        "figure4_time_ratio",
        f"Mean time of Best-of-K on K cores divided by that of RPND, with {learner}.",
        _bars(means.div(means["RPND"], axis=0), "Time of Best-of-K / RPND", 1),
    )
    yield Table(
        "total_cpu_seconds",
        "Total CPU seconds behind Table 3. Best-of-K costs K times the pool's mean.",
        times["cpu_seconds"].reset_index(),
        _panels(times["cpu_seconds"].map(seconds)),
    )


def _bars(values: pd.DataFrame, label: str, even: float) -> Any:
    bars = values.drop(columns="RPND").rename(columns=lambda name: name.removeprefix("Bo"))
    drawing, (ax,) = plots.canvas(4)
    long = bars.stack().reset_index(name=label)
    sns.barplot(
        long, x="dataset", y=label, hue="method", palette="crest", errorbar=None, lw=0, ax=ax
    )
    ax.axhline(even, color="0.2", linewidth=0.8)
    ax.set_xticks(range(len(bars)), bars.index, rotation=40, ha="right", rotation_mode="anchor")
    ax.set_xlabel("")
    if ax.get_legend():
        plots.legend_above(ax, "K")
    return drawing


def _tests(ours: dict[str, pd.DataFrame], printed: dict[str, pd.DataFrame]) -> Blocks:
    families, note = {}, ""
    for learner, means in ours.items():
        best_of = means.drop(columns="RPND")
        lead = families[f"{learner}, against our RPND"] = best_of.sub(means["RPND"], axis=0)
        if learner in printed:
            theirs = best_of.sub(printed[learner]["RPND"], axis=0).dropna()
            families[f"{learner}, against the printed RPND (legible rows)"] = theirs
        merged = lead.groupby(lead.index.str.replace("^mfeat-.*", "mfeat", regex=True)).mean()
        if len(merged) < len(lead):
            families[f"{learner}, against our RPND, mfeat counted once"] = merged
            note = (
                "The five mfeat datasets describe the same 2,000 digits, so they are not the "
                "independent samples that these tests assume. Some panels average them into one."
            )
    if note:
        yield Paragraph(note)
    yield tests_table("tests", "Accuracy of each Best-of-K minus that of RPND.", families)
    yield plots.rank_diagram("critical_difference", "accuracy", ours)
