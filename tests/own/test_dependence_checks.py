from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from dichotomies.own.dependence_checks import examined

CASES = Path(__file__).with_name("cases")


def facts_of(table, folder):
    table.to_csv(folder / "a.csv", index=False)
    return examined("a", {}, folder / "a.csv", 5).facts


@pytest.mark.parametrize(
    ("name", "kind", "column"),
    [
        ("gap_in_group", "groups", "plant"),
        ("gap_in_dates", "order", "date"),
        ("us_dates", "order", "date"),
        ("feature_as_group", "shuffled", None),
    ],
)
def test_the_folds_follow_the_rows_dependence(name, kind, column):
    dataset = examined("a", {}, CASES / f"{name}.csv", 5)
    facts, gaps = dataset.facts, int(name.startswith("gap"))
    assert (facts["folding"]["kind"], facts["folding"]["column"]) == (kind, column)
    assert len(dataset.y) == len(pd.read_csv(CASES / f"{name}.csv")) - gaps
    assert sum(f"no value for {column!r} are left out" in w for w in facts["warnings"]) == gaps
    assert facts["giveaways"] == []


def test_no_class_is_lost_for_the_sake_of_the_folds(tmp_path):
    table = pd.read_csv(CASES / "gap_in_group.csv")
    facts = facts_of(table.assign(plant=table["plant"].mask(table["species"] == "oak")), tmp_path)
    assert facts["schema"]["rows"] == len(table)
    assert "the scores are too high" in facts["warnings"][-1]


@pytest.mark.parametrize("is_subject", [True, False])
def test_scattered_whole_numbers_are_groups_unless_they_measure_something(tmp_path, is_subject):
    rng = np.random.default_rng(0)
    code = rng.integers(0, 12, 900)
    places = rng.normal(0, 2, (12, 3))[code] if is_subject else code[:, None] * [0.3, 0.3, 0.3]
    table = pd.DataFrame(places + rng.normal(0, 1, (900, 3)), columns=[*"xyz"]).assign(v=code)
    kind = np.where(rng.random(900) < 0.9, code // 3, rng.integers(0, 4, 900))
    folding = facts_of(table.assign(kind=np.array([*"abcd"])[kind]), tmp_path)["folding"]
    assert folding["kind"] == ("groups" if is_subject else "shuffled")


def test_a_feature_with_many_categories_is_no_group(tmp_path):
    rng = np.random.default_rng(0)
    town = rng.integers(30, size=600)
    y = np.where(rng.random(600) < 0.8, town % 3, rng.integers(3, size=600))
    table = pd.DataFrame({"town": [f"t{n}" for n in town], "x": rng.normal(y), "y": y})
    assert facts_of(table, tmp_path)["folding"]["kind"] == "shuffled"


def test_columns_that_only_recognise_a_subject_give_nothing_away(tmp_path):
    rng, plant = np.random.default_rng(0), np.repeat(np.arange(40), 8)
    sizes = rng.normal(0, 2, (40, 2))[plant] + rng.normal(0, 0.02, (320, 2))
    facts = facts_of(
        pd.DataFrame(sizes, columns=[*"xy"]).assign(plant=plant, y2=plant % 4), tmp_path
    )
    assert (facts["folding"]["column"], facts["giveaways"]) == ("plant", [])
