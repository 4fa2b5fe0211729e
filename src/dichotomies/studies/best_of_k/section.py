"""The tables and figures of Melnikov and Hüllermeier, and the tests that the paper lacks."""

from typing import Any

import numpy as np
import pandas as pd
import seaborn as sns
from scipy import stats

from dichotomies.evaluation import plugins
from dichotomies.evaluation.methods import NO_LEARNER
from dichotomies.evaluation.ranking import standard_error
from dichotomies.evaluation.statistics import longest_of, over_seeds
from dichotomies.report import plots
from dichotomies.report.model import (
    Blocks,
    Figure,
    Heading,
    Notice,
    Panel,
    Paragraph,
    Summary,
    Table,
)
from dichotomies.report.stored import Run
from dichotomies.report.tables import fold_notices, reuse_notes, tests_table
from dichotomies.report.text import (
    NOT_LEGIBLE,
    as_shown,
    counted,
    in_words,
    learner_title,
    number,
    seconds,
    with_spread,
)
from dichotomies.studies.best_of_k.batches import figure_suffixes, further, method_names
from dichotomies.studies.best_of_k.claims import SETS, TIE, Evidence
from dichotomies.studies.best_of_k.further_claims import speedup_check
from dichotomies.studies.best_of_k.layout import KEYS, View, bars, by_learner, panels, sweeps
from dichotomies.studies.protocol import PROTOCOL, gaps, name_of, papers_datasets
from dichotomies.studies.verdicts import CLOSE, Repeats, far, judge
from dichotomies.tree import Dichotomy

PAPER = PROTOCOL["best_of_k"]
DENSITY = ["dataset", "learner", "tree", "accuracy"]
TIME_FACTOR = 1.5  # between our ratio to RPND's time and the paper's, beyond which it is marked
LEAK = "Trees are chosen once on all rows, which leaks test rows into the choice."
FITTED = "was chosen partly to match the paper, so agreement there is no independent evidence."
READINGS = {
    ("selection", "training_fold"): "Trees are chosen inside each training fold.",
    ("selection", "all_rows"): LEAK,
    ("prediction", "soft"): f"Prediction by products of probabilities {FITTED}",
    ("prediction", "hard"): "A prediction follows each node's decision down the tree.",
    ("prediction", "margin"): "A prediction multiplies the sigmoids of the nodes' margins.",
    ("one_hot", "catalogue"): f"The encoding of krkopt {FITTED}",
    ("one_hot", "all"): "All nominal columns are one-hot encoded.",
    ("one_hot", "none"): "No nominal column is one-hot encoded.",
    ("engine", "sklearn"): "Every node is trained by stock scikit-learn.",
    ("trees", "fresh"): "Each fold draws fresh candidates.",
    ("candidates", "separate"): "Each K draws its own candidates.",
    ("shuffle", "per_seed"): "Each seed has its own folds.",
    ("shuffle", "never"): "The rows are not shuffled before they are split into folds.",
}


def section(run: Run) -> Blocks:
    settings = run.config["best_of_k"]
    names = [name_of(dataset) for dataset in settings["datasets"]]
    theirs = [learner for learner in PAPER["learners"] if learner in settings["learners"]]
    learners = list(dict.fromkeys([*theirs, *settings["learners"]]))
    titles = _titles(run.config)
    methods, others = method_names(settings["k"]), further(run.config)
    cells = pd.MultiIndex.from_product([names, learners, [*methods, *others]], names=KEYS)
    scores = _in_every_panel(run.read("best-of-k/scores"), learners)
    accuracy = over_seeds(scores, KEYS).loc[cells]
    pools = (
        run.read("best-of-k/times")
        if run.has_rows("best-of-k/times")
        else pd.DataFrame(columns=[*KEYS[:2], "kind"])
    )
    times = _times(_in_every_panel(pools, learners), cells, settings["k"])
    view = View(settings, others, settings.get("baseline", "RPND"), titles)
    datasets, density = run.read("best-of-k/datasets"), pd.DataFrame(columns=DENSITY)
    if run.has_rows("best-of-k/density"):
        density = run.read("best-of-k/density")
    papers = papers_datasets(run.config, "best_of_k")
    judged = cells[
        cells.isin(papers or names, "dataset")
        & cells.isin(theirs, "learner")
        & cells.isin(methods, "method")
    ]
    printed, printed_times = (
        run.published(f"best_of_k_{name}").set_index(KEYS)
        for name in ("table2_accuracy", "table3_seconds")
    )
    shared = judged[judged.isin(printed.index) & bool(papers)]
    printed, printed_times = printed.reindex(shared), printed_times.reindex(shared)

    evidence = Evidence(
        accuracy.loc[judged], times["mean"][judged], printed["mean"], settings["seeds"], density
    )
    missing = gaps(run.config, "best_of_k")
    yield Summary(
        "The paper claims that the best of K random trees (Best-of-K) is more accurate and quicker "
        "than a tree grown from random pairs of classes (RPND)."
    )
    parts = [] if missing else [part.checks() for part in evidence.by_seeds(scores)]
    checks = [*evidence.checks(), speedup_check(evidence.seconds)]
    yield from judge(checks, missing, bool(papers), Repeats(SETS, parts))
    summary = _summary(accuracy["mean"], view)
    yield summary if missing or others else Paragraph(summary.text)
    yield from fold_notices(datasets)
    yield from reuse_notes(run, "best-of-k")
    yield _readings(settings["readings"], "krkopt" in papers, bool(len(printed)))
    yield Heading("Trees and data")
    example = plots.tree(Dichotomy.from_nested((3, (1, (2, 4)))), width=3)
    caption = "A nested dichotomy over four classes. Each dot is a binary classifier."
    yield Figure("figure1_example", caption, example)
    yield _density(density, [name for name in learners if name in set(density["learner"])])
    yield from _datasets(run, datasets.set_index("dataset").loc[names], papers)
    yield Heading("Accuracy")
    yield from _accuracy(accuracy, scores, printed, view)
    yield from sweeps(accuracy["mean"], run.config, others)
    yield Heading("Time")
    yield from _time(times, printed_times, view)
    yield Heading("Tests that the paper lacks")
    yield from _tests(by_learner(accuracy["mean"]), by_learner(printed["mean"]), view)


