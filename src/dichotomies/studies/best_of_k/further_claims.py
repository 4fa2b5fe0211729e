"""The first paper's remarks on parallel training and on validation, each with its rule."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import pandas as pd

from dichotomies.evaluation.statistics import mean_interval
from dichotomies.report.model import Blocks, Claim
from dichotomies.report.text import learner_title, listing, with_interval
from dichotomies.studies.best_of_k.claims import BEST_OF, COMPARABLE, UNTIMED
from dichotomies.studies.protocol import Gap, gaps, papers_datasets
from dichotomies.studies.verdicts import EFFECT_SHARE, Check, Finding, Repeats, grade, judge

SELECTIONS = {
    "Bo10": {"model": "best_of_k", "options": {"k": 10}},
    "Bo10 validated": {"model": "best_of_k", "options": {"k": 10, "selection": "validation"}},
}
VALIDATION_SEEDS = 3


def first_paper_claims(
    checks: Iterable[Check], missing: list[Gap], repeats: Repeats | None = None
) -> Blocks:
    """Verdicts from another study, to stand among the paper's and under its notices."""
    for block in judge(checks, missing, True, repeats):
        if isinstance(block, Claim):
            yield replace(block, about="best-of-k")


def speedup_check(seconds: pd.Series) -> Check:
    """`seconds` are Table 3's means, indexed by dataset, learner and method."""

    def find() -> Finding:
        if seconds.hasnans:
            return UNTIMED
        wide = seconds.unstack("method")
        # K trees take K times Bo1's time on one core, and BoK's time on K cores.
        shares = wide.filter(BEST_OF[1:]).rdiv(wide["Bo1"], axis=0).groupby("learner").mean()
        if shares.empty:
            raise KeyError("Bo5")
        method = shares.min().idxmin()
        least = shares[method].min()
        text = f"at least {least:.3f} K on average, which {method} has; computed from Table 3"
        return Finding(
            text,
            grade(least >= 1 - EFFECT_SHARE, least > 1 / 2),
            brief=f"The speed-up is at least {least:.0%} of K.",
        )

    claim = "K cores make Best-of-K nearly K times faster"
    return Check(claim, "close to K", find, caveat="depends on the implementation")


def validation_claim(scores: pd.DataFrame, config: dict[str, Any]) -> Blocks:
    """The verdict from the study "beyond", if it ran both selections on the paper's datasets."""
    methods, papers = config["beyond"]["methods"], papers_datasets(config, "best_of_k")
    ran = all(
        {key: (methods.get(name) or {}).get(key) for key in wanted} == wanted
        for name, wanted in SELECTIONS.items()
    )
    if not (ran and papers and len(scores)):
        return
    rows = scores[scores["dataset"].isin(papers) & scores["method"].isin(SELECTIONS)]
    rows = rows[rows["group"].isin(["development", "held_out"])]  # KEEL repeats some names
    seeds = rows.groupby(["dataset", "learner", "method"])["seed"].nunique()
    enough = seeds[seeds.index.isin(["cart", "logistic"], "learner")] >= VALIDATION_SEEDS
    short = [Gap("beyond has too few seeds or learners", True)] * int(
        enough.sum() < 4 * len(papers)
    )
    each = [[validation_check(rows[rows["seed"] == seed])] for seed in range(VALIDATION_SEEDS)]
    missing = gaps(config, "best_of_k") + short
    yield from first_paper_claims([validation_check(rows)], missing, Repeats("seeds", each))


def validation_check(scores: pd.DataFrame) -> Check:
    def find() -> Finding:
        cells = scores.pivot_table("accuracy", ["learner", "dataset", "seed", "fold"], "method")
        lead = (cells["Bo10 validated"] - cells["Bo10"]).groupby(["learner", "dataset"]).mean()
        leads = {learner_title(name): mean_interval(lead[name]) for name in ("cart", "logistic")}
        enough = [ours.value <= COMPARABLE for ours in leads.values()]
        text = listing(f"{title} {with_interval(ours)}" for title, ours in leads.items())
        text = f"Best-of-10 chosen by validation, minus by training error: {text}"
        return Finding(
            text,
            grade(all(enough), any(enough)),
            brief="Choosing on held-out rows changes accuracy by at most "
            f"{max(abs(ours.value) for ours in leads.values()):.3f}.",
        )

    return Check(
        "Choosing by training error is good enough in general", "no figure", find, is_seeded=True
    )
