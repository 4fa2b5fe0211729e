import logging
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import yaml
from own_data import config, prepared
from sklearn.metrics import balanced_accuracy_score

from dichotomies.errors import InputError
from dichotomies.pipeline import progress
from dichotomies.studies.beyond import experiment as beyond
from dichotomies.studies.mental_images import grid
from dichotomies.studies.own import costs, fitting
from dichotomies.studies.own.experiment import balanced_accuracy, compare
from dichotomies.studies.own.methods import check_method, methods, plans
from dichotomies.tree import Dichotomy

NO_GROUPS = np.empty(0)
RELEASED = "dataset learner group method seed fold accuracy f1 log_loss fit_seconds structure"


@pytest.fixture(scope="module")
def grouped(tmp_path_factory):
    return prepared(tmp_path_factory.mktemp("grouped"), group_by="site")


def only(plan, *names):
    return plan | {"methods": {name: plan["methods"][name] for name in names}}


def test_one_ranking_holds_the_papers_methods_and_their_rivals():
    found = {learner: list(each) for learner, each in methods(config(learners=["cart"])).items()}
    assert found == {
        "cart": ["Bo3", "RPND", "local search", "best 10 of 20"],
        "drasiw": ["rDAB_r", "H_rDAB_r"],
        "logistic-scaled": ["multinomial"],
        "forest": ["random forest"],
        "boosting": ["gradient boosting"],
        "none": ["majority class"],
    }


@pytest.mark.parametrize("learner", ["cart", "logistic"])
def test_the_released_columns_and_scores_are_those_of_the_study_beyond(grouped, learner):
    dataset = replace(grouped, groups=NO_GROUPS)
    plan = only(plans(config())[learner], "Bo3", "RPND")
    ours = pd.DataFrame(compare(dataset, plan)["scores"])
    theirs = beyond.compare(dataset, learner, plan | {"group": "own"})["scores"]
    assert list(ours) == [*RELEASED.split(), "balanced_accuracy"]
    same = RELEASED.replace("fit_seconds", "").split()
    pd.testing.assert_frame_equal(ours[same], pd.DataFrame(theirs)[same])


def test_groups_take_away_the_score_that_comes_from_recognising_a_subject(tmp_path):
    rng, subject = np.random.default_rng(0), np.arange(300) % 60
    frame = pd.DataFrame({"subject": subject, "x": subject + rng.normal(0, 0.01, 300)})
    frame["kind"] = rng.choice(list("abc"), 60)[subject]
    plan = only(plans(config())["cart"], "RPND")
    by_row, by_group = (
        pd.DataFrame(compare(prepared(tmp_path, frame, **options), plan)["scores"])["accuracy"]
        for options in ({"ignore": ["subject"]}, {"group_by": "subject"})
    )
    assert by_row.mean() > 0.95
    assert by_group.mean() < 0.5


