"""The claims of Melnikov and Hüllermeier, each with the rule that decides it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import pandas as pd

from dichotomies.evaluation.statistics import mean_interval, over_seeds, sd_ratio
from dichotomies.report.text import listing, number, with_interval
from dichotomies.studies.protocol import K
from dichotomies.studies.verdicts import (
    CLOSE,
    HOLDS,
    INCONCLUSIVE,
    NOT_RUN,
    TOP,
    UNCHECKED,
    Check,
    Finding,
    agreement,
    effect_verdict,
    grade,
)

TIE = 0.001  # a smaller difference in accuracy is neither a win nor a fall
ROUNDING = 0.005  # of a value printed with two decimals
COMPARABLE = 0.01
MORE_SPREAD = 1.1
SETS_OF_SEEDS, SETS = 5, "sets of ten seeds"
LARGE = ["letter", "krkopt"]  # the two that the paper names
IMPLEMENTATION = "depends on how RPND is programmed, and ours is not the paper's code"
UNTIMED = Finding(NOT_RUN, UNCHECKED, "the reused methods were not timed")
BEST_OF = [f"Bo{k}" for k in K]


@dataclass(frozen=True)
class Evidence:
    """The papers' learners and methods. The first three are by dataset, learner and method."""

    accuracy: pd.DataFrame
    seconds: pd.Series
    printed: pd.Series
    seeds: int
    density: pd.DataFrame

    def checks(self) -> list[Check]:
        wins = "With logistic regression, K > 5 beats RPND on most datasets"
        gain = "With logistic regression, Best-of-5 is more accurate than RPND on average"
        printed = " (our Best-of-K against the printed RPND column)"
        checks = [
            Check(
                wins,
                "most of 15",
                self.wins,
                "Best-of-K beats RPND on most datasets",
            ),
            Check(wins + printed, "most of 15", partial(self.wins, printed=True)),
            Check(gain, "+0.015", self.gain, "Best-of-5 is more accurate than RPND"),
            Check(gain + printed, "+0.015", partial(self.gain, printed=True)),
            Check(
                "Best-of-5 on five cores takes less time than RPND",
                "ratio 0.58",
                self.ratio,
                "Best-of-5 is quicker",
                IMPLEMENTATION,
            ),
            Check(
                "Best-of-5 saves most time on the large datasets",
                listing(LARGE),
                self.large,
                caveat=IMPLEMENTATION,
            ),
            Check(
                "With logistic regression, accuracy rises with K",
                "rises",
                self.rises,
            ),
            Check("With CART, Best-of-K and RPND are comparable", "no figure", self.comparable),
            Check("With CART, accuracy falls slightly with K on some datasets", "some", self.falls),
            Check(
                "Accuracy varies more between trees for logistic regression than for CART",
                "Figure 2",
                self.spread,
            ),
            Check(
                "Best-of-K reaches the accuracies of Table 2",
                "120 values that can be read",
                partial(self.cells, BEST_OF),
                "Best-of-K reaches the printed accuracies",
            ),
            Check(
                "RPND reaches the accuracies of Table 2",
                "18 values that can be read",
                partial(self.cells, ["RPND"]),
            ),
        ]

        unseeded = (self.ratio, self.large, self.spread)
        return [check._replace(is_seeded=check.find not in unseeded) for check in checks]

    def by_seeds(self, scores: pd.DataFrame) -> Iterator["Evidence"]:
        """The same evidence from each fifth of the seeds of these scores."""
        for _, part in scores.groupby(scores["seed"] * SETS_OF_SEEDS // self.seeds):
            accuracy = over_seeds(part, ["dataset", "learner", "method"]).reindex(
                self.accuracy.index
            )
            yield replace(self, accuracy=accuracy, seeds=part["seed"].nunique())

    def wins(self, printed: bool = False) -> Finding:
        lead = self._lead("logistic", printed).filter(BEST_OF[2:])
        margin = ROUNDING if printed else TIE
        wins = (lead > margin).sum()
        most = wins > len(lead) / 2
        text = (
            f"{listing(lead)}: ahead by over {margin} on {listing(wins)} of {len(lead)} datasets; "
            f"{_last(lead)} − RPND {with_interval(mean_interval(lead[_last(lead)]))}"
        )
        brief = f"Best-of-{_last(lead)[2:]} wins on {wins[_last(lead)]} of {len(lead)} datasets."
        return Finding(text, grade(most.all(), most.any()), brief=brief)

    def gain(self, printed: bool = False) -> Finding:
        lead = self._lead("logistic", printed)["Bo5"]
        ours = mean_interval(lead)
        brief = f"It is {number(abs(ours.value))} {'more' if ours.value > 0 else 'less'} accurate."
        effect = ("Best-of-5 over random pairs,\nin accuracy", 0.015, *ours)
        text = f"{with_interval(ours)} over {len(lead)} datasets"
        return Finding(text, effect_verdict(ours, 0.015), brief=brief, effect=effect)

    def ratio(self) -> Finding:
        if self.seconds.hasnans:
            return UNTIMED
        ours = mean_interval(self._time_ratio())
        brief = f"It takes {ours.value:.2f} times as long."
        verdict = effect_verdict(ours, 0.58, no_effect=1)
        return Finding(f"ratio {with_interval(ours, '.2f')}", verdict, brief=brief)

    def large(self) -> Finding:
        if self.seconds.hasnans:
            return UNTIMED
        ratio = self._time_ratio()
        place = ratio.rank(method="max")[LARGE]
        text = listing(f"{d} {ratio[d]:.2f} (place {place[d]:.0f} of {len(ratio)})" for d in LARGE)
        return Finding(
            text,
            grade((place <= TOP).all(), (place <= len(ratio) / 2).all()),
            brief=f"On letter it takes {ratio['letter']:.2f} times as long as RPND.",
        )

    def rises(self) -> Finding:
        means = _wide(self.accuracy["mean"], "logistic").filter(BEST_OF)
        rise = mean_interval(means[_last(means)] - means["Bo1"])
        steady = not (means.mean().diff() < -TIE).any()
        shown = listing(map(number, means.mean()))
        text = f"means {shown}; {_last(means)} − Bo1 {with_interval(rise)}"
        return Finding(
            text,
            grade(steady and rise.low > 0, rise.low > 0),
            brief="From the least K to the largest, accuracy changes by "
            f"{number(rise.value, '+.3f')}.",
        )

    def comparable(self) -> Finding:
        lead = self._lead("cart").filter(BEST_OF)
        distance = lead.mean().abs()
        widest, close = distance.idxmax() if len(distance) else "Bo1", distance <= COMPARABLE
        text = f"largest mean difference {with_interval(mean_interval(lead[widest]))}, for {widest}"
        verdict = grade(close.all(), close.any())
        intervals = (mean_interval(lead[method]) for method in lead)
        if verdict == HOLDS and not all(i.low >= -CLOSE and i.high <= CLOSE for i in intervals):
            verdict = INCONCLUSIVE
        return Finding(
            text, verdict, brief=f"They differ by up to {number(distance.max())} on average."
        )

    def falls(self) -> Finding:
        mean, sd = (_wide(self.accuracy[name], "cart")[["Bo1", "Bo100"]] for name in ("mean", "sd"))
        fall = mean["Bo1"] - mean["Bo100"]
        noise = 2 * ((sd**2).sum(axis=1) / self.seeds) ** 0.5
        slight = fall[(fall > TIE) & (fall > noise) & (fall <= CLOSE)].index
        found = listing(f"{d} {number(-fall[d])} ± {number(noise[d])}" for d in slight)
        return Finding(
            f"Bo100 below Bo1 on: {found}",
            grade(len(slight) > 1, len(slight) > 0),
            brief=f"It falls slightly on {len(slight)} of {len(fall)} datasets.",
        )

    def spread(self) -> Finding:
        trees = self.density.pivot(index="tree", columns="learner", values="accuracy")
        ours = sd_ratio(trees["logistic"].to_numpy(), trees["cart"].to_numpy())
        wider = _wide(self.accuracy["sd"], "logistic") > _wide(self.accuracy["sd"], "cart")
        text = (
            f"ratio of standard deviations {with_interval(ours, '.2f')}; "
            f"Bo1's is larger on {wider['Bo1'].sum()} of {len(wider)} datasets"
        )
        return Finding(
            text,
            grade(ours.low > MORE_SPREAD, ours.low > 1),
            brief=f"Its standard deviation is {number(ours.value, '.1f')} times as large.",
        )

    def cells(self, methods: list[str]) -> Finding:
        means = self.accuracy["mean"]
        name, other = (
            ("a random tree", "Bo1")
            if methods == ["RPND"]
            else ("Best-of-5 in every column", "Bo5")
        )
        control = (
            means.where(means.index.isin([other], "method"))
            .groupby(["dataset", "learner"])
            .transform("max")
        )
        return agreement(
            means, self.printed[self.printed.index.isin(methods, "method")], (name, control)
        )

    def _lead(self, learner: str, printed: bool = False) -> pd.DataFrame:
        means = _wide(self.accuracy["mean"], learner)
        rpnd = (_wide(self.printed, learner) if printed else means)["RPND"]
        return means.sub(rpnd, axis=0).dropna()

    def _time_ratio(self) -> pd.Series:
        seconds = _wide(self.seconds, "logistic")
        return seconds["Bo5"] / seconds["RPND"]


def _last(columns: pd.DataFrame) -> str:
    """Bo100, or the largest K of a reduced run."""
    return next(reversed(columns.columns), BEST_OF[-1])


def _wide(cells: pd.Series, learner: str) -> pd.DataFrame:
    return cells.xs(learner, level="learner").unstack("method")
