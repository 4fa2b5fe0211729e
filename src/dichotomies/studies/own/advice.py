"""The few sentences that a user's report opens with."""

import pandas as pd

from dichotomies.evaluation.methods import title_of
from dichotomies.evaluation.metrics import METRICS
from dichotomies.report.text import number
from dichotomies.studies.own.methods import MAJORITY


def finding(table: pd.DataFrame, metric: str, dataset: str) -> str:
    """For results of format 1, which know neither the target nor the score of guessing."""
    name = title_of(*table.index[0])
    return f"On {dataset} the best method is {name}, with {_score(table, metric)}. {_rivals(table)}"


def _score(table: pd.DataFrame, metric: str) -> str:
    best = table.iloc[0]
    return (
        f"{'an' if metric == 'accuracy' else 'a'} {METRICS[metric].title} of "
        f"{number(best[metric])} "
        f"(95% interval {number(best['low'])} to {number(best['high'])})"
    )


def advice(
    table: pd.DataFrame, metric: str, facts: pd.DataFrame, saved: tuple[str, str], path: str
) -> str:
    """`table` is a ranking, and `facts` the dataset's description."""
    named = dict(zip(facts["kind"], facts["name"], strict=True))
    task = f"“{named['target']}” in {named['file']}"
    name, score = title_of(*table.index[0]), _score(table, metric)
    cases = f"a new “{named['group']}”" if "group" in named else "new rows"
    guess = table.loc[MAJORITY.key]
    if guess["tied"]:
        verdict = (
            f"No method predicts {task} measurably better than guessing from the classes' sizes, "
            f"which scores {number(guess[metric])}. The first in the ranking, {name}, has {score} "
            f"for {cases}."
        )
    else:
        verdict = (
            f"To predict {task}, use {name}: for {cases} it has {score}, where guessing from the "
            f"classes' sizes has {number(guess[metric])}. {_rivals(table)}"
        )
    model = "The winner" if saved == table.index[0] else f"Your choice, {title_of(*saved)},"
    warnings = (facts["kind"] == "warning").sum()
    count = f"{warnings} warnings" if warnings > 1 else "warning"
    caution = f", but first read the {count} about the data" if warnings else ""
    return f"{verdict} {model} is fitted on all rows and saved as {path}{caution}."


def _rivals(table: pd.DataFrame) -> str:
    others = table.iloc[1:]
    tied = others[others["tied"]]
    if tied.empty:
        return "Every other method is measurably worse."
    quickest = title_of(*tied["fit_seconds"].idxmin())
    if len(tied) == 1:
        return f"Only {quickest} cannot be told from it."
    return (
        f"Of the {len(others)} other methods, {len(tied)} cannot be told from it; the quickest of "
        f"them is {quickest}."
    )