def _titles(config: dict[str, Any]) -> dict[str, str]:
    """A title that two columns would share gives way to their names."""
    titles = plugins.titles(config)
    shown = [
        titles.get(name, name)
        for name in [*method_names(config["best_of_k"]["k"]), *further(config)]
    ]
    return {name: title for name, title in titles.items() if shown.count(title) == 1}


def _in_every_panel(rows: pd.DataFrame, learners: list[str]) -> pd.DataFrame:
    """A method that takes no learner was trained once."""
    is_flat = rows["learner"] == NO_LEARNER
    return pd.concat([rows[~is_flat], *(rows[is_flat].assign(learner=name) for name in learners)])


def _summary(accuracy: pd.Series, view: View) -> Summary:
    """The largest K and each further method against the baseline."""
    means, settings = by_learner(accuracy), view.settings
    rivals = [
        name for name in [f"Bo{max(settings['k'])}", "RPND", *view.further] if name != view.baseline
    ]
    sentences = []
    for learner in figure_suffixes(settings["learners"]):
        leads = means[learner].sub(means[learner][view.baseline], axis=0)
        found = in_words(
            f"{number(leads[method].mean(), '+.3f')} for {view.title(method)} (ahead on "
            f"{(leads[method] > TIE).sum()} of {counted(len(leads), 'dataset')})"
            for method in rivals
        )
        sentences.append(
            f"With {learner_title(learner)}, "
            f"mean accuracy minus that of {view.title(view.baseline)} is {found}."
        )
    if settings["readings"]["selection"] == "all_rows":
        sentences.append(LEAK)
    return Summary(" ".join(sentences))


def _readings(readings: dict[str, str], has_krkopt: bool, compared: bool) -> Paragraph:
    taken = set(readings.items()) - (set() if has_krkopt else {("one_hot", "catalogue")})
    sentences = [sentence for reading, sentence in READINGS.items() if reading in taken]
    rpnd = ", and its printed column is shown as well" if compared else ""
    return Paragraph(
        f"The paper leaves several points open. {' '.join(sentences)} "
        f"RPND follows the paper's description{rpnd}."
    )


def _points(ours: pd.DataFrame, printed: pd.DataFrame) -> pd.DataFrame:
    points = printed.assign(paper=printed["mean"], ours=ours["mean"]).reset_index()
    kind = np.where(points["method"] == "RPND", "RPND", "Best-of-K")
    return points.assign(panel=points["learner"].map(learner_title), kind=kind)


def _density(density: pd.DataFrame, learners: list[str]) -> Figure:
    if not learners:
        drawing, (ax,) = plots.canvas(0.5)
        ax.text(0, 0.5, "Not in this run")
        ax.set_axis_off()
        return Figure("figure2_density", "It is measured only for the paper's learners.", drawing)
    drawing, axes = plots.canvas(0.6 + 1.6 * len(learners), len(learners), sharex=True)
    for ax, (learner, colour) in zip(axes, plots.colours(learners).items(), strict=True):
        values = density["accuracy"][density["learner"] == learner]
        if values.nunique() > 1:
            sns.kdeplot(x=values, fill=True, color=colour, clip=(0, 1), ax=ax)
        else:
            ax.axvline(values.iloc[0], color=colour)
        ax.set(title=plots.short(learner_title(learner)), xlabel="Test accuracy", ylabel="Density")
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


