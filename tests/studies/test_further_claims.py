"""The rules of the further claims, and the summaries of the explaining experiments."""

import numpy as np
import pandas as pd
import pytest
from made_up_results import PUBLISHED, cross, full_config

from dichotomies.report.stored import read_table
from dichotomies.studies.best_of_k.claims import speedup
from dichotomies.studies.beyond.claims import validation_claim
from dichotomies.studies.mental_images.claims import extreme, split_scores
from dichotomies.studies.protocol import papers_datasets
from dichotomies.studies.sensitivity import time_section, yardstick_section
from dichotomies.studies.verdicts import FAILS, HOLDS, IN_PART, TOO_SMALL


def published(name):
    return read_table(PUBLISHED / f"{name}.csv")


def test_only_the_papers_extreme_datasets_pass():
    gains = published("mental_images_table3_f1").set_index("dataset").drop("alzheimer")
    top = [extreme("delta_r", name, 1, gains).verdict for name in ("cleveland", "yeast", "ecoli")]
    assert top == [HOLDS, IN_PART, FAILS]
    assert extreme("gain", "optdigits", -1, gains).verdict == HOLDS
    assert extreme("gain", "optdigits", -1, gains + 1).verdict == FAILS  # the least, but a gain


def test_split_scores_ignore_the_numbering_the_order_and_the_scale():
    printed = published("mental_images_tables1_2_splits")
    ours = printed.ffill().assign(dataset="shuttle", score=printed["score"] / 80)[::-1]
    ours = ours.assign(first=ours["first"].str.replace("0", "7"), node=2 - ours["node"])
    assert split_scores(ours, printed).verdict == HOLDS
    flatter = ours.assign(score=ours["score"] ** np.where(ours["depth"], 0.5, 1))
    assert split_scores(flatter, printed).verdict == IN_PART
    assert split_scores(ours.assign(score=1.0), printed).verdict == FAILS


@pytest.mark.parametrize(("slower", "verdict"), [(1, HOLDS), (1.5, IN_PART), (3, FAILS)])
def test_the_speedup_is_judged_at_its_worst(slower, verdict):
    seconds = published("best_of_k_table3_seconds").query("dataset == 'pendigits'")
    seconds.loc[seconds["method"] == "Bo50", "mean"] *= slower
    means = seconds.set_index(["dataset", "learner", "method"])["mean"]
    assert speedup(means).verdict == verdict


def test_validation_is_judged_on_shared_seeds_of_the_right_methods():
    config = full_config()
    scores = cross(
        dataset=papers_datasets(config, "best_of_k"),
        group=["held_out"],
        learner=["cart", "logistic"],
        method=["Bo10", "Bo10 validated"],
        seed=range(4),
        fold=[0],
    ).query("seed < 3 or method == 'Bo10'")
    gains = (scores["method"] == "Bo10 validated") & (scores["learner"] == "cart")
    scores["accuracy"] = np.where(scores["seed"] < 3, 0.8, 0) + 0.02 * gains
    claim, _ = validation_claim(scores, config)
    assert (claim.verdict, claim.about) == (IN_PART, "best-of-k")
    assert next(validation_claim(scores.query("seed < 2"), config)).verdict == TOO_SMALL
    config["beyond"]["methods"]["Bo10 validated"]["options"]["k"] = 50
    assert not list(validation_claim(scores, config))


def test_the_control_compares_the_best_run_with_its_points_other_runs():
    scores = cross(fold=[0, 1], levels=[32], bits=[2, 4], permutation=range(3))
    scores["f1_flat"] = [0.5, 0.8, 0.6, 0.7, 0.7, 0.7] * 2
    scores["f1_hierarchical"] = [0.5, 0.5, 0.5, 0.9, 0.7, 0.7] * 2
    one_fold = scores.head(3).assign(bits=8, f1_flat=1.0)  # a point that the other cannot afford
    gains = yardstick_section.chosen_gains(pd.concat([scores, one_fold]))
    expected = {"both_chosen": 0.1, "hierarchy_chosen": 0.2, "flat_chosen": 0.25}
    assert gains.to_dict() == pytest.approx(expected | {"runs": 6, "flat_point_chosen": 0.25 / 3})


def test_the_share_of_the_gap_leaves_out_datasets_without_a_printed_ratio():
    kinds = list(time_section.KINDS)
    ratios = pd.DataFrame(
        [[1, 0.9, 0.75, 0.5, 0.5], [9, 9, 1, 1, np.nan]], None, [*kinds, "printed"]
    )
    assert time_section.explained(ratios).tolist() == pytest.approx([0, 0.2, 0.5, 1])
