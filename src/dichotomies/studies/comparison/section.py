"""Methods that neither paper tried, and whether they reach the project's targets."""

from collections.abc import Iterator

import pandas as pd

from dichotomies.report import plots
from dichotomies.report.model import Blocks, Heading, Panel, Paragraph, Table
from dichotomies.report.ranking import cost_figure, per_dataset, ranking, ranking_table
from dichotomies.report.statistics import mean_interval
from dichotomies.report.stored import Run
from dichotomies.report.tables import plain_table, tests_table
from dichotomies.report.text import LEARNERS, listing, number
from dichotomies.report.verdicts import OTHER_DATA, TOO_SMALL
from dichotomies.studies.protocol import PROTOCOL, has_papers_data, name_of, papers_datasets

GROUPS = {
    "development": "the development datasets",
    "held_out": "the held-out datasets",
    "confirmation": "the confirmation datasets",
    "own": "your datasets",
}
PAPER_GROUPS = ["development", "held_out"]
BASELINES = ["Bo100", "RPND"]
LOGISTIC_BAR, CART_GOAL, DRASIW_BAR, DRASIW_GOAL = 0.015, 0.02, 0.752, 0.778
LEAST_SEEDS = 10
Reach = Iterator[tuple[str, str, str, bool]]  # model, target, measured, met


def section(run: Run) -> Blocks:
    scores, drasiw = (
        run.read(name) if run.has_rows(name) else pd.DataFrame(columns=["group"])
        for name in ("beyond/scores", "beyond/drasiw")
    )
    if not has_papers_data(run.config):
        yield OTHER_DATA
    yield Paragraph(
        "Methods were developed on the development datasets alone, so the held-out and "
        "confirmation datasets give the fairer estimate. All methods share the same folds."
    )
    yield from _reach(run, scores, drasiw)
    for group, subject in GROUPS.items():
        if len(rows := scores[scores["group"] == group]):
            yield Heading(f"On {subject}")
            yield from _group(group, subject, per_dataset(rows))
    if len(drasiw):
        yield Heading("DRASiW variants")
        yield from _drasiw(drasiw)


def _group(group: str, subject: str, means: pd.DataFrame) -> Blocks:
    table, names = ranking(means), means.index.unique("dataset")
    caption = f"Means over {listing(names)}. Seconds to fit are geometric means."
    yield ranking_table(f"ranking_{group}", caption, table)
    yield cost_figure(f"cost_{group}", subject, table)
    accuracy = means["accuracy"].unstack("dataset").loc[table.index, names]
    detail = plain_table(f"datasets_{group}", f"Accuracy on each of {subject}.", accuracy)
    detail.numbers = means.reset_index()
    yield detail
    complete = accuracy.dropna().T
    complete.columns = [f"{method} ({learner})" for learner, method in complete.columns]
    if min(complete.shape) > 1:
        yield plots.rank_diagram(f"ranks_{group}", "accuracy", {subject.capitalize(): complete})
    families = {}
    for learner, title in LEARNERS.items():
        if (learner, "RPND") in accuracy.index and len(methods := accuracy.loc[learner]) > 1:
            families[title] = (methods.drop("RPND") - methods.loc["RPND"]).T
    if families and group != "development" and len(names) > 1:
        yield tests_table(f"tests_{group}", f"Accuracy minus RPND's on {subject}.", families)


def _drasiw(scores: pd.DataFrame) -> Blocks:
    f1 = scores.pivot_table("f1", ["group", "dataset"], "variant", sort=False)
    summary = {group: rows.mean() for group, rows in f1.groupby("group")} | {"all": f1.mean()}
    caption = "Mean macro F1, with every setting chosen inside the training folds."
    yield plain_table("drasiw_means", caption, pd.DataFrame(summary), ".4f")
    yield plain_table("drasiw_datasets", "Macro F1 on each dataset.", f1.sort_index())


