"""The rules that decide the claims of Melnikov and Hüllermeier.

Accuracies and seconds are indexed by dataset, learner and method.
"""

from functools import partial

import pandas as pd

from dichotomies.evaluation.statistics import mean_interval, mean_intervals, sd_ratio
from dichotomies.report.text import listing, number, with_interval
from dichotomies.studies.best_of_k.results import of_method
from dichotomies.studies.protocol import K
from dichotomies.studies.verdicts import (
    CLOSE,
    CLOSER,
    EFFECT_SHARE,
    HOLDS,
    INCONCLUSIVE,
    NOT_RUN,
    TOP,
    UNCHECKED,
    Checks,
    Finding,
    NotInRunError,
    agreement,
    effect,
    grade,
    require,
)

TIE = 0.001  # a smaller difference in accuracy is neither a win nor a fall
ROUNDING = 0.005  # of a value printed with two decimals
MORE_SPREAD = 1.1
CORRELATED = 0.9
LARGE = ["letter", "krkopt"]  # the two that the paper names
UNTIMED = Finding(NOT_RUN, UNCHECKED, "the reused methods were not timed")
BEST_OF = [f"Bo{k}" for k in K]


def accuracy_checks(accuracy: pd.DataFrame, printed: pd.Series, seeds: int) -> Checks:
    means = accuracy["mean"]
    return {
        "wins": partial(wins, means),
        "lead": partial(lead, means),
        "rises": partial(rises, means),
        "comparable": partial(comparable, means),
        "falls": partial(falls, accuracy, seeds),
        "best_of_k_cells": partial(
            cells, means, printed, BEST_OF, "Bo5", "Best-of-5 in every column"
        ),
        "gain_from_k": partial(gain_from_k, means, printed),
        "rpnd_cells": partial(cells, means, printed, ["RPND"], "Bo1", "a random tree"),
    }


def printed_rpnd_checks(means: pd.Series, printed: pd.Series) -> Checks:
    """The main claims, with the paper's RPND column in the place of ours."""
    mixed = means.mask(means.index.isin(["RPND"], "method"), printed)
    return {"wins": partial(wins, mixed, ROUNDING), "lead": partial(lead, mixed)}


def time_checks(seconds: pd.Series) -> Checks:
    rules = {"time_ratio": time_ratio, "large": large, "speedup": speedup}
    return {
        key: (lambda: UNTIMED) if seconds.hasnans else partial(rule, seconds)
        for key, rule in rules.items()
    }


def wins(means: pd.Series, margin: float = TIE) -> Finding:
    leads = _leads(means, "logistic", BEST_OF[2:])
    counts, last = (leads.round(10) > margin).sum(), leads.columns[-1]
    most = counts > len(leads) / 2
    text = (
        f"{listing(leads)}: ahead by over {margin} on {listing(counts)} of {len(leads)} datasets; "
        f"{last} − RPND {with_interval(mean_interval(leads[last]))}"
    )
    brief = f"Best-of-{last[2:]} wins on {counts[last]} of {len(leads)} datasets."
    return Finding(text, grade(most.all(), most.any()), brief=brief)


def lead(means: pd.Series) -> Finding:
    leads = _leads(means, "logistic", ["Bo5"])["Bo5"]
    ours = mean_interval(leads)
    found = effect(ours, 0.015, "+.3f")
    return found._replace(
        ours=f"{found.ours} over {len(leads)} datasets",
        brief=f"It is {number(abs(ours.value))} {'more' if ours.value > 0 else 'less'} accurate.",
        effect=("Best-of-5 over random pairs,\nin accuracy", 0.015, *ours),
    )


def rises(means: pd.Series) -> Finding:
    wide = _wide(means, "logistic", "Bo1").filter(BEST_OF)
    rise = mean_interval(wide.iloc[:, -1] - wide["Bo1"])
    steady = not (wide.mean().diff() < -TIE).any()
    text = (
        f"means {listing(number(mean, '.4f') for mean in wide.mean())}; "
        f"{wide.columns[-1]} − Bo1 {with_interval(rise, limits=[0])}"
    )
    brief = f"From the least K to the largest, accuracy changes by {number(rise.value, '+.3f')}."
    return Finding(text, grade(steady and rise.low > 0, rise.low > 0), brief=brief)


def comparable(means: pd.Series) -> Finding:
    leads = mean_intervals(_leads(means, "cart", BEST_OF))
    distance, limits = leads["value"].abs(), [-CLOSE, -CLOSER, CLOSER, CLOSE]
    verdict = grade((distance <= CLOSER).all(), (distance <= CLOSER).any())
    if verdict == HOLDS and not (leads.abs() <= CLOSE).all(axis=None):
        verdict = INCONCLUSIVE
    each = (
        f"{k} {with_interval(row, limits=limits)}" for k, row in leads.T.to_dict("list").items()
    )
    brief = f"They differ by up to {number(distance.max(), limits=limits)} on average."
    return Finding(f"mean differences {listing(each)}", verdict, brief=brief)


