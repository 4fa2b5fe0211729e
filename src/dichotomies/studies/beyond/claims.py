"""The first paper's claim that training error is good enough for choosing a tree."""

from functools import partial

import pandas as pd

from dichotomies.evaluation.statistics import mean_interval
from dichotomies.report.model import Blocks
from dichotomies.report.tables import plain_table
from dichotomies.report.text import learner_title, listing, number, with_interval
from dichotomies.studies.protocol import Gap, gaps, papers_datasets
from dichotomies.studies.study import Config
from dichotomies.studies.verdicts import CLOSER, Checks, Finding, Repeats, grade, judge, require

SELECTIONS = {
    "Bo10": {"model": "best_of_k", "options": {"k": 10}},
    "Bo10 validated": {"model": "best_of_k", "options": {"k": 10, "selection": "validation"}},
}
LEARNERS, SEEDS = ["cart", "logistic"], 3
SUBJECT = "Best-of-10 chosen by validation, minus by training error"


def validation_claim(scores: pd.DataFrame, config: Config) -> Blocks:
    """The verdict and its table, if both selections ran on the paper's datasets."""
    methods, papers = config["beyond"]["methods"], papers_datasets(config, "best_of_k")
    ran = all(
        {key: (methods.get(name) or {}).get(key) for key in wanted} == wanted
        for name, wanted in SELECTIONS.items()
    )
    # KEEL repeats some of the names, in the group "confirmation".
    rows = scores[
        scores["dataset"].isin(papers) & scores["group"].isin(["development", "held_out"])
    ]
    if not ran or set(SELECTIONS) - set(rows["method"]):
        return
    cells = rows.pivot_table("accuracy", ["seed", "dataset", "learner", "fold"], "method")
    leads = (cells["Bo10 validated"] - cells["Bo10"]).dropna()
    leads = leads.groupby(["seed", "dataset", "learner"]).mean().unstack("learner")
    missing = gaps(config, "best_of_k")
    if (leads.reindex(columns=LEARNERS).count() < SEEDS * len(papers)).any():
        missing.append(Gap("beyond has too few seeds or learners", True))
    means = leads.groupby("dataset").mean()
    each: list[Checks] = [{"validation": partial(validation, p)} for _, p in leads.groupby("seed")]
    checks: Checks = {"validation": partial(validation, means)}
    yield from judge(checks, missing, Repeats("seeds", each), about="best-of-k")
    caption = f"Accuracy of {SUBJECT}, on the seeds that both have."
    yield plain_table("validation", caption, means.rename(columns=learner_title), "+.3f")


def validation(leads: pd.DataFrame) -> Finding:
    require(LEARNERS, leads.columns)
    means = {learner_title(name): mean_interval(leads[name]) for name in LEARNERS}
    enough = [ours.value <= CLOSER for ours in means.values()]
    text = listing(f"{name} {with_interval(ours, limits=[CLOSER])}" for name, ours in means.items())
    most = number(max(abs(ours.value) for ours in means.values()), limits=[CLOSER])
    brief = f"Choosing on held-out rows changes accuracy by at most {most}."
    return Finding(f"{SUBJECT}: {text}", grade(all(enough), any(enough)), brief=brief)
