import pickle
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import yaml
from own_data import config, method, plan, prepared, table
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from dichotomies.errors import InputError
from dichotomies.evaluation import grid
from dichotomies.evaluation.folds import Fold
from dichotomies.evaluation.models import Size
from dichotomies.evaluation.validation import fit
from dichotomies.own import costs, importance
from dichotomies.own.experiment import choice_of, compare, on_all_rows, own_folds, whole_of
from dichotomies.own.methods import check_method, plans, seed_of
from dichotomies.tree import Dichotomy


@pytest.fixture(scope="module")
def grouped(tmp_path_factory):
    return prepared(tmp_path_factory.mktemp("grouped"), group_by="site")


def test_the_scores_are_those_of_a_plain_loop_in_scikit_learn(tmp_path):
    frame = table().dropna().drop(columns=["site", "colour"])
    dataset = prepared(tmp_path, frame)
    ours = pd.DataFrame(
        compare(dataset, plan(replace(method("logistic-scaled", "multinomial"), tuned=None)))[
            "scores"
        ]
    )
    model = make_pipeline(StandardScaler(), LogisticRegression(solver="newton-cholesky"))
    scoring = {
        "accuracy": "accuracy",
        "balanced_accuracy": "balanced_accuracy",
        "f1": "f1_macro",
        "log_loss": "neg_log_loss",
    }
    theirs = cross_validate(
        model, dataset.values, dataset.y, cv=PredefinedSplit(dataset.folds(3)), scoring=scoring
    )
    for name in scoring:
        np.testing.assert_allclose(ours[name], abs(theirs[f"test_{name}"]), atol=1e-6)


