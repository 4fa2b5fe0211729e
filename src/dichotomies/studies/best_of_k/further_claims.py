"""The first paper's remarks on parallel training and on validation, each with its rule."""

import pandas as pd

from dichotomies.report.statistics import mean_interval
from dichotomies.report.text import LEARNERS, listing
from dichotomies.report.verdicts import EFFECT_SHARE, Check, Finding, grade
from dichotomies.studies.best_of_k.claims import BEST_OF, COMPARABLE


def speedup_check(seconds: pd.Series) -> Check:
    """`seconds` are Table 3's means, indexed by dataset, learner and method."""

    def find() -> Finding:
        wide = seconds.unstack("method")
        # K trees take K times Bo1's time on one core, and BoK's time on K cores.
        shares = wide.filter(BEST_OF[1:]).rdiv(wide["Bo1"], axis=0).groupby("learner").mean()
        if shares.empty:
            raise KeyError("Bo5")
        method = shares.min().idxmin()
        least = shares[method].min()
        text = f"at least {least:.2f} K on average, which {method} has; computed from Table 3"
        return Finding(text, grade(least >= 1 - EFFECT_SHARE, least > 1 / 2))

    return Check("K cores make Best-of-K nearly K times faster", "close to K", find)


def validation_check(scores: pd.DataFrame) -> Check:
    """`scores` are those of the study "beyond" on the paper's datasets."""

    def find() -> Finding:
        cells = scores.pivot_table("accuracy", ["learner", "dataset", "seed", "fold"], "method")
        lead = (cells["Bo10 validated"] - cells["Bo10"]).groupby(["learner", "dataset"]).mean()
        leads = {title: mean_interval(lead[learner]) for learner, title in LEARNERS.items()}
        enough = [ours.value <= COMPARABLE for ours in leads.values()]
        text = listing(f"{title} {ours.text()}" for title, ours in leads.items())
        text = f"Best-of-10 chosen by validation, minus by training error: {text}"
        return Finding(text, grade(all(enough), any(enough)))

    return Check("Choosing by training error is good enough in general", "no figure", find)
