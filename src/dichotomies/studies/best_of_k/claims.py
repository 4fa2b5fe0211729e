"""The claims of Melnikov and Hüllermeier, each with the rule that decides it."""

from dataclasses import dataclass
from functools import partial

import pandas as pd

from dichotomies.evaluation.statistics import mean_interval, sd_ratio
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
        return [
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
                "Best-of-5 is faster than our implementation of RPND",
                IMPLEMENTATION,
            ),
            Check(
                "That ratio is lowest on the large datasets",
                listing(LARGE),
                self.large,
                caveat=IMPLEMENTATION,
            ),
            Check(
                "With logistic regression, accuracy rises with K",
                "rises",
                self.rises,
                "accuracy rises with K under logistic regression",
            ),
            Check("With CART, Best-of-K and RPND are comparable", "no figure", self.comparable),
            Check("With CART, accuracy falls slightly with K on some datasets", "some", self.falls),
            Check(
                "Accuracy varies more between trees for logistic regression than for CART",
                "Figure 2",
                self.spread,
            ),
            Check(
                "Table 2's Best-of-K accuracies",
                "120 legible cells",
                partial(self.cells, BEST_OF),
                "Best-of-K reaches the printed accuracies",
            ),
            Check("Table 2's RPND accuracies", "18 legible cells", partial(self.cells, ["RPND"])),
        ]

    def wins(self, printed: bool = False) -> Finding:
        lead = self._lead("logistic", printed).filter(BEST_OF[2:])
        margin = ROUNDING if printed else TIE
        wins = (lead > margin).sum()
        most = wins > len(lead) / 2
        text = (
            f"{listing(lead)}: ahead by over {margin} on {listing(wins)} of {len(lead)} datasets; "
            f"{_last(lead)} − RPND {with_interval(mean_interval(lead[_last(lead)]))}"
        )
        return Finding(text, grade(most.all(), most.any()))

    def gain(self, printed: bool = False) -> Finding:
        lead = self._lead("logistic", printed)["Bo5"]
        ours = mean_interval(lead)
        return Finding(
            f"{with_interval(ours)} over {len(lead)} datasets", effect_verdict(ours, 0.015)
        )

    def ratio(self) -> Finding:
        if self.seconds.hasnans:
            return UNTIMED
        ours = mean_interval(self._time_ratio())
        return Finding(
            f"ratio {with_interval(ours, '.2f')}", effect_verdict(ours, 0.58, no_effect=1)
        )

    def large(self) -> Finding:
        if self.seconds.hasnans:
            return UNTIMED
        ratio = self._time_ratio()
        place = ratio.rank(method="max")[LARGE]
        text = listing(f"{d} {ratio[d]:.2f} (place {place[d]:.0f} of {len(ratio)})" for d in LARGE)
        return Finding(text, grade((place <= TOP).all(), (place <= len(ratio) / 2).all()))

    def rises(self) -> Finding:
        means = _wide(self.accuracy["mean"], "logistic").filter(BEST_OF)
        rise = mean_interval(means[_last(means)] - means["Bo1"])
        steady = not (means.mean().diff() < -TIE).any()
        shown = listing(map(number, means.mean()))
        text = f"means {shown}; {_last(means)} − Bo1 {with_interval(rise)}"
        return Finding(text, grade(steady and rise.low > 0, rise.low > 0))

    def comparable(self) -> Finding:
        lead = self._lead("cart").filter(BEST_OF)
        distance = lead.mean().abs()
        widest, close = distance.idxmax() if len(distance) else "Bo1", distance <= COMPARABLE
        text = f"largest mean difference {with_interval(mean_interval(lead[widest]))}, for {widest}"
        verdict = grade(close.all(), close.any())
        intervals = (mean_interval(lead[method]) for method in lead)
        if verdict == HOLDS and not all(i.low >= -CLOSE and i.high <= CLOSE for i in intervals):
            verdict = INCONCLUSIVE
        return Finding(text, verdict)

    def falls(self) -> Finding:
        mean, sd = (_wide(self.accuracy[name], "cart")[["Bo1", "Bo100"]] for name in ("mean", "sd"))
        fall = mean["Bo1"] - mean["Bo100"]
        noise = 2 * ((sd**2).sum(axis=1) / self.seeds) ** 0.5
        slight = fall[(fall > TIE) & (fall > noise) & (fall <= CLOSE)].index
        found = listing(f"{d} {number(-fall[d])} ± {number(noise[d])}" for d in slight)
        return Finding(f"Bo100 below Bo1 on: {found}", grade(len(slight) > 1, len(slight) > 0))

    def spread(self) -> Finding:
        trees = self.density.pivot(index="tree", columns="learner", values="accuracy")
        ours = sd_ratio(trees["logistic"].to_numpy(), trees["cart"].to_numpy())
        wider = _wide(self.accuracy["sd"], "logistic") > _wide(self.accuracy["sd"], "cart")
        text = (
            f"ratio of standard deviations {with_interval(ours, '.2f')}; "
            f"Bo1's is larger on {wider['Bo1'].sum()} of {len(wider)} datasets"
        )
        return Finding(text, grade(ours.low > MORE_SPREAD, ours.low > 1))

    def cells(self, methods: list[str]) -> Finding:
        return agreement(
            self.accuracy["mean"], self.printed[self.printed.index.isin(methods, "method")]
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
