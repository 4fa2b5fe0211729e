"""The claims of Coda et al., each with the rule that decides it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import pandas as pd

from dichotomies.evaluation.statistics import mean_interval
from dichotomies.report.text import as_shown, listing, number, with_interval
from dichotomies.studies.verdicts import (
    FAILS,
    HOLDS,
    IN_PART,
    INCONCLUSIVE,
    TOP,
    UNCHECKED,
    Check,
    Finding,
    agreement,
    effect_verdict,
    grade,
)

SELECTIONS = {
    "nested": "nested",
    "test_flat": "best on test for flat",
    "test_hierarchical": "best on test for hierarchical",
}
MISS = "not reproduced by this reconstruction"
LEAST_WINS = 19  # keeps two thirds of the paper's lead over a coin, which is 22 against 12.5
FAR_IMAGE = 1.25
AS_GOOD = 0.005  # in F1
LARGEST_GAINS = ["shuttle", "vowel"]


@dataclass(frozen=True)
class Evidence:
    gains: pd.DataFrame  # by selection and dataset
    printed: pd.DataFrame  # by dataset
    trees: pd.DataFrame  # by dataset
    images: pd.DataFrame  # features × classes
    root: str
    alzheimer: pd.Series  # Δr per fold, or empty

    def checks(self) -> list[Check]:
        def selected(rule: Callable[[pd.DataFrame], Finding]) -> Callable[[], Finding]:
            return partial(self.under_each_selection, rule)

        public = "on the 25 public datasets"
        checks: list[tuple[Any, ...]] = [
            (
                "The hierarchy wins on most datasets",
                f"23 of 26; 22 {public}",
                selected(_wins),
                "the hierarchy wins on most datasets",
            ),
            ("Mean Gain", f"0.1283; 0.1297 {public}", selected(partial(_mean, "gain", 0.1297))),
            ("Mean Δr", f"0.0144; 0.0131 {public}", selected(partial(_mean, "delta_r", 0.0131))),
            (
                "Gain is largest on Shuttle and Vowel",
                "0.6326 and 0.5990",
                selected(_largest),
                "the hierarchy gains most on Shuttle and Vowel",
            ),
            ("Optdigits' image of 4 is far from those of 3 and 8", "Figure 1", self.far_image),
            (
                "The score finds the best tree in most cases",
                "no figure",
                self.best_tree,
                "the paper's score finds the best tree",
            ),
            ("Table 3's F1 of the flat system", f"mean 0.765 {public}", selected(self.level)),
            ("Shuttle's best root split", "{0, 5, 6} | {1, 2, 3, 4}", self.root_split),
            ("The hierarchy wins on the Alzheimer data", "Δr 0.0472", self.private_data),
        ]
        listed = [Check(*check) for check in checks]
        return [check._replace(find=partial(worded, check.find)) for check in listed]

    def level(self, gains: pd.DataFrame) -> Finding:
        printed = self.printed["f1_flat"].loc[gains.index]
        cells, verdict, _ = agreement(gains["f1_flat"], printed)
        return Finding(
            f"mean {with_interval(mean_interval(gains['f1_flat']), '.3f')}, {cells}", verdict
        )

    def far_image(self) -> Finding:
        pairs = [("4", "3"), ("4", "8"), ("3", "8")]
        to_3, to_8, between = ((self.images[a] - self.images[b]).abs().sum() for a, b in pairs)
        text = f"L1 distances: 4 to 3 {to_3:.1f}, 4 to 8 {to_8:.1f}, 3 to 8 {between:.1f}"
        nearer = min(to_3, to_8)
        return Finding(text, grade(nearer >= FAR_IMAGE * between, nearer > between))

    def best_tree(self) -> Finding:
        trees = self.trees
        best, by_size = (
            (trees["best"] - trees[kind] <= AS_GOOD).sum() for kind in ("score", "size")
        )
        lead = mean_interval(trees["score"] - trees["average"])
        text = (
            f"within {AS_GOOD} of the best balanced tree on {best} of {len(trees)} datasets "
            f"(class size alone: {by_size}); F1 over the average one {with_interval(lead, '+.4f')}"
        )
        return Finding(text, grade(best > len(trees) / 2, lead.low > 0))

    def root_split(self) -> Finding:
        return Finding(self.root, UNCHECKED, "the paper does not say which class is which")

    def private_data(self) -> Finding:
        if self.alzheimer.empty:
            return Finding("not public", UNCHECKED)
        ours = mean_interval(self.alzheimer)
        return Finding(f"Δr {with_interval(ours, '+.4f')} over folds", effect_verdict(ours, 0.0472))

    def under_each_selection(self, rule: Callable[[pd.DataFrame], Finding]) -> Finding:
        """The nested selection decides. What holds only when tuned on test rows holds in part."""
        found = {name: rule(self.gains.loc[key]) for key, name in SELECTIONS.items()}
        text = "\n".join(f"{name}: {finding.ours}." for name, finding in found.items())
        verdict = found["nested"].verdict
        if verdict in (FAILS, INCONCLUSIVE) and any(f.verdict == HOLDS for f in found.values()):
            return Finding(text, IN_PART, "only when tuned on test rows")
        return Finding(text, verdict)


def worded(find: Callable[[], Finding]) -> Finding:
    finding = find()
    return finding._replace(remark=MISS) if finding.verdict == FAILS else finding


def _wins(gains: pd.DataFrame) -> Finding:
    delta = gains["delta_r"].map(lambda value: as_shown(value, ".4f"))
    wins = (delta > 0).sum()
    clear = wins > len(delta) / 2 and mean_interval(delta).low > 0
    text = f"wins {wins}, ties {(delta == 0).sum()}, losses {(delta < 0).sum()}"
    return Finding(text, grade(wins >= LEAST_WINS, clear))


def _mean(column: str, paper: float, gains: pd.DataFrame) -> Finding:
    ours = mean_interval(gains[column])
    return Finding(with_interval(ours, "+.4f"), effect_verdict(ours, paper))


def _largest(gains: pd.DataFrame) -> Finding:
    gain = gains["gain"]
    place = gain.rank(ascending=False, method="max")[LARGEST_GAINS]
    leads = (place <= TOP) & (gain[LARGEST_GAINS] > 0)
    text = listing(
        f"{name} {number(gain[name], '+.2f')} (place {number(place[name], '.0f')})"
        for name in LARGEST_GAINS
    )
    return Finding(text, grade(leads.all(), leads.any()))
