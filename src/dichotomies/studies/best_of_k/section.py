"""The first paper's part of the report: the verdicts, and what stands round its tables."""

import re

import numpy as np
import pandas as pd

from dichotomies.evaluation import plugins
from dichotomies.evaluation.statistics import over_seeds
from dichotomies.report import plots
from dichotomies.report.model import Blocks, Figure, Heading, Paragraph, Printed, Summary, Table
from dichotomies.report.ranking import rank_diagram
from dichotomies.report.stored import Run
from dichotomies.report.tables import fold_notices, reuse_notes, tests_table
from dichotomies.report.text import counted, in_words, learner_title, listing, number, seconds
from dichotomies.studies.best_of_k import claims
from dichotomies.studies.best_of_k.batches import figure_suffixes
from dichotomies.studies.best_of_k.results import KEYS, Results, by_learner, over_rpnd
from dichotomies.studies.best_of_k.tables import LEAK, panels
from dichotomies.studies.protocol import Gap, gaps
from dichotomies.studies.verdicts import CLOSE, CLOSER, Repeats, in_short, judge, scope

SETS_OF_SEEDS = 5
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
    results, missing = Results(run), gaps(run.config, "best_of_k")
    printed, datasets = results.published("table2_accuracy")["mean"], run.read("best-of-k/datasets")
    yield Summary(
        "The paper claims that the best of K random trees (Best-of-K) is more accurate and quicker "
        "than a tree grown from random pairs of classes (RPND)."
    )
    yield from scope(missing, bool(results.papers))
    yield from _verdicts(results, printed, missing)
    yield (Summary if missing or results.further else Paragraph)(_against_baseline(results))
    yield from fold_notices(datasets)
    yield from reuse_notes(run, "best-of-k")
    yield _readings(results, compared=bool(len(printed)))
    yield Heading("Trees and data")
    yield from map(Printed, ["figure1_example", "figure2_density", "table1_datasets"])
    yield Heading("Accuracy")
    yield from map(Printed, ["table2_accuracy", "figure3_accuracy_difference"])
    yield from _accuracy_against_published(results.accuracy["mean"], printed)
    yield from _same_trees(results)
    yield from _sweeps(results)
    yield Heading("Time")
    yield from map(Printed, ["table3_seconds", "figure4_time_ratio"])
    yield from _time(results)
    yield Heading("Tests that the paper lacks")
    yield from _tests(results, by_learner(printed))


def _verdicts(results: Results, printed: pd.Series, missing: list[Gap]) -> Blocks:
    scores, judged = results.scores, results.judged
    sets = scores["seed"] * SETS_OF_SEEDS // scores["seed"].nunique()
    parts = [scores, *(part for _, part in scores.groupby(sets) if not missing)]
    tables = [(over_seeds(part, KEYS).reindex(judged), part["seed"].nunique()) for part in parts]
    noun = f"sets of {tables[-1][1]} seeds"
    checks, *others = (claims.accuracy_checks(table, printed, seeds) for table, seeds in tables)
    checks["spread"] = lambda: claims.spread(results.density)
    checks |= claims.time_checks(results.times["mean"][judged])
    yield from (found := judge(checks, missing, Repeats(noun, others)))
    yield from in_short(found)
    checks, *others = (claims.printed_rpnd_checks(table["mean"], printed) for table, _ in tables)
    variant = "our Best-of-K against the printed RPND column"
    evidence = ["best-of-k/table2_accuracy"]
    yield from judge(checks, missing, Repeats(noun, others), variant=variant, evidence=evidence)


def _against_baseline(results: Results) -> str:
    """Of the largest K and each further method."""
    means, baseline = by_learner(results.accuracy["mean"]), results.baseline
    rivals, sentences = [f"Bo{max(results.settings['k'])}", "RPND", *results.further], []
    for learner in figure_suffixes(results.settings["learners"]):
        leads = means[learner].sub(means[learner][baseline], axis=0).round(10)
        found = in_words(
            f"{number(leads[method].mean(), '+.3f')} for {results.title(method)} (ahead on "
            f"{(leads[method] > claims.TIE).sum()} of {counted(len(leads), 'dataset')})"
            for method in rivals
            if method != baseline
        )
        sentences.append(
            f"With {learner_title(learner)}, "
            f"mean accuracy minus that of {results.title(baseline)} is {found}."
        )
    return " ".join(sentences + [LEAK] * results.leaks)


def _readings(results: Results, compared: bool) -> Paragraph:
    taken = set(results.settings["readings"].items())
    if "krkopt" not in results.papers:
        taken.discard(("one_hot", "catalogue"))
    sentences = [sentence for reading, sentence in READINGS.items() if reading in taken]
    rpnd = ", and its printed column is shown as well" if compared else ""
    return Paragraph(
        f"The paper leaves several points open. {' '.join(sentences)} "
        f"RPND follows the paper's description{rpnd}."
    )


def _points(ours: pd.Series, printed: pd.Series) -> pd.DataFrame:
    points = printed.to_frame("paper").assign(ours=ours).reset_index()
    kind = np.where(points["method"] == "RPND", "RPND", "Best-of-K")
    return points.assign(panel=points["learner"].map(learner_title), kind=kind)