def _accuracy(
    accuracy: pd.DataFrame, scores: pd.DataFrame, printed: pd.DataFrame, view: View
) -> Blocks:
    settings = view.settings
    marked = far(accuracy["mean"], printed["mean"])
    leaks = settings["readings"]["selection"] == "all_rows"
    yield Table(
        "table2_accuracy",
        f"Accuracy in {settings['folds']}-fold cross-validation: mean ± standard deviation over "
        f"the seeds ({settings['seeds']}). BoK is Best-of-K. The highest mean of each row is in "
        f"bold. {LEAK * leaks}".strip(),
        accuracy.reset_index(),
        panels(
            with_spread(accuracy),
            -accuracy["mean"].map(as_shown),
            with_spread(printed, ".2f", NOT_LEGIBLE),
            marked,
            view.titles,
        ),
        f"Marked means are more than {CLOSE} from the published ones.",
        folded=False,
    )
    if printed["mean"].count():
        caption = f"Table 2's legible means against ours. The band is ± {CLOSE}."
        drawing = plots.ours_against_theirs(_points(accuracy, printed), CLOSE)
        yield Figure("accuracy_against_published", caption, drawing)
    by_fold = scores.groupby([*KEYS, "fold"], sort=False)["accuracy"].mean().unstack("fold")
    for learner, suffix in figure_suffixes(settings["learners"]).items():
        folds = by_fold.loc[accuracy.index].xs(learner, level="learner")
        leads = folds - folds.xs(view.baseline, level="method").reindex(
            folds.index, level="dataset"
        )
        reach = standard_error(leads) * stats.t.ppf(0.975, leads.shape[1] - 1)
        values, baseline = leads.mean(axis=1), view.title(view.baseline)
        yield Figure(
            f"figure3_accuracy_difference{suffix}",
            f"Mean accuracy of each method minus that of {baseline}, "
            f"with {learner_title(learner)}. "
            "Lines are 95% intervals over the folds, corrected for their shared training rows.",
            bars(values, reach, view, f"Accuracy minus that of {baseline}", 0),
            opening=not suffix,
        )
    yield from _same_trees(scores, settings)


def _same_trees(scores: pd.DataFrame, settings: dict[str, Any]) -> Blocks:
    """Why several of CART's columns can be identical."""
    low, high = "Bo5", f"Bo{max(settings['k'])}"
    rows = scores[(scores["learner"] == "cart") & scores["method"].isin([low, high])]
    if rows["method"].nunique() == 2:
        trees = rows.pivot(index=["dataset", "seed", "fold"], columns="method", values="structure")
        shares = (trees[low] == trees[high]).groupby("dataset").mean()
        if len(shares := shares[shares >= 0.95]):
            yield Paragraph(
                f"With CART, several columns are nearly identical. {low} and {high} chose the same "
                "tree in "
                + in_words(f"{share:.0%} of the cells of {name}" for name, share in shares.items())
                + ". A decision tree fits the training rows as well under one tree of classes as "
                "under another, and the earliest candidate wins a tie."
            )


def _times(times: pd.DataFrame, cells: pd.MultiIndex, ks: list[int]) -> pd.DataFrame:
    pools = dict(iter(times.groupby(["dataset", "learner", "kind"])))
    sampled = {f"Bo{k}": ("random", k) for k in ks}
    rows = []
    for dataset, learner, method in cells:
        kind, k = sampled.get(method, (method, 1))
        if (pool := pools.get((dataset, learner, kind))) is None:
            rows.append((np.nan,) * 4)
        else:
            mean, sd = longest_of(k, pool["seconds"])
            rows.append((mean, sd, k * pool["cpu_seconds"].mean(), sd * (k / len(pool)) ** 0.5))
    return pd.DataFrame(rows, cells, ["mean", "sd", "cpu_seconds", "error"])


def _of(values: pd.Series, method: str) -> pd.Series:
    """That method's value in each cell of its dataset and learner."""
    return values.where(values.index.isin([method], "method")).groupby(KEYS[:2]).transform("max")


def _over_rpnd(seconds: pd.Series) -> pd.Series:
    return seconds / _of(seconds, "RPND")


