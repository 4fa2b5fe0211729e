import numpy as np
import pandas as pd
import pytest
from made_up_results import PUBLISHED, full_config

from dichotomies.evaluation.statistics import Estimate
from dichotomies.report.stored import read_table
from dichotomies.studies.best_of_k import claims as best_of_k_claims
from dichotomies.studies.mental_images import claims as mental_images_claims
from dichotomies.studies.mental_images.results import SELECTIONS
from dichotomies.studies.protocol import PROTOCOL, gaps, papers_datasets, shortfalls
from dichotomies.studies.verdicts import (
    FAILS,
    HOLDS,
    IN_PART,
    INCONCLUSIVE,
    Finding,
    Repeats,
    agreement,
    effect_verdict,
    in_short,
    judge,
    scope,
)

ACCURACY, SECONDS = (
    read_table(PUBLISHED / f"best_of_k_{name}.csv").set_index(["dataset", "learner", "method"])
    for name in ("table2_accuracy", "table3_seconds")
)
FILLED = ACCURACY.groupby(["dataset", "learner"]).ffill()  # illegible cells repeat the last one
F1 = read_table(PUBLISHED / "mental_images_table3_f1.csv").set_index("dataset").drop("alzheimer")
GAINS = pd.concat(dict.fromkeys(SELECTIONS, F1))
TREES = pd.DataFrame({"score": 0.8, "size": 0.7, "best": 0.8, "average": 0.75}, F1.index)
IMAGES = pd.DataFrame({"3": [1, 0], "4": [0, 1], "8": [0.9, 0]})


def first_paper(learner=None, method=None, by=0, accuracy=FILLED):
    """The checks on the paper's own values, with one column shifted."""
    accuracy = accuracy.copy()
    accuracy.loc[accuracy.index.droplevel("dataset").isin([(learner, method)]), "mean"] += by
    printed = best_of_k_claims.printed_rpnd_checks(accuracy["mean"], ACCURACY["mean"])
    checks = best_of_k_claims.accuracy_checks(accuracy, ACCURACY["mean"], 50)
    return checks | {f"printed {key}": find for key, find in printed.items()}


def second_paper(gains=GAINS, trees=TREES, images=IMAGES):
    rules = mental_images_claims.f1_rules(F1, trees["average"])
    return mental_images_claims.under_each_selection(rules, gains) | {
        "far_image": lambda: mental_images_claims.far_image(images),
        "best_tree": lambda: mental_images_claims.best_tree(trees),
    }


def spread(cart, logistic):
    values = np.random.default_rng(0).normal(0.9, [cart, logistic], (200, 2))
    density = pd.DataFrame(values, columns=["cart", "logistic"]).reset_index(names="tree")
    return best_of_k_claims.spread(density.melt("tree", None, "learner", "accuracy"))


def test_the_papers_own_values_pass_the_rules():
    checks = first_paper() | second_paper() | best_of_k_claims.time_checks(SECONDS["mean"])
    del checks["speedup"]  # the paper prints some times as 0.00
    assert {key: find().verdict for key, find in checks.items()} == dict.fromkeys(checks, HOLDS)
    assert spread(0.005, 0.02).verdict == HOLDS


def test_a_stronger_rpnd_overturns_only_the_comparisons_with_ours():
    checks = first_paper("logistic", "RPND", 0.1)
    found = [checks[key]().verdict for key in ("wins", "lead", "printed wins", "printed lead")]
    assert found == [FAILS, FAILS, HOLDS, HOLDS]
    cells = checks["rpnd_cells"]()
    assert cells.ours.startswith("5 of 18 cells within 0.03 and 5 within 0.01; the control")
    assert cells.verdict == FAILS