def _accuracy_against_published(means: pd.Series, printed: pd.Series) -> Blocks:
    if printed.count():
        caption = f"Table 2's legible means against ours. The band is ± {CLOSE}."
        drawing = plots.ours_against_theirs(_points(means, printed), CLOSE)
        yield Figure("accuracy_against_published", caption, drawing)
    if len(gains := claims.gains_from_k(means, printed).reset_index()):
        points = gains.assign(panel="Bo100 − Bo1", kind=gains["learner"].map(learner_title))
        caption = (
            "The gain in accuracy from Best-of-1 to Best-of-100, against that in the paper's "
            f"Table 2. The band is ± {CLOSER}. This test was chosen after the results were known."
        )
        yield Figure("gain_against_published", caption, plots.ours_against_theirs(points, CLOSER))


def _same_trees(results: Results) -> Blocks:
    """Why several of CART's columns can be identical."""
    scores, low, high = results.scores, "Bo5", f"Bo{max(results.settings['k'])}"
    rows = scores[(scores["learner"] == "cart") & scores["method"].isin([low, high])]
    if rows["method"].nunique() == 2:
        trees = rows.pivot(index=["dataset", "seed", "fold"], columns="method", values="structure")
        shares = (trees[low] == trees[high]).groupby("dataset").mean()
        if len(shares := shares[shares >= 0.95]):
            found = in_words(
                f"{share:.0%} of the cells of {name}" for name, share in shares.items()
            )
            yield Paragraph(
                f"With CART, {low} and {high} chose the same tree in {found}. That happens where a "
                "decision tree fits the training rows as well under one tree of classes as under "
                "another, since the earliest candidate wins a tie."
            )


def _sweeps(results: Results) -> Blocks:
    """For each swept method, accuracy against the swept value."""
    config, learners = results.run.config, by_learner(results.accuracy["mean"])
    for name in dict.fromkeys(each.partition("[")[0] for each in results.further if "[" in each):
        variants, best = [each for each in results.further if each.startswith(f"{name}[")], []
        swept = listing((config["heuristics"] | config["methods"])[name]["sweep"])
        values = [re.sub(r"(^|(?<=,))\w+=", "", each[len(name) + 1 : -1]) for each in variants]
        drawing, axes = plots.canvas(2.8, columns=len(learners), sharey=True)
        for ax, (learner, table) in zip(axes, learners.items(), strict=True):
            means = table[variants].to_numpy()
            ax.plot(means.T - means.mean(axis=1) + means.mean(), color="0.8", linewidth=0.6)
            ax.plot(means.mean(axis=0), "o-")
            ax.set_xticks(range(len(values)), [plots.short(value) for value in values])
            ax.set(title=plots.short(learner_title(learner)), xlabel=plots.short(swept))
            best.append(f"{values[means.mean(axis=0).argmax()]} with {learner_title(learner)}")
        axes[0].set_ylabel("Mean accuracy")
        caption = (
            f"Accuracy of {plugins.titles(config)[variants[0]].rpartition('[')[0]} against "
            f"{swept}. Grey lines are single datasets, shifted to the same mean. The best-on-test "
            f"value is {listing(best)}. It is chosen on the test folds, so its score is optimistic."
        )
        yield Figure(f"sweep_{name}", caption, drawing)


def _time(results: Results) -> Blocks:
    times, printed = results.times["mean"], results.published_times["mean"]
    if (theirs := over_rpnd(printed)).count():
        drawing = plots.ours_against_theirs(_points(times, printed), log=True)
        caption = "Table 3's seconds against ours, leaving out those printed as 0.00."
        yield Figure("seconds_against_published", caption, drawing)
        dataset, learner, method = cell = theirs.idxmin()
        yield Paragraph(
            "A ratio to RPND's time depends on how RPND is programmed, and ours is not the paper's "
            f"code. On {dataset} with {learner_title(learner)}, where the paper's RPND is slowest "
            f"in proportion, it takes {1 / theirs[cell]:.1f} times as long as {method}; ours "
            f"takes {1 / over_rpnd(times)[cell]:.1f} times as long."
        )
    total = results.times["cpu_seconds"]
    caption = "Total CPU seconds behind Table 3. Best-of-K costs K times the pool's mean."
    cells = panels(results, total.map(seconds), total)
    yield Table("total_cpu_seconds", caption, total.reset_index(), cells)


def _tests(results: Results, printed: dict[str, pd.DataFrame]) -> Blocks:
    ours, baseline = by_learner(results.accuracy["mean"]), results.title(results.baseline)
    families, related = {}, 0
    for learner, means in ours.items():
        title, rivals = learner_title(learner), means.drop(columns=results.baseline)
        lead = rivals.sub(means[results.baseline], axis=0).rename(columns=results.titles)
        families[f"{title}, against our {baseline}"] = lead
        # The printed column may be faulty, so it would flatter any further method.
        if results.baseline == "RPND" and learner in printed and printed[learner]["RPND"].count():
            theirs = rivals.drop(columns=results.further).sub(printed[learner]["RPND"], axis=0)
            families[f"{title}, against the printed RPND (legible rows)"] = theirs.dropna()
        merged = lead.groupby(lead.index.str.replace("^mfeat-.*", "mfeat", regex=True)).mean()
        if related := len(lead) - len(merged):
            families[f"{title}, against our {baseline}, mfeat counted once"] = merged
    if related:
        yield Paragraph(
            f"The {related + 1} mfeat datasets describe the same 2,000 digits, so they are not the "
            "independent samples that these tests assume. Some panels average them into one."
        )
    subject = f"Accuracy of each method minus that of {baseline}."
    yield tests_table("tests", subject, families, claims.TIE)
    named = results.settings.get("diagram") or slice(None)
    titled = {
        learner_title(learner): means.loc[:, named].rename(columns=results.titles)
        for learner, means in ours.items()
    }
    yield rank_diagram("critical_difference", "accuracy", titled)
