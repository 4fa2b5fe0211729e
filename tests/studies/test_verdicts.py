from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from made_up_results import PUBLISHED, full_config

from dichotomies.evaluation.statistics import Estimate
from dichotomies.report.stored import read_table
from dichotomies.studies.best_of_k import claims as best_of_k_claims
from dichotomies.studies.mental_images import claims as mental_images_claims
from dichotomies.studies.protocol import PROTOCOL, gaps, papers_datasets, shortfalls
from dichotomies.studies.verdicts import (
    FAILS,
    HOLDS,
    IN_PART,
    INCONCLUSIVE,
    Check,
    Finding,
    Repeats,
    agreement,
    effect_verdict,
    judge,
)


@pytest.fixture(scope="module")
def first_paper():
    """The paper's own values as evidence."""
    accuracy, seconds = (
        read_table(PUBLISHED / f"best_of_k_{name}.csv").set_index(["dataset", "learner", "method"])
        for name in ("table2_accuracy", "table3_seconds")
    )
    values = np.random.default_rng(0).normal(0.9, [0.005, 0.02], (200, 2))
    density = pd.DataFrame(values, columns=["cart", "logistic"])
    density = density.reset_index(names="tree").melt(
        "tree", var_name="learner", value_name="accuracy"
    )
    filled = accuracy.groupby(["dataset", "learner"]).ffill()  # illegible cells repeat the last one
    return best_of_k_claims.Evidence(filled, seconds["mean"], accuracy["mean"], 50, density)


@pytest.fixture(scope="module")
def second_paper():
    printed = read_table(PUBLISHED / "mental_images_table3_f1.csv").set_index("dataset")
    public = printed.drop("alzheimer")
    gains = pd.concat(dict.fromkeys(mental_images_claims.SELECTIONS, public))
    trees = pd.DataFrame({"score": 0.8, "size": 0.7, "best": 0.8, "average": 0.75}, public.index)
    images = pd.DataFrame({"3": [1, 0], "4": [0, 1], "8": [0.9, 0]})
    return mental_images_claims.Evidence(gains, printed, trees, images, "", pd.Series())


def shifted(evidence, learner, method, by):
    accuracy = evidence.accuracy.copy()
    cells = accuracy.index.droplevel("dataset").isin([(learner, method)])
    accuracy.loc[cells, "mean"] += by
    return replace(evidence, accuracy=accuracy)


def test_the_papers_own_values_pass_the_rules(first_paper, second_paper):
    assert {check.find().verdict for check in first_paper.checks()} == {HOLDS}
    verdicts = [check.find().verdict for check in second_paper.checks()]
    assert verdicts == [HOLDS] * 7 + ["cannot be checked"] * 2


def test_a_stronger_rpnd_overturns_only_the_comparisons_with_ours(first_paper):
    evidence = shifted(first_paper, "logistic", "RPND", 0.1)
    assert [evidence.wins().verdict, evidence.gain().verdict] == [FAILS, FAILS]
    assert [evidence.wins(printed=True).verdict, evidence.gain(printed=True).verdict] == [HOLDS] * 2
    cells = evidence.cells(["RPND"])
    assert cells.ours.startswith("5 of 18 cells within 0.03 and 5 within 0.01; the control")
    assert cells.verdict == FAILS


@pytest.mark.parametrize(
    ("claim", "learner", "method", "by", "verdict"),
    [
        ("wins", "logistic", "Bo10", -0.1, IN_PART),
        ("gain", "logistic", "Bo5", 0.05, IN_PART),
        ("rises", "logistic", "Bo20", -0.02, IN_PART),
        ("rises", "logistic", "Bo1", 0.05, FAILS),
        ("comparable", "cart", "Bo1", -0.05, IN_PART),
        ("comparable", "cart", "RPND", 0.05, FAILS),
        ("falls", "cart", "Bo100", 0.01, FAILS),
    ],
)
def test_accuracy_claims_can_fail(first_paper, claim, learner, method, by, verdict):
    assert getattr(shifted(first_paper, learner, method, by), claim)().verdict == verdict


def test_time_and_spread_claims_can_fail(first_paper):
    swapped = first_paper.density.replace({"cart": "logistic", "logistic": "cart"})
    evidence = replace(first_paper, seconds=1 / first_paper.seconds, density=swapped)
    assert {evidence.ratio().verdict, evidence.large().verdict, evidence.spread().verdict} == {
        FAILS
    }


def test_a_gain_found_only_by_tuning_on_test_rows_holds_in_part(second_paper):
    gains = second_paper.gains.copy()
    gains.loc["nested", ["gain", "delta_r"]] = -0.01
    findings = [check.find() for check in replace(second_paper, gains=gains).checks()[:4]]
    assert {finding[1:3] for finding in findings} == {(IN_PART, "only when tuned on test rows")}


def test_a_miss_is_worded_as_the_reconstructions(second_paper):
    evidence = replace(
        second_paper,
        gains=-second_paper.gains,
        trees=second_paper.trees.assign(score=0.7),
        images=second_paper.images.rename(columns={"3": "4", "4": "3"}),
    )
    findings = {check.find()[1:3] for check in evidence.checks()[:7]}
    assert findings == {(FAILS, "in our reconstruction")}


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


def test_a_wide_interval_or_no_cell_confirms_nothing(first_paper):
    assert effect_verdict(Estimate(0.015, -0.37, 0.40), 0.015) == INCONCLUSIVE
    assert effect_verdict(Estimate(0.015, np.nan, np.nan), 0.015) == INCONCLUSIVE
    assert agreement(pd.Series([0.5]), pd.Series([np.nan])).verdict == "cannot be checked"
    level = replace(first_paper, accuracy=first_paper.accuracy.assign(mean=0.5))
    scattered = shifted(level, "cart", "RPND", np.linspace(-0.3, 0.3, 15))
    assert scattered.comparable().verdict == INCONCLUSIVE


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
    check = Check("It is so", "yes", lambda: Finding("yes", HOLDS), gist="it is so")
    blocks = list(judge([check], gaps(config, "best_of_k"), True))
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
        ([HOLDS] * 3 + [IN_PART] * 2, True, (IN_PART, "depends on the seed", "2 of 5 runs")),
        ([HOLDS] * 3 + [IN_PART] * 2, False, (HOLDS, "depends on the seed", "3 of 5 runs")),
    ],
)
def test_a_verdict_says_how_often_it_recurs(others, is_one_of_them, expected):
    def check(verdict):
        return Check("a claim", "", lambda: Finding("", verdict), is_seeded=True)

    repeats = Repeats("runs", [[check(verdict)] for verdict in others], is_one_of_them)
    (claim,) = judge([check(HOLDS)], [], True, repeats)
    assert (claim.verdict, claim.remark, claim.repeats) == expected


def test_an_agreement_stands_beside_its_control_at_both_tolerances():
    printed = pd.Series([0.5] * 4)
    found = agreement(
        printed + np.array([0, 0.01, 0.02, 0.04]), printed, ("a guess", printed + 0.03)
    )
    assert (
        found.ours
        == "3 of 4 cells within 0.03 and 2 within 0.01; the control, a guess, has 4 and 0"
    )