def test_drasiw_is_tuned_on_whole_training_groups_with_its_own_bleaching(tmp_path, monkeypatch):
    site = np.arange(72) % 12
    frame = pd.DataFrame({"site": site, "x": site * 1.5, "kind": np.array(list("ab"))[site % 2]})
    settings, calls, score_grid = config(), [], grid.score_grid
    settings["mental_images"]["readings"]["bleaching"] = "classic"

    def spy(split, points, readings, seed):
        calls.append((set(split.X_train[:, 0]), set(split.X_test[:, 0]), readings[0].bleaching))
        return score_grid(split, points, readings, seed)

    monkeypatch.setattr(grid, "score_grid", spy)
    dataset, plan = prepared(tmp_path, frame, group_by="site"), plans(settings)["drasiw"]
    compare(dataset, only(plan, "rDAB_r"))
    for call, (training, test, bleaching) in enumerate(calls[-6:]):
        assert training.isdisjoint(test)
        assert training | test == set(dataset.values[dataset.folds(3) != call // 2, 0])
        assert bleaching == "classic"
    model = fitting.fit(plan["methods"]["rDAB_r"], 0, dataset.values, dataset.y, dataset.groups)
    assert model.bleaching == "classic"


def test_without_groups_drasiw_is_tuned_as_in_the_second_papers_study(grouped):
    X, method = fitting.all_rows(grouped), methods(config())["drasiw"]["rDAB_r"]
    for seed in range(5):
        model = fitting.fit(method, seed, X, grouped.y, NO_GROUPS)
        assert (model.bits, model.levels) == grid.choose_grid_point(
            X, grouped.y, method["grid"], seed
        )


def test_standardised_scores_do_not_depend_on_a_columns_unit(grouped):
    tiny = replace(grouped, values=grouped.values * [2**-20, 1, 1])
    for learner, is_same in (("logistic-scaled", True), ("logistic", False)):
        plan = only(plans(config())[learner], "Bo3")
        a, b = ([row["f1"] for row in compare(each, plan)["scores"]] for each in (grouped, tiny))
        assert (a == b) == is_same


def last_against_rest(nodes, rng):
    return Dichotomy.from_splitter(nodes.classes, lambda classes: classes[-1:])


def test_a_users_learner_and_heuristic_are_ranked(grouped):
    settings = config(learners=["bayes"]) | {
        "learners": {"bayes": {"estimator": "sklearn.naive_bayes.GaussianNB"}},
        "heuristics": {"last": f"{__name__}.last_against_rest"},
    }
    jobs = plans(settings)
    assert list(jobs["bayes"]["methods"]) == ["Bo3", "RPND", "10 RPND"]
    tables = compare(grouped, jobs["bayes+last"])
    assert {(row["learner"], row["method"]) for row in tables["scores"]} == {("bayes", "last")}
    assert Dichotomy.from_newick(tables["trees"][0]["structure"]) == Dichotomy.from_nested(
        ((("10", "9"), "NA"), "鸢尾")
    )


def test_a_fold_whose_training_rows_are_one_class_is_scored(tmp_path):
    frame = pd.DataFrame({"site": np.arange(30) % 3, "x": np.arange(30) / 7})
    frame["kind"] = np.where(frame["site"] == 0, "rare", "usual")
    plan = only(plans(config())["logistic-scaled"], "multinomial")
    scores = compare(prepared(tmp_path, frame, group_by="site"), plan)["scores"]
    assert min(row["accuracy"] for row in scores) == 0


@pytest.mark.filterwarnings("ignore:y_pred contains classes not in y_true")
def test_balanced_accuracy_is_scikit_learns():
    truth, predicted = np.random.default_rng(0).integers(5, size=(2, 40))
    truth[truth == 2] = 0
    expected = balanced_accuracy_score(truth, predicted)
    assert balanced_accuracy(truth, predicted) == pytest.approx(expected)


def test_a_method_that_is_too_slow_is_left_out_until_the_advice_is_followed(grouped, monkeypatch):
    monkeypatch.setattr(costs.Size, "of", lambda _: costs.Size(10**6, 50, 5 * 10**7, 10))
    plan = only(plans(config())["cart"], "RPND", "best 10 of 20") | {"max_minutes": 1}
    plan["max_memory_gb"] = 100
    tables = compare(grouped, plan)
    (left_out,) = tables["left_out"]
    assert {row["method"] for row in tables["scores"]} == {"RPND"}
    advised = yaml.safe_load(re.search(r"--config 'own=(.*)'", left_out["reason"])[1])
    tables = compare(grouped, plan | advised)
    assert not tables["left_out"]
    assert {row["seed"] for row in tables["scores"] if row["method"] != "RPND"} == {0}


def test_declared_memory_grows_with_the_data():
    for each in methods(config()).values():
        for method in each.values():
            small, large = (costs.Size(rows, 50, rows * 50, 10) for rows in (10**3, 10**6))
            assert costs.memory_mb(method, large) > costs.memory_mb(method, small) + 400


def test_progress_moves_within_a_job(grouped, tmp_path, caplog):
    with caplog.at_level(logging.INFO, "dichotomies"):
        compare(grouped, only(plans(config())["cart"], "RPND"))
    log, shares = tmp_path / "job.log", []
    for count in range(1, 7):
        log.write_text("\n".join(caplog.messages[:count]) + "\n")
        shares.append(progress.share_done(log, since=0))
    assert shares == [0.17, 0.33, 0.5, 0.67, 0.83, 0.99]
    assert progress.share_done(log, since=log.stat().st_mtime + 1) == 0
    assert "1 of 2 jobs, 55% of the work" in progress.describe([10, 90], [1, 0.5], elapsed=60)


def test_an_unknown_method_to_save_is_refused_with_the_names_that_work():
    settings = config()
    settings["own"]["method"] = "forrest"
    with pytest.raises(InputError, match=r"'RPND \(cart\)'.*'random forest'"):
        check_method(settings)
    for name in ("RPND (cart)", "rpnd", "random forest"):
        settings["own"]["method"] = name
        check_method(settings)