def _time(times: pd.DataFrame, printed: pd.DataFrame, view: View) -> Blocks:
    settings = view.settings
    if len(untimed := times.index[times["mean"].isna()].unique("method")):
        printed = printed[:0]
        yield Notice(
            f"Table 3 leaves out {in_words(untimed)}. Their cells were reused, and times from "
            "another run cannot stand beside those measured here."
        )
    ours, theirs = _over_rpnd(times["mean"]), _over_rpnd(printed["mean"][printed["mean"] > 0])
    marked = far(np.log(ours), np.log(theirs), np.log(TIME_FACTOR))
    pool = settings["timing"]
    yield Table(
        "table3_seconds",
        "Seconds to generate and train one tree, mean ± standard deviation, with stock "
        "scikit-learn on one thread and the first fold's training rows. A pool of "
        f"{pool['random_trees']} random trees and {pool['rpnd_trees']} RPND trees was timed once. "
        "Best-of-K's time is the longest of K trees resampled from that pool with replacement, as "
        "if K cores ran them; its mean and deviation are computed exactly over all resamples. "
        + "Each further method has a pool of its own. " * bool(view.further)
        + "The lowest mean of each row is in bold.",
        times[["mean", "sd"]].reset_index(),
        panels(with_spread(times), times["mean"], with_spread(printed, ".2f"), marked, view.titles),
        "Machines differ, so a time is marked if its ratio to RPND's differs from the published "
        f"ratio by more than a factor of {TIME_FACTOR}.",
    )
    if theirs.count():
        drawing = plots.ours_against_theirs(_points(times, printed), log=True)
        caption = "Table 3's seconds against ours, leaving out those printed as 0.00."
        yield Figure("seconds_against_published", caption, drawing)
        dataset, learner, method = cell = theirs.idxmin()
        yield Paragraph(
            "A ratio to RPND's time depends on how RPND is programmed, and ours is not the paper's "
            f"code. On {dataset} with {learner_title(learner)}, where the paper's RPND is slowest "
            f"in proportion, it takes {1 / theirs[cell]:.1f} times as long as {method}; ours "
            f"takes {1 / ours[cell]:.1f} times as long."
        )
    ratios, share = (
        times["mean"] / _of(times["mean"], view.baseline),
        times["error"] / times["mean"],
    )
    reach, baseline = (
        1.96 * ratios * np.hypot(share, _of(share, view.baseline)),
        view.title(view.baseline),
    )
    for learner, suffix in figure_suffixes(settings["learners"]).items():
        yield Figure(
            f"figure4_time_ratio{suffix}",
            f"Mean time of each method divided by that of {baseline}, "
            f"with {learner_title(learner)}. "
            "Best-of-K runs on K cores. Lines are rough 95% intervals from the timed pools.",
            bars(
                ratios.xs(learner, level="learner"),
                reach.xs(learner, level="learner"),
                view,
                f"Time divided by that of {baseline}",
                1,
            ),
        )
    yield Table(
        "total_cpu_seconds",
        "Total CPU seconds behind Table 3. Best-of-K costs K times the pool's mean.",
        times["cpu_seconds"].reset_index(),
        panels(times["cpu_seconds"].map(seconds), times["cpu_seconds"], titles=view.titles),
    )


def _tests(ours: dict[str, pd.DataFrame], printed: dict[str, pd.DataFrame], view: View) -> Blocks:
    families, related, baseline = {}, 0, view.title(view.baseline)
    for learner, means in ours.items():
        title, rivals = learner_title(learner), means.drop(columns=view.baseline)
        lead = rivals.sub(means[view.baseline], axis=0).rename(columns=view.titles)
        families[f"{title}, against our {baseline}"] = lead
        # The printed column is probably faulty, so it would flatter any further method.
        if view.baseline == "RPND" and learner in printed and printed[learner]["RPND"].count():
            theirs = (
                rivals.drop(columns=view.further).sub(printed[learner]["RPND"], axis=0).dropna()
            )
            families[f"{title}, against the printed RPND (legible rows)"] = theirs
        merged = lead.groupby(lead.index.str.replace("^mfeat-.*", "mfeat", regex=True)).mean()
        if related := len(lead) - len(merged):
            families[f"{title}, against our {baseline}, mfeat counted once"] = merged
    if related:
        yield Paragraph(
            f"The {related + 1} mfeat datasets describe the same 2,000 digits, so they are not the "
            "independent samples that these tests assume. Some panels average them into one."
        )
    yield tests_table("tests", f"Accuracy of each method minus that of {baseline}.", families)
    named = view.settings.get("diagram") or slice(None)
    titled = {
        learner_title(learner): means.loc[:, named].rename(columns=view.titles)
        for learner, means in ours.items()
    }
    yield plots.rank_diagram("critical_difference", "accuracy", titled)
