"""The rules that decide the claims of Coda et al."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from dichotomies.evaluation.statistics import f1_gains, mean_interval
from dichotomies.report.text import listing, number, with_interval
from dichotomies.studies.mental_images.results import PRIVATE, SELECTIONS, classes_below, nodes
from dichotomies.studies.verdicts import (
    FAILS,
    HOLDS,
    IN_PART,
    INCONCLUSIVE,
    TOP,
    UNCHECKED,
    Checks,
    Finding,
    agreement,
    effect,
    grade,
    require,
)

TIE = 0.00005  # in F1, which the paper prints with four decimals
LEAST_WINS = 19  # keeps two thirds of the paper's lead over a coin, which is 22 against 12.5
FAR_IMAGE = 1.25
AS_GOOD = 0.005  # in F1
SCORE_FACTOR = 1.1  # between our share of a node's best score and the paper's
Rule = Callable[[pd.DataFrame], Finding]  # of F1, Δr and Gain by dataset


def f1_rules(printed: pd.DataFrame, average_tree: pd.Series) -> dict[str, Rule]:
    return {
        "hierarchy_wins": wins,
        "mean_gain": mean_gain,
        "mean_delta": mean_delta,
        "largest_gains": largest_gains,
        "largest_rise": partial(extreme, "delta_r", "cleveland", 1),
        "worst_gain": partial(extreme, "gain", "optdigits", -1),
        "flat_cells": partial(cells, printed["f1_flat"], average_tree),
        "hierarchy_cells": partial(cells, printed["f1_hierarchical"], average_tree),
    }


def under_each_selection(rules: dict[str, Rule], gains: pd.DataFrame) -> Checks:
    """The nested selection decides. What holds only when tuned on test rows holds in part."""

    def find(rule: Rule) -> Finding:
        found = {name: rule(gains.loc[key]) for key, name in SELECTIONS.items()}
        text = "\n".join(f"{name}: {finding.ours}." for name, finding in found.items())
        nested, verdicts = found["nested"]._replace(ours=text), {f.verdict for f in found.values()}
        if nested.verdict in (FAILS, INCONCLUSIVE) and HOLDS in verdicts:
            return nested._replace(verdict=IN_PART, remark="only when tuned on test rows")
        return nested

    return {key: partial(find, rule) for key, rule in rules.items()}


def wins(gains: pd.DataFrame) -> Finding:
    delta = gains["delta_r"]
    won, lost, lead = (delta > TIE).sum(), (delta < -TIE).sum(), mean_interval(delta)
    text = (
        f"wins {won}, ties {len(delta) - won - lost}, losses {lost}, "
        f"lead {with_interval(lead, '+.4f', [0])}"
    )
    verdict = grade(won >= LEAST_WINS, won > len(delta) / 2 and lead.low > 0)
    return Finding(text, verdict, brief=f"It wins on {won} of {len(delta)} datasets.")


def mean_gain(gains: pd.DataFrame) -> Finding:
    ours = mean_interval(gains["gain"])
    return effect(ours, 0.1297, "+.4f")._replace(brief=f"It closes {number(ours.value, '.1%')}.")


def mean_delta(gains: pd.DataFrame) -> Finding:
    ours = mean_interval(gains["delta_r"])
    return effect(ours, 0.0131, "+.4f")._replace(
        brief=f"It changes F1 by {number(ours.value, '+.3f')}.",
        effect=("Hierarchy over flat network,\nin F1", 0.0131, *ours),
    )


def largest_gains(gains: pd.DataFrame) -> Finding:
    each = {name.title(): extreme("gain", name, 1, gains) for name in ("shuttle", "vowel")}
    leads = [found.verdict == HOLDS for found in each.values()]
    text = "; ".join(f"{name} {found.ours}" for name, found in each.items())
    brief = " ".join(found.brief for found in each.values())
    return Finding(text, grade(all(leads), any(leads)), brief=brief)


def extreme(column: str, dataset: str, sign: int, gains: pd.DataFrame) -> Finding:
    """Whether the dataset is at the top (`sign` 1) or at the bottom (−1), with that sign."""
    values = sign * gains[column].dropna()
    require([dataset], gains.index)
    if dataset not in values:
        return Finding("no Gain, since the flat F1 is 1", FAILS)
    place, signed = values.rank(ascending=False, method="max")[dataset], values[dataset] > 0
    where = f"place {place:.0f} of {len(values)} from the {'top' if sign > 0 else 'bottom'}"
    return Finding(
        f"{number(gains[column][dataset], '+.4f', [0])}, {where}",
        grade(signed and place <= TOP, signed and place <= len(values) / 2),
        brief=f"{dataset.title()} is in {where}.",
    )


def cells(printed: pd.Series, average_tree: pd.Series, gains: pd.DataFrame) -> Finding:
    ours = gains[printed.name]
    found = agreement(ours, printed, ("the average balanced hierarchy", average_tree))
    return found._replace(ours=f"mean {with_interval(mean_interval(ours), '.3f')}, {found.ours}")


def far_image(images: pd.DataFrame) -> Finding:
    require("348", images.columns)
    to_3, to_8, between = ((images[a] - images[b]).abs().sum() for a, b in ("43", "48", "38"))
    nearer = min(to_3, to_8)
    times = number(nearer / between, ".1f", [1, FAR_IMAGE])
    return Finding(
        f"L1 distances: 4 to 3 {to_3:.2f}, 4 to 8 {to_8:.2f}, 3 to 8 {between:.2f}",
        grade(nearer >= FAR_IMAGE * between, nearer > between),
        brief=f"It is at least {times} times as far from them as they are apart.",
    )


def best_tree(trees: pd.DataFrame) -> Finding:
    best, by_size = ((trees["best"] - trees[kind] <= AS_GOOD).sum() for kind in ("score", "size"))
    lead = mean_interval(trees["score"] - trees["average"])
    text = (
        f"within {AS_GOOD} of the best balanced tree on {best} of {len(trees)} datasets "
        f"(class size alone: {by_size}); F1 over the average one {with_interval(lead, '+.4f', [0])}"
    )
    brief = f"It finds one as good as the best on {best} of {len(trees)} datasets."
    return Finding(text, grade(best > len(trees) / 2, lead.low > 0), brief=brief)


def split_scores(splits: pd.DataFrame, printed: pd.DataFrame) -> Finding:
    """Ranks need no class numbers, and shares of the best score need no number of levels."""
    shuttle = splits[(splits["dataset"] == "shuttle") & (splits["depth"] <= 1)]
    ours, factors = {classes_below(node): node["score"] for node in nodes(shuttle)}, {}
    for node in nodes(printed):
        require([classes := classes_below(node)], ours)
        theirs = np.sort(node["score"])[::-1]
        ratios = np.sort(ours[classes])[::-1][: len(theirs)] / theirs
        factors[classes] = np.exp(np.abs(np.log(ratios / ratios[0])).max())
    close = [factor <= SCORE_FACTOR for factor in factors.values()]
    text = listing(
        f"{number(f, '.2f', [SCORE_FACTOR])} with {n} classes" for n, f in factors.items()
    )
    return Finding(
        f"the shares differ by a factor of up to {text}",
        grade(all(close), any(close)),
        brief=f"They do in {sum(close)} of {len(close)} nodes.",
    )


def root_split(splits: pd.DataFrame) -> Finding:
    root = "{dataset}: {first} | {second}".format(**splits.query("depth == 0 and chosen").iloc[0])
    return Finding(root, UNCHECKED, brief="The paper does not say which class is which.")


def private_data(scores: pd.DataFrame) -> Finding:
    rows = scores[(scores["dataset"] == PRIVATE) & (scores["selection"] == "nested")]
    if rows.empty:
        return Finding("not public", UNCHECKED, brief="The data are not public.")
    found = effect(mean_interval(f1_gains(rows, ["fold"])["delta_r"]), 0.0472, "+.4f")
    return found._replace(ours=f"Δr {found.ours} over folds")
