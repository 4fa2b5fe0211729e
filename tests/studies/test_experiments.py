"""The first paper's cells and the comparison of methods, without Snakemake."""

from dataclasses import replace

import numpy as np
import pytest
from own_data import prepared, table
from problems import problem
from project import CONFIG

from dichotomies.datasets.dataset import Dataset
from dichotomies.errors import InputError
from dichotomies.evaluation.methods import Method
from dichotomies.pipeline import cutting
from dichotomies.studies.best_of_k import batches
from dichotomies.studies.best_of_k.cells import score_cells
from dichotomies.studies.beyond.experiment import compare
from dichotomies.studies.beyond.plans import Plan, plans

METHODS = ["Bo1", "Bo5", "Bo20", "RPND"]
READINGS = CONFIG["best_of_k"]["readings"]
OTHER_READINGS = [
    {"engine": "sklearn"},
    {"prediction": "hard"},
    {"trees": "fresh"},
    {"selection": "all_rows"},
    {"candidates": "separate"},
    {"shuffle": "per_seed"},
    {"shuffle": "never"},
    {"one_hot": "all"},
]


@pytest.fixture(scope="module")
def dataset():
    X, y = problem("discrete", 0, classes=6, rows=200)
    X[::9, 1], y[-1] = np.nan, 6  # one class has a single row, so one training fold lacks it
    nominal = np.arange(X.shape[1]) == 0
    return Dataset("toy", list("abcdefg"), X, y, nominal, nominal & False, np.empty(0, int), {})


def with_other_test_rows(dataset, folds):
    test = dataset.folds(folds) == 0
    values, y = dataset.values.copy(), dataset.y.copy()
    values[test], y[test] = 100 - values[test], y[test][::-1]
    return replace(dataset, values=values, y=y, given_folds=dataset.folds(folds))


@pytest.mark.parametrize("learner", ["cart", "logistic"])
@pytest.mark.parametrize("changes", [{}, *OTHER_READINGS], ids=str)
def test_a_cell_is_the_same_alone_and_in_a_batch(dataset, learner, changes):
    batch = score_cells(dataset, learner, METHODS, range(2), range(3), 3, READINGS | changes)
    assert len(batch) == 24
    for row in batch[2::5]:
        cell = [row["method"]], [row["seed"]], [row["fold"]]
        assert score_cells(dataset, learner, *cell, 3, READINGS | changes) == [row]


@pytest.mark.parametrize("changes", OTHER_READINGS, ids=str)
def test_each_reading_changes_the_result(dataset, changes):
    cells = (dataset, "logistic", METHODS, range(2), range(3), 3)
    if changes == {"engine": "sklearn"}:  # liblinear stops early only on badly scaled columns
        cells = (replace(dataset, values=dataset.values * [1e6, 1, 1, 1, 1]), *cells[1:])
    assert score_cells(*cells, READINGS | changes) != score_cells(*cells, READINGS)


@pytest.mark.parametrize("learner", ["cart", "logistic"])
@pytest.mark.parametrize("selection", ["training_fold", "all_rows"])
def test_test_rows_change_the_tree_only_in_the_leaking_variant(dataset, learner, selection):
    def trees(data):
        rows = score_cells(
            data, learner, METHODS, range(4), [0], 3, READINGS | {"selection": selection}
        )
        return [row["structure"] for row in rows]

    assert (trees(dataset) == trees(with_other_test_rows(dataset, 3))) == (
        selection == "training_fold"
    )


@pytest.mark.parametrize("learner", ["cart", "logistic", "drasiw"])
def test_test_rows_change_no_tree_of_any_compared_method(dataset, learner):
    methods = plans(CONFIG)["openml/zoo", learner].methods
    plan = Plan("held_out", 2, [replace(method, seeds=1) for method in methods])
    runs = [compare(data, plan) for data in (dataset, with_other_test_rows(dataset, 2))]
    before, after = ([row["structure"] for row in run if row["fold"] == 0] for run in runs)
    assert before == after
    assert len(before) == len(methods)
    assert any(before)


def test_a_fold_that_too_few_groups_leave_empty_is_refused(dataset):
    in_two_groups = replace(dataset, groups=np.arange(len(dataset.y)) % 2)
    with pytest.raises(InputError, match="toy in 3 folds has no fold 2"):
        score_cells(in_two_groups, "cart", ["Bo1"], [0], range(3), 3, READINGS)


BO5 = Method("Bo5", "best_of_k", "logistic", {"k": 5}, seeds=2)


def test_the_comparison_repeats_the_papers_cells(dataset):
    found = compare(dataset, Plan("held_out", 3, [BO5]))
    cells = score_cells(dataset, "logistic", ["Bo5"], range(2), range(3), 3, READINGS)
    assert [{key: row[key] for key in cells[0]} for row in found] == cells


def test_a_users_results_do_not_depend_on_the_files_name(dataset):
    runs = [compare(replace(dataset, name=name), Plan("own", 3, [BO5])) for name in "xy"]
    first, second = ([row["structure"] for row in run] for run in runs)
    assert first == second
    assert "g" in first[-1]


@pytest.mark.parametrize("batch", [{}, {"seeds": 7, "folds": 3, "methods": "apart"}])
def test_jobs_cover_each_cell_once(batch):
    study = CONFIG["best_of_k"] | {"batch": CONFIG["best_of_k"]["batch"] | batch}
    cells = [
        (whole.name, *cell)
        for whole in batches.table2_trees(CONFIG | {"best_of_k": study})
        for part in cutting.cut(whole, cutting.cells_of(whole))
        for cell in cutting.cells_of(part)
    ]
    assert len(cells) == len(set(cells)) == 105_000


def test_any_model_joins_beyond_by_its_name_and_sparse_rows_leave_out_only_dense_ones(tmp_path):
    frame = table(1200)[["kind"]]
    frame.insert(0, "note", [f"w{row // 2} about k{row % 4}" for row in range(1200)])
    lines = {
        "extra": {"model": "extra_trees", "options": {"n_estimators": 3}},
        "svc": {"model": "rbf_svc"},
    }
    config = CONFIG | {"beyond": CONFIG["beyond"] | {"methods": lines, "seeds": 1}}
    plan = plans(config)["openml/zoo", "none"]._replace(folds=2)
    dense, sparse = (
        prepared(tmp_path, ignore=["site", "noise"]),
        prepared(tmp_path, frame, text=["note"]),
    )
    for data, names in ((dense, {"extra", "svc"}), (sparse, {"extra"})):
        scores = compare(data, plan)
        assert {row["method"] for row in scores if row["accuracy"] > 0.7} == names