def test_groups_take_away_the_score_that_comes_from_recognising_a_subject(tmp_path):
    rng, subject = np.random.default_rng(0), np.arange(300) % 60
    frame = pd.DataFrame({"subject": subject, "x": subject + rng.normal(0, 0.01, 300)})
    frame["kind"] = rng.choice(list("abc"), 60)[subject]
    rpnd = plan(method("cart", "RPND"))
    by_row, by_group = (
        pd.DataFrame(compare(prepared(tmp_path, frame, **options), rpnd)["scores"])["accuracy"]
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
    dataset, flat = prepared(tmp_path, frame, group_by="site"), method("drasiw", "rDAB_r", settings)
    compare(dataset, plan(flat))
    for call, (training, test, bleaching) in enumerate(calls[-6:]):
        assert training.isdisjoint(test)
        assert training | test == set(dataset.values[dataset.folds(3) != call // 2, 0])
        assert bleaching == "classic"
    assert fit(flat, Fold.whole(dataset), 0).model.bleaching == "classic"


@pytest.mark.parametrize(
    "key", [("none", "RBF SVC"), ("none", "kernel ensemble"), ("drasiw", "rDAB_r")]
)
def test_a_stored_choice_gives_the_ranked_model_without_its_tuning(grouped, key):
    (settings := config())["own"]["method"] = key[1]
    tuned, fold = method(*key, settings), next(own_folds(grouped, 3))
    (row,) = compare(grouped, plan(tuned), fold.number)["scores"]
    again = fit(tuned, fold, seed_of(0, fold.number), choice_of(tuned, row["chosen"]))
    assert again.choice.options and len(getattr(again.model, "Cs", [0])) == 1
    X, ranked = fold.split.X_test, fit(tuned, fold, seed_of(0, fold.number)).model
    np.testing.assert_array_equal(importance.quickened(again.model).predict(X), ranked.predict(X))


def test_the_stored_tree_and_the_saved_model_have_the_setting_that_most_folds_chose(grouped):
    hierarchy = method("drasiw", "H_rDAB_r")
    tables = compare(grouped, plan(hierarchy))
    scores = pd.DataFrame(tables["scores"])
    saved = on_all_rows(whole_of(grouped), hierarchy, scores)
    assert saved.newick(grouped.classes) == tables["trees"][0]["structure"]
    scores["chosen"] = [f'{{"bits": {bits}, "levels": 9}}' for bits in (3, 5, 5)]
    model = on_all_rows(whole_of(grouped), hierarchy, scores).model
    assert (model.bits, model.levels) == (5, 9)


def test_the_confusions_count_each_row_once_for_a_method(grouped):
    confusion = compare(grouped, plan(replace(method("cart", "Bo3"), seeds=2)))["confusion"]
    assert sum(row["rows"] for row in confusion) == len(grouped.y)


def test_each_fold_draws_its_own_random_trees(grouped):
    one = replace(method("cart", "Bo3"), options={"k": 1}, seeds=4)
    scores = pd.DataFrame(compare(grouped, plan(one))["scores"])
    assert scores.groupby("seed")["structure"].nunique().max() > 1


def test_standardised_scores_do_not_depend_on_a_columns_unit(grouped):
    tiny = replace(grouped, values=grouped.values * [2**-20, 1, 1])
    for is_same in (True, False):
        best = plan(replace(method("logistic-scaled", "Bo3"), scaled=is_same))
        a, b = ([row["f1"] for row in compare(each, best)["scores"]] for each in (grouped, tiny))
        assert (a == b) == is_same


def last_against_rest(nodes, rng):
    return Dichotomy.from_splitter(nodes.classes, lambda classes: classes[-1:])


def test_a_users_learner_and_heuristic_are_ranked(grouped):
    settings = config(learners=["bayes"]) | {
        "learners": {"bayes": {"estimator": "sklearn.naive_bayes.GaussianNB"}},
        "heuristics": {"last": f"{__name__}.last_against_rest"},
    }
    jobs = plans(settings)
    assert [each.name for each in jobs["bayes"].methods] == ["Bo3", "RPND", "10 RPND"]
    tables = compare(grouped, jobs["bayes+last"])
    assert {(row["learner"], row["method"]) for row in tables["scores"]} == {("bayes", "last")}
    assert Dichotomy.from_newick(tables["trees"][0]["structure"]) == Dichotomy.from_nested(
        ((("10", "9"), "NA"), "鸢尾")
    )


def test_a_fold_whose_training_rows_are_one_class_is_scored(tmp_path):
    frame = pd.DataFrame({"site": np.arange(30) % 3, "x": np.arange(30) / 7})
    frame["kind"] = np.where(frame["site"] == 0, "rare", "usual")
    flat = plan(method("logistic-scaled", "multinomial"))
    scores = compare(prepared(tmp_path, frame, group_by="site"), flat)["scores"]
    assert min(row["accuracy"] for row in scores) == 0


def test_a_method_that_is_too_slow_is_left_out_until_the_advice_is_followed(grouped, monkeypatch):
    monkeypatch.setattr(costs, "size_of", lambda _: Size(10**6, 50, 5 * 10**7, 10))
    both = plan(method("cart", "RPND"), method("cart", "best 10 of 20"))
    both = both._replace(max_minutes=1, max_memory_gb=100)
    tables = compare(grouped, both)
    (left_out,) = tables["left_out"]
    assert {row["method"] for row in tables["scores"]} == {"RPND"}
    advised = yaml.safe_load(re.search(r"--config 'own=(.*)'", left_out["reason"])[1])
    tables = compare(grouped, both._replace(**advised))
    assert not tables["left_out"]
    assert {row["seed"] for row in tables["scores"] if row["method"] != "RPND"} == {0}


def test_a_forests_declared_memory_covers_its_trees_within_a_factor_of_four(tmp_path):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"x": rng.normal(size=300), "kind": rng.choice([*"abcdefgh"], 300)})
    dataset, forest = prepared(tmp_path, frame), method("forest", "random forest")
    stored = len(pickle.dumps(fit(forest, Fold.whole(dataset), 0).model))
    assert 0.9 * stored < forest.kind.bytes(costs.size_of(dataset)) < 4 * stored


def test_an_unknown_method_to_save_is_refused_with_the_names_that_work():
    settings = config()
    settings["own"]["method"] = "forrest"
    with pytest.raises(InputError, match=r"'RPND \(cart\)'.*'random forest'"):
        check_method(settings)
    for name in ("RPND (cart)", "rpnd", "random forest"):
        settings["own"]["method"] = name
        check_method(settings)