def falls(accuracy: pd.DataFrame, seeds: int) -> Finding:
    mean, sd = (_wide(accuracy[name], "cart", "Bo1", "Bo100") for name in ("mean", "sd"))
    fall = mean["Bo1"] - mean["Bo100"]
    noise = 2 * ((sd[["Bo1", "Bo100"]] ** 2).sum(axis=1) / seeds) ** 0.5
    slight = fall[(fall > TIE) & (fall > noise) & (fall <= CLOSE)].index
    found = listing(f"{d} {number(fall[d], '.4f')} ± {number(noise[d], '.4f')}" for d in slight)
    brief = f"It falls slightly on {len(slight)} of {len(fall)} datasets."
    verdict = grade(len(slight) > 1, len(slight) > 0)
    return Finding(f"Bo100 is below Bo1 on: {found}", verdict, brief=brief)


def spread(density: pd.DataFrame) -> Finding:
    require(["cart", "logistic"], density["learner"])
    trees = density.pivot(index="tree", columns="learner", values="accuracy")
    ours = sd_ratio(trees["logistic"].to_numpy(), trees["cart"].to_numpy())
    text = f"ratio of standard deviations {with_interval(ours, '.2f', [1, MORE_SPREAD])}"
    brief = f"Its standard deviation is {number(ours.value, '.1f', [1])} times as large."
    return Finding(text, grade(ours.low > MORE_SPREAD, ours.low > 1), brief=brief)


def cells(
    means: pd.Series, printed: pd.Series, methods: list[str], control: str, title: str
) -> Finding:
    printed = printed[printed.index.isin(methods, "method")]
    has_control = control in means.index.unique("method")
    return agreement(means, printed, (title, of_method(means, control)) if has_control else None)


def gains_from_k(means: pd.Series, printed: pd.Series) -> pd.DataFrame:
    """Best-of-100 minus Best-of-1, by dataset and learner, where the paper has both."""
    both = pd.DataFrame({"paper": printed, "ours": means}).apply(
        lambda side: side - of_method(side, "Bo1")
    )
    return both[both.index.isin(["Bo100"], "method")].droplevel("method").dropna()


def gain_from_k(means: pd.Series, printed: pd.Series) -> Finding:
    gains = gains_from_k(means, printed)
    if len(gains) < 3:
        raise NotInRunError
    correlation = gains.corr().loc["paper", "ours"]
    error, of_none = (gains["ours"] - gains["paper"]).abs().mean(), gains["paper"].abs().mean()
    share = error / of_none
    text = (
        f"over {len(gains)} rows, correlation {number(correlation, '.2f', [CORRELATED])}; mean "
        f"error {number(error)}, against {number(of_none)} for predicting no gain, which is a "
        f"share of {number(share, '.2f', [1 - EFFECT_SHARE, 1])}"
    )
    verdict = grade(correlation >= CORRELATED and share <= 1 - EFFECT_SHARE, share < 1)
    brief = f"Our gains correlate {number(correlation, '.2f', [CORRELATED])} with the printed ones."
    return Finding(text, verdict, brief=brief)


def time_ratio(seconds: pd.Series) -> Finding:
    ours = mean_interval(_time_ratios(seconds))
    found = effect(ours, 0.58, ".2f", no_effect=1)
    brief = f"It takes {number(ours.value, '.2f', [0.44, 0.72, 1])} times as long."
    return found._replace(ours=f"ratio {found.ours}", brief=brief)


def large(seconds: pd.Series) -> Finding:
    ratio = _time_ratios(seconds)
    require(LARGE, ratio.index)
    place = ratio.rank(method="max")[LARGE]
    text = listing(f"{d} {ratio[d]:.2f} (place {place[d]:.0f} of {len(ratio)})" for d in LARGE)
    brief = f"On letter it takes {ratio['letter']:.2f} times as long as RPND."
    return Finding(text, grade((place <= TOP).all(), (place <= len(ratio) / 2).all()), brief=brief)


def speedup(seconds: pd.Series) -> Finding:
    """K trees take K times Bo1's time on one core, and BoK's time on K cores."""
    shares = (of_method(seconds, "Bo1") / seconds)[seconds.index.isin(BEST_OF[1:], "method")]
    if not shares.count():
        raise NotInRunError
    means, limits = shares.groupby(["learner", "method"]).mean(), [1 / 2, 1 - EFFECT_SHARE]
    least = means.min()
    text = f"at least {number(least, '.3f', limits)} K on average, which {means.idxmin()[1]} has"
    brief = f"The speed-up is at least {number(least, '.0%', limits)} of K."
    return Finding(text, grade(least >= limits[1], least > limits[0]), brief=brief)


def _wide(cells: pd.Series, learner: str, *needed: str) -> pd.DataFrame:
    require([learner], cells.index.unique("learner"))
    require(needed, cells.index.unique("method"))
    return cells.xs(learner, level="learner").unstack("method")


def _leads(means: pd.Series, learner: str, methods: list[str]) -> pd.DataFrame:
    """Over RPND, for those of the methods that the run has."""
    wide = _wide(means, learner)
    leads = wide.filter(methods).sub(wide["RPND"], axis=0).dropna()
    if leads.empty:
        raise NotInRunError
    return leads


def _time_ratios(seconds: pd.Series) -> pd.Series:
    wide = _wide(seconds, "logistic", "Bo5")
    return wide["Bo5"] / wide["RPND"]