@pytest.mark.parametrize(
    ("claim", "learner", "method", "by", "verdict"),
    [
        ("wins", "logistic", "Bo10", -0.1, IN_PART),
        ("lead", "logistic", "Bo5", 0.05, IN_PART),
        ("rises", "logistic", "Bo20", -0.02, IN_PART),
        ("rises", "logistic", "Bo1", 0.05, FAILS),
        ("comparable", "cart", "Bo1", -0.05, IN_PART),
        ("comparable", "cart", "RPND", 0.05, FAILS),
        ("falls", "cart", "Bo100", 0.01, FAILS),
        ("gain_from_k", "logistic", "Bo100", 0.03, IN_PART),
        ("gain_from_k", "logistic", "Bo100", -0.1, FAILS),
    ],
)
def test_accuracy_claims_can_fail(claim, learner, method, by, verdict):
    assert first_paper(learner, method, by)[claim]().verdict == verdict


def test_time_and_spread_claims_can_fail():
    checks = best_of_k_claims.time_checks(1 / SECONDS["mean"])
    found = [checks["time_ratio"](), checks["large"](), spread(0.02, 0.005)]
    assert {finding.verdict for finding in found} == {FAILS}


def test_a_gain_found_only_by_tuning_on_test_rows_holds_in_part():
    gains = GAINS.copy()
    gains.loc["nested", ["gain", "delta_r"]] = -0.01
    findings = [find() for find in [*second_paper(gains).values()][:4]]
    assert {finding[1:3] for finding in findings} == {(IN_PART, "only when tuned on test rows")}


def test_a_miss_is_worded_as_the_reconstructions():
    swapped = IMAGES.rename(columns={"3": "4", "4": "3"})
    claims = judge(second_paper(-GAINS, TREES.assign(score=0.7), swapped), [])
    assert {(c.verdict, c.remark) for c in claims} == {(FAILS, "in our reconstruction")}


def test_a_fault_in_a_rule_is_not_taken_for_a_small_run():
    missing = gaps({"best_of_k": full_config()["best_of_k"] | {"seeds": 1}}, "best_of_k")
    with pytest.raises(KeyError):
        judge({"wins": lambda: {}["typo"]}, missing)
    (claim,) = judge(
        {"wins": first_paper(accuracy=FILLED.drop("logistic", level=1))["wins"]}, missing
    )
    assert (claim.ours, claim.verdict) == ("not in this run", "too small to judge")


@pytest.mark.parametrize(
    ("ours", "verdict"),
    [
        ((0.7, 0.5, 0.9), HOLDS),
        ((0.7, 0.5, 1.1), INCONCLUSIVE),
        ((0.8, 0.7, 0.9), IN_PART),
        ((0.8, 0.6, 1.01), FAILS),
    ],
)
def test_an_effect_is_measured_from_no_effect(ours, verdict):
    assert effect_verdict(Estimate(*ours), 0.58, no_effect=1) == verdict


def test_a_wide_interval_or_no_cell_confirms_nothing():
    assert effect_verdict(Estimate(0.015, -0.37, 0.40), 0.015) == INCONCLUSIVE
    assert effect_verdict(Estimate(0.015, np.nan, np.nan), 0.015) == INCONCLUSIVE
    assert agreement(pd.Series([0.5]), pd.Series([np.nan])).verdict == "cannot be checked"
    scattered = first_paper("cart", "RPND", np.linspace(-0.3, 0.3, 15), FILLED.assign(mean=0.5))
    assert scattered["comparable"]().verdict == INCONCLUSIVE


@pytest.mark.parametrize(("close", "verdict"), [(100, HOLDS), (99, IN_PART), (60, FAILS)])
def test_agreement_counts_legible_cells_only(close, verdict):
    printed = pd.Series([0.53] * close + [0.6] * (120 - close) + [np.nan] * 60)
    finding = agreement(pd.Series([0.5] * 180), printed)
    assert finding[:2] == (f"{close} of 120 cells within 0.03", verdict)


@pytest.mark.parametrize("paper", PROTOCOL)
def test_the_default_config_is_the_whole_protocol(paper):
    config = full_config()
    assert shortfalls(config, paper) == []
    assert PROTOCOL[paper]["readings"] == config[paper]["readings"]


