"""The claims of Coda et al., each with the rule that decides it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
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
MISS = "in our reconstruction"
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
    permuted: tuple[pd.DataFrame, ...] = ()  # the nested selection's gains under each permutation

    def checks(self) -> list[Check]:
        def selected(rule: Callable[[pd.DataFrame], Finding]) -> Callable[[], Finding]:
            return partial(self.under_each_selection, rule)

        public = "on the 25 public datasets"
        checks: list[tuple[Any, ...]] = [
            (
                "The hierarchy wins on most datasets",
                f"23 of 26; 22 {public}",
                selected(_wins),
            ),
            (
                "The hierarchy closes 13% of the gap to a perfect F1",
                f"0.1283; 0.1297 {public}",
                selected(partial(_mean, "gain", 0.1297)),
            ),
            (
                "The hierarchy raises F1 by 0.013 on average",
                f"0.0144; 0.0131 {public}",
                selected(partial(_mean, "delta_r", 0.0131)),
            ),
            (
                "Gain is largest on Shuttle and Vowel",
                "0.6326 and 0.5990",
                selected(self.largest),
            ),
            ("Optdigits' image of 4 is far from those of 3 and 8", "Figure 1", self.far_image),
            (
                "The score finds the best tree in most cases",
                "no figure",
                self.best_tree,
            ),
            (
                "The flat classifier reaches the F1 of Table 3",
                f"mean 0.765 {public}",
                selected(partial(self.level, "f1_flat")),
            ),
            (
                "Shuttle's first split is the one in Table 1",
                "{0, 5, 6} | {1, 2, 3, 4}",
                self.root_split,
            ),
            ("The hierarchy wins on the Alzheimer data", "Δr 0.0472", self.private_data),
        ]
        listed = [Check(*check) for check in checks]
        return [worded_check(check) for check in listed]

    def by_permutation(self) -> list["Evidence"]:
        return [replace(self, gains=pd.concat({"nested": each})) for each in self.permuted]

    def level(self, system: str, gains: pd.DataFrame) -> Finding:
        control = "the average balanced hierarchy", self.trees["average"]
        found = agreement(gains[system], self.printed[system].loc[gains.index], control)
        return found._replace(
            ours=f"mean {with_interval(mean_interval(gains[system]), '.3f')}, {found.ours}"
        )

    def largest(self, gains: pd.DataFrame) -> Finding:
        found = _largest(gains)
        places = pd.DataFrame(
            [each["gain"].rank(ascending=False, method="max") for each in self.permuted or [gains]]
        )[LARGEST_GAINS]
        steady = [name.title() for name in LARGEST_GAINS if (places[name] <= TOP).all()]
        lead = f"It holds for {steady[0]} only. " if len(steady) == 1 else ""
        ranges = (
            f"{name.title()}'s place is {listing(places[name].map('{:.0f}'.format))}"
            for name in LARGEST_GAINS
        )
        return found._replace(brief=f"{lead}Over the permutations, {' and '.join(ranges)}.")

    def far_image(self) -> Finding:
        pairs = [("4", "3"), ("4", "8"), ("3", "8")]
        to_3, to_8, between = ((self.images[a] - self.images[b]).abs().sum() for a, b in pairs)
        text = f"L1 distances: 4 to 3 {to_3:.1f}, 4 to 8 {to_8:.1f}, 3 to 8 {between:.1f}"
        nearer = min(to_3, to_8)
        return Finding(
            text,
            grade(nearer >= FAR_IMAGE * between, nearer > between),
            brief=f"It is at least {nearer / between:.1f} times as far from them "
            "as they are apart.",
        )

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
        return Finding(
            text,
            grade(best > len(trees) / 2, lead.low > 0),
            brief=f"It finds one as good as the best on {best} of {len(trees)} datasets.",
        )

    def root_split(self) -> Finding:
        return Finding(self.root, UNCHECKED, brief="The paper does not say which class is which.")

    def private_data(self) -> Finding:
        if self.alzheimer.empty:
            return Finding("not public", UNCHECKED, brief="The data are not public.")
        ours = mean_interval(self.alzheimer)
        return Finding(f"Δr {with_interval(ours, '+.4f')} over folds", effect_verdict(ours, 0.0472))

    def under_each_selection(self, rule: Callable[[pd.DataFrame], Finding]) -> Finding:
        """The nested selection decides. What holds only when tuned on test rows holds in part."""
        found = {
            name: rule(self.gains.loc[key])
            for key, name in SELECTIONS.items()
            if key in self.gains.index
        }
        text = "\n".join(f"{name}: {finding.ours}." for name, finding in found.items())
        nested = found["nested"]._replace(ours=text)
        verdict = nested.verdict
        if verdict in (FAILS, INCONCLUSIVE) and any(f.verdict == HOLDS for f in found.values()):
            return nested._replace(verdict=IN_PART, remark="only when tuned on test rows")
        return nested


def worded_check(check: Check) -> Check:
    """Only the rules for F1 under each selection can be repeated with another permutation."""
    is_seeded = getattr(getattr(check.find, "func", None), "__name__", "") == "under_each_selection"
    return check._replace(find=partial(worded, check.find), is_seeded=is_seeded)


def worded(find: Callable[[], Finding]) -> Finding:
    finding = find()
    return finding._replace(remark=MISS) if finding.verdict == FAILS else finding


def _wins(gains: pd.DataFrame) -> Finding:
    delta = gains["delta_r"].map(lambda value: as_shown(value, ".4f"))
    wins = (delta > 0).sum()
    clear = wins > len(delta) / 2 and mean_interval(delta).low > 0
    text = f"wins {wins}, ties {(delta == 0).sum()}, losses {(delta < 0).sum()}"
    return Finding(
        text, grade(wins >= LEAST_WINS, clear), brief=f"It wins on {wins} of {len(delta)} datasets."
    )


def _mean(column: str, paper: float, gains: pd.DataFrame) -> Finding:
    ours = mean_interval(gains[column])
    brief, effect = f"It closes {number(ours.value, '.1%')}.", ()
    if column == "delta_r":
        brief = f"It changes F1 by {number(ours.value, '+.3f')}."
        effect = ("Hierarchy over flat network,\nin F1", paper, *ours)  # type: ignore[assignment]
    return Finding(
        with_interval(ours, "+.4f"), effect_verdict(ours, paper), brief=brief, effect=effect
    )


def _largest(gains: pd.DataFrame) -> Finding:
    gain = gains["gain"]
    place = gain.rank(ascending=False, method="max")[LARGEST_GAINS]
    leads = (place <= TOP) & (gain[LARGEST_GAINS] > 0)
    text = listing(
        f"{name} {number(gain[name], '+.2f')} (place {number(place[name], '.0f')})"
        for name in LARGEST_GAINS
    )
    return Finding(text, grade(leads.all(), leads.any()))
