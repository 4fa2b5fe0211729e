"""The three tables of Melnikov and Hüllermeier."""

from collections.abc import Iterator
from itertools import cycle
from string import ascii_lowercase

import numpy as np
import pandas as pd

from dichotomies.report.model import Panel, Table
from dichotomies.report.stored import Run
from dichotomies.report.tables import best_of
from dichotomies.report.text import (
    NOT_LEGIBLE,
    as_shown,
    counted,
    in_words,
    learner_title,
    with_spread,
)
from dichotomies.studies.best_of_k.results import KEYS, Results, by_learner, over_rpnd
from dichotomies.studies.verdicts import CLOSE, far

TIME_FACTOR = 1.5  # between our ratio to RPND's time and the paper's, beyond which it is marked
LEAK = "Trees are chosen once on all rows, which leaks test rows into the choice."
CLOCKS = {"seconds": "wall time on an idle machine", "cpu_seconds": "CPU time"}


def table1_datasets(run: Run) -> Iterator[Table]:
    results, headings = Results(run), {"columns_with_class": "columns"}
    printed = run.published("best_of_k_table1_datasets").set_index("dataset").loc[results.papers]
    stored = run.read("best-of-k/datasets").set_index("dataset")
    numbers = stored.loc[results.shown.unique("dataset"), printed.columns]
    ours, printed = numbers.rename(columns=headings), printed.rename(columns=headings)
    yield Table(
        "table1_datasets",
        "The datasets. Columns include the class and are counted before one-hot encoding.",
        numbers.reset_index(),
        [Panel.of(ours, marked=(ours - printed).abs() > 0, paper=printed)],
        "Marked counts differ.",
    )


def table2_accuracy(run: Run) -> Iterator[Table]:
    results = Results(run)
    accuracy, printed = results.accuracy.loc[results.shown], results.published("table2_accuracy")
    seeds = results.scores.groupby(KEYS)["seed"].nunique()[results.shown]
    caption = (
        f"Accuracy in {results.scores['fold'].nunique()}-fold cross-validation: mean ± standard "
        f"deviation over {_by_column(seeds, 'seed', results)}. BoK is the best of K random trees, "
        "and RPND a tree from random pairs of classes. The highest mean of each row is in bold."
    )
    yield Table(
        "table2_accuracy",
        caption + f" {LEAK}" * results.leaks,
        accuracy.reset_index(),
        panels(
            results,
            with_spread(accuracy),
            -accuracy["mean"].map(as_shown),
            with_spread(printed, ".2f", NOT_LEGIBLE),
            far(accuracy["mean"], printed["mean"]),
        ),
        f"Marked means are more than {CLOSE} from the published ones.",
        folded=False,
    )


def table3_seconds(run: Run) -> Iterator[Table]:
    results = Results(run)
    times, printed = results.times.loc[results.shown], results.published_times
    ours, theirs = (np.log(over_rpnd(each["mean"])) for each in (times, printed))
    pools = results.pools.groupby(["dataset", "learner", "kind"]).size()
    caption = (
        f"Seconds of {CLOCKS[results.clock]} to generate and train one tree, mean ± standard "
        "deviation, with stock scikit-learn on one thread and the first fold's training rows. "
        "Best-of-K's time is the longest of K trees drawn with replacement from the pool of random "
        "ones, as if K cores ran them; its mean and deviation are exact over all such draws. "
        "The lowest mean of each row is in bold."
    )
    if len(pools):
        caption += f" Each pool has {_by_column(pools, 'tree', results)}, timed once."
    if len(untimed := times.index[times["mean"].isna()].unique("method")):
        caption += (
            f" The table leaves out {in_words(untimed)}. Their cells were reused, and times from "
            "another run cannot stand beside those measured here."
        )
    yield Table(
        "table3_seconds",
        caption,
        times[["mean", "sd"]].reset_index(),
        panels(
            results,
            with_spread(times),
            times["mean"],
            with_spread(printed, ".2f"),
            far(ours, theirs, np.log(TIME_FACTOR)),
        ),
        "Machines differ, so a time is marked if its ratio to RPND's differs from the published "
        f"ratio by more than a factor of {TIME_FACTOR}.",
    )


def _by_column(counts: pd.Series, noun: str, results: Results) -> str:
    """As "5 seeds (2 for k-means)". The last level of the index names the columns."""
    usual, others = counts.max(), []
    for name, each in counts.groupby(level=-1, sort=False):
        if each.min() < usual:
            span = " to ".join(map(str, sorted({each.min(), each.max()})))
            others.append(f"{span} for {results.title(str(name))}")
    return counted(usual, noun) + (f" ({in_words(others)})" if others else "")


def panels(
    results: Results,
    cells: pd.Series,
    cost: pd.Series,
    printed: pd.Series | None = None,
    marked: pd.Series | None = None,
) -> list[Panel]:
    """One panel for each learner. The best cell of a row is that with the lowest `cost`."""
    twins, marks = ({} if each is None else by_learner(each) for each in (printed, marked))
    costs, found = by_learner(cost), []
    for letter, (learner, ours) in zip(cycle(ascii_lowercase), by_learner(cells).items()):
        title, best = f"({letter}) {learner_title(learner)}", best_of(costs[learner], lowest=True)
        found.append(Panel.of(ours, title, marks.get(learner), best, twins.get(learner)))
        found[-1].header[1:] = [results.titles.get(name, name) for name in ours]
    return found
