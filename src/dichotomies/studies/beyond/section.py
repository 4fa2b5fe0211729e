"""Methods that neither paper tried, beside those that they did."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import pandas as pd

from dichotomies.evaluation.methods import title_of
from dichotomies.evaluation.ranking import MODEL, means_by, ranking
from dichotomies.evaluation.statistics import mean_interval, mean_intervals
from dichotomies.report.model import OTHER_DATA, Blocks, Heading, Paragraph, Summary
from dichotomies.report.ranking import cost_figure, rank_diagram, ranking_table, titled
from dichotomies.report.stored import Run
from dichotomies.report.tables import plain_table, tests_table
from dichotomies.report.text import counted, in_words, learner_title, listing, number, with_interval
from dichotomies.studies.beyond.claims import validation_claim
from dichotomies.studies.protocol import has_papers_data

GROUPS = {
    "development": "the development datasets",
    "held_out": "the held-out datasets",
    "confirmation": "the confirmation datasets",
    "own": "your datasets",
}
DEVELOPED_ON = ["led24", "segment", "mfeat-fourier", "letter", "pendigits"]
BASELINES = ["Bo100", "RPND", "multinomial"]


def section(run: Run) -> Blocks:
    scores = run.read("beyond/scores", ["group", "dataset", "method"])
    groups = {group: means_by(rows, "dataset") for group, rows in scores.groupby("group")}
    groups = {group: groups[group] for group in GROUPS if group in groups}
    if not has_papers_data(run.config):
        yield OTHER_DATA
    if groups:
        # A user's data first, then the widest comparison that had no part in the development.
        shown = next(g for g in ("own", "held_out", "development", "confirmation") if g in groups)
        yield _summary(GROUPS[shown], groups[shown])
        yield _disclosure(groups)
        yield from _leads(scores, groups)
    yield from validation_claim(scores, run.config)
    for group, means in groups.items():
        yield Heading(f"On {GROUPS[group]}")
        yield from _group(group, GROUPS[group], means, opening=group == shown)
    if run.has_rows("beyond/drasiw"):
        yield Heading("DRASiW variants")
        yield from _drasiw(run.read("beyond/drasiw"), run.config["mental_images"]["readings"]["f1"])


def _summary(subject: str, means: pd.DataFrame) -> Summary:
    table = titled(ranking(means))
    best = table["accuracy"].head(3)
    leaders = in_words(f"{title} with {number(accuracy)}" for title, accuracy in best.items())
    return Summary(
        f"Of {counted(len(table), 'method')}, the mean accuracy on {subject} is highest for "
        f"{leaders}."
    )


def _disclosure(groups: dict[str, pd.DataFrame]) -> Paragraph:
    text = "All methods share the same folds."
    if set(groups) - {"own"}:
        text += (
            f" This project's heuristics were developed on {in_words(DEVELOPED_ON)}. An early "
            "prototype of local search had also seen most of the first paper's 15 datasets, so "
            "for local search those are not wholly held out."
        )
    if "confirmation" in groups:
        text += " The confirmation datasets were added for that reason."
    return Paragraph(text)


def _group(group: str, subject: str, means: pd.DataFrame, opening: bool) -> Blocks:
    table, names = ranking(means), means.index.unique("dataset")
    caption = f"Means over {listing(names)}. Seconds to fit are geometric means."
    yield ranking_table(f"ranking_{group}", caption, table)
    accuracy = means["accuracy"].unstack("dataset").loc[table.index, names]
    complete = accuracy.dropna()
    # Datasets differ far more than methods do, so each is shifted to the same mean.
    shifted = complete - complete.mean() + complete.mean(axis=None)
    caption = (
        f"The accuracy and the cost on {subject}. Lines are 95% intervals over the datasets, each "
        "shifted to the same mean accuracy."
    )
    estimates = titled(mean_intervals(shifted.T).join(table["fit_seconds"]))
    yield replace(cost_figure(f"cost_{group}", caption, estimates, "accuracy"), opening=opening)
    caption = f"Accuracy on each of {subject}."
    detail = plain_table(f"datasets_{group}", caption, accuracy, best_along=0)
    yield replace(detail, numbers=means.reset_index())
    if min(complete.shape) > 1:
        yield rank_diagram(f"ranks_{group}", "accuracy", {subject.capitalize(): titled(complete).T})
    if group != "development" and len(names) > 1 and (families := _against_rpnd(accuracy)):
        yield tests_table(f"tests_{group}", f"Accuracy minus RPND's on {subject}.", families)


def _against_rpnd(accuracy: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """A method without an RPND of its own learner, such as a flat one, meets every learner's."""
    trees = [learner for learner, method in accuracy.index if method == "RPND"]
    families = {}
    for learner in sorted(trees):
        met = accuracy[[other == learner or other not in trees for other, _ in accuracy.index]]
        leads = met.drop((learner, "RPND")) - met.loc[learner, "RPND"]
        leads.index = [m if other == learner else title_of(other, m) for other, m in leads.index]
        if len(leads := leads.dropna(how="all")):
            families[learner_title(learner)] = leads.T
    return families


def _drasiw(scores: pd.DataFrame, average: str) -> Blocks:
    f1 = scores.pivot_table("f1", ["group", "dataset"], "variant", sort=False)
    means = {group: rows.mean() for group, rows in f1.groupby("group")} | {"all": f1.mean()}
    caption = f"Mean {average} F1, with every setting chosen inside the training folds."
    yield plain_table("drasiw_means", caption, pd.DataFrame(means), ".4f", best_along=0)
    caption = f"{average.capitalize()} F1 on each dataset."
    yield plain_table("drasiw_datasets", caption, f1.sort_index(), best_along=1)


def _leads(scores: pd.DataFrame, groups: dict[str, pd.DataFrame]) -> Blocks:
    """How far the best single trees are ahead, on the data that chose them and on the rest."""
    wide = [means["accuracy"].unstack(MODEL) for means in groups.values()]
    rows = []
    for (learner, method), baseline in product(_best_trees(scores), BASELINES):
        pairs = [each.reindex(columns=[(learner, method), (learner, baseline)]) for each in wide]
        leads = [pair[learner, method] - pair[learner, baseline] for pair in pairs]
        if any(lead.count() for lead in leads):
            cells = [with_interval(mean_interval(lead)) for lead in leads]
            rows.append([f"{method} ({learner})", baseline, *cells])
    if rows:
        header = ["model", "against", *(group.replace("_", " ") for group in groups)]
        caption = (
            "The lead in accuracy of local search, and of each learner's best further single tree "
            "on the development datasets, with 95% bootstrap intervals over datasets."
        )
        numbers = pd.DataFrame(rows, columns=header).set_index(["model", "against"])
        yield plain_table("reach", caption, numbers)


def _best_trees(scores: pd.DataFrame) -> Iterator[tuple[str, str]]:
    trees = scores[scores["structure"].notna() & ~scores["method"].isin(BASELINES)]
    for learner, rows in trees.groupby("learner"):
        developed = rows[rows["group"] == "development"]
        means = developed.groupby(["method", "dataset"])["accuracy"].mean().groupby("method").mean()
        for method in dict.fromkeys([*means.nlargest(1).index, "local search"]):
            yield learner, method