@pytest.mark.parametrize(
    ("change", "reasons"),
    [
        ({"seeds": 60, "k": [1, 2, 5, 10, 20, 50, 100]}, []),
        ({"seeds": 2, "folds": 20}, ["seeds is 2, not 50", "folds is 20, not 10"]),
        ({"k": [1, 5]}, ["k lacks 4 of 6"]),
        ({"timing": {"rpnd_trees": 3}}, ["timing.rpnd_trees is 3, not 20"]),
        ({"readings": {"prediction": "hard"}}, ["readings.prediction is hard, not soft"]),
    ],
)
def test_shortfalls_are_named(change, reasons):
    assert shortfalls({"best_of_k": full_config()["best_of_k"] | change}, "best_of_k") == reasons


@pytest.mark.parametrize(
    "change",
    [
        {"one_inner_split_above_rows": 10},
        {"one_inner_split_above_rows": 10**6},
        {"inner_folds": 10},
        {"max_lookups": 10**9},
        {"levels": [8, 32, 256, 2048]},
    ],
)
def test_any_other_grid_is_not_the_protocol(change):
    config = full_config()
    config["mental_images"]["grid"] |= change
    assert [gap.smaller for gap in gaps(config, "mental_images")] == [False]


@pytest.mark.parametrize(
    ("change", "verdict"),
    [
        ({}, HOLDS),
        ({"seeds": 3}, "too small to judge"),
        ({"readings": {"engine": "sklearn"}}, "other settings"),
    ],
)
def test_only_a_smaller_run_is_called_too_small(change, verdict):
    config = {"best_of_k": full_config()["best_of_k"] | change}
    missing = gaps(config, "best_of_k")
    claims = judge({"wins": lambda: Finding("yes", HOLDS)}, missing, gist="it is so")
    blocks = [*scope(missing, True), *claims, *in_short(claims)]
    assert [block.verdict for block in blocks if hasattr(block, "verdict")] == [verdict]
    assert ("too small" in str(blocks)) == ("seeds" in change)
    assert ("We confirm that it is so." in str(blocks)) == (not change)


def test_namesakes_of_the_papers_datasets_are_not_compared():
    def compared(*datasets):
        return papers_datasets({"best_of_k": {"datasets": datasets}}, "best_of_k")

    assert compared("builtin/led24", "own/letter", "keel/vowel") == []
    assert compared("builtin/led24", "openml/zoo") == ["led24", "zoo"]


@pytest.mark.parametrize(
    ("others", "is_one_of_them", "expected"),
    [
        ([HOLDS] * 5, True, (HOLDS, "", "5 of 5 runs")),
        ([HOLDS] * 4 + [IN_PART], True, (HOLDS, "depends on the seed", "4 of 5 runs")),
        (
            [HOLDS] * 3 + [IN_PART] * 2,
            True,
            (IN_PART, "depends on the seed; it holds under only 3 of 5 runs", "2 of 5 runs"),
        ),
        ([HOLDS] * 3 + [IN_PART] * 2, False, (HOLDS, "depends on the seed", "3 of 5 runs")),
    ],
)
def test_a_verdict_says_how_often_it_recurs(others, is_one_of_them, expected):
    def check(verdict):
        return {"worst_gain": lambda: Finding("its figures", verdict)}

    repeats = Repeats("runs", [check(verdict) for verdict in others], is_one_of_them)
    (claim,) = judge(check(HOLDS), [], repeats)
    assert (claim.verdict, claim.remark, claim.repeats) == expected
    # The page has all that it takes to arrive at that verdict.
    assert claim.details["Each repeat"].splitlines() == [f"{v}: its figures" for v in others]
    assert "all permutations but one" in claim.details["And"]
    assert claim.details["The rule was set"].startswith("When some")


def test_an_agreement_stands_beside_its_control_at_both_tolerances():
    printed = pd.Series([0.5] * 4)
    found = agreement(
        printed + np.array([0, 0.01, 0.02, 0.04]), printed, ("a guess", printed + 0.03)
    )
    assert (
        found.ours
        == "3 of 4 cells within 0.03 and 2 within 0.01; the control, a guess, has 4 and 0"
    )