def _reach(run: Run, scores: pd.DataFrame, drasiw: pd.DataFrame) -> Blocks:
    def complete(paper: str, rows: pd.DataFrame) -> bool:
        needed = set(map(name_of, PROTOCOL[paper]["datasets"]))
        return set(papers_datasets(run.config, paper)) == needed == set(rows["dataset"])

    studies = []
    if len(paper := scores[scores["group"].isin(PAPER_GROUPS)]):
        enough = complete("best_of_k", paper) and paper["seed"].nunique() >= LEAST_SEEDS
        studies += [(_tree_reach(scores, learner), enough) for learner in LEARNERS]
    if len(drasiw):
        studies.append((_drasiw_reach(drasiw), complete("mental_images", drasiw)))
    rows = [
        [*row, ("met" if met else "missed") if judged else TOO_SMALL]
        for reach, judged in studies
        for *row, met in reach
    ]
    if rows:
        header = ["model", "target", "measured", "result"]
        caption = (
            "The targets, as means over the development and held-out datasets with 95% bootstrap "
            "intervals. Besides local search, each kind of model is represented by its best member "
            "on the development datasets. Cost is total fit time over Best-of-100's."
        )
        yield Table(
            "reach", caption, pd.DataFrame(rows, columns=header), [Panel("", header, rows, 4)]
        )


def _tree_reach(scores: pd.DataFrame, learner: str) -> Reach:
    rows = scores[scores["learner"] == learner]
    means = rows.groupby(["group", "dataset", "method"])[["accuracy", "fit_seconds"]].mean()
    means = means.unstack("method")
    if not {*BASELINES, "development"} <= {*rows["method"], *rows["group"]}:
        return
    paper = means[means.index.isin(PAPER_GROUPS, level="group")]
    accuracy, time = paper["accuracy"], paper["fit_seconds"]
    cost = time.sum() / time["Bo100"].sum()
    trees = rows["method"][rows["structure"].notna() & ~rows["method"].isin(BASELINES)].unique()
    allowed = [tree for tree in trees if learner == "cart" or cost[tree] <= 1]
    best = accuracy.loc["development", allowed].mean().nlargest(1).index
    for method in dict.fromkeys([*best, *(tree for tree in trees if tree == "local search")]):
        model = f"{method} ({learner})"
        lead = {name: mean_interval(accuracy[method] - accuracy[name]) for name in BASELINES}
        if learner == "cart":
            yield model, "bar: no worse than RPND", lead["RPND"].text(), lead["RPND"].value >= 0
            target = f"goal: {CART_GOAL} above RPND"
            yield model, target, lead["RPND"].text(), lead["RPND"].value >= CART_GOAL
            continue
        for name, ours in lead.items():
            apart = (means["accuracy"][method] - means["accuracy"][name]).groupby("group").mean()
            unseen = apart.filter(["held_out", "confirmation"]).items()
            text = "; ".join([ours.text(), *(f"{g} {number(d, '+.3f')}" for g, d in unseen)])
            yield model, f"bar: {LOGISTIC_BAR} above {name}", text, ours.value >= LOGISTIC_BAR
        yield model, "bar: cost of at most 1", number(cost[method], ".2f"), cost[method] <= 1
        if "multinomial" in accuracy:
            above = accuracy[method] > accuracy["multinomial"]
            text = f"above on {above.sum()} of {len(above)}"
            yield model, "goal: above multinomial on every dataset", text, above.all()


def _drasiw_reach(scores: pd.DataFrame) -> Reach:
    f1 = scores.pivot_table("f1", ["group", "dataset"], "variant")
    variants = f1.drop(columns="random forest", errors="ignore")
    developed = variants[variants.index.isin(["development"], level="group")].mean().dropna()
    for best in developed.nlargest(1).index:
        ours = mean_interval(f1[best])
        text = ours.text(".3f")
        if "random forest" in f1:
            text += (
                f"; over our random forest {mean_interval(f1[best] - f1['random forest']).text()}"
            )
        for kind, target in (("bar", DRASIW_BAR), ("goal", DRASIW_GOAL)):
            yield f"{best} (DRASiW)", f"{kind}: macro F1 of {target}", text, ours.value >= target
