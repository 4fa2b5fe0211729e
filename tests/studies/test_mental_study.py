from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from project import CATALOGUE, CONFIG
from sklearn import metrics
from sklearn.model_selection import PredefinedSplit, cross_val_score

from dichotomies import DRASiWClassifier, HierarchicalDRASiWClassifier
from dichotomies.datasets.catalogue import DOWNLOADS
from dichotomies.datasets.dataset import Dataset, stratified_folds
from dichotomies.datasets.prepare import prepare
from dichotomies.errors import InputError
from dichotomies.evaluation.folds import Fold, folds_of
from dichotomies.evaluation.grid import Reading, Tuning, f1_score, grid_points
from dichotomies.files import write_rows
from dichotomies.studies.beyond.drasiw_variants import nested_options, run_beyond
from dichotomies.studies.mental_images.examples import image_intensities, scored_splits
from dichotomies.studies.mental_images.experiment import (
    balanced_trees,
    permutation_seed,
    run_sensitivity,
    run_study,
    size_tree,
)

READINGS = CONFIG["mental_images"]["readings"]
GRID = {**CONFIG["mental_images"]["grid"], "bits": [2, 8], "levels": [4, 16]}
MODELS = {"flat": DRASiWClassifier, "hierarchical": HierarchicalDRASiWClassifier}


@pytest.fixture(scope="module")
def dataset():
    """The first class has one row, so one fold trains without it."""
    rng = np.random.default_rng(0)
    y = np.repeat(np.arange(5), [1, 10, 20, 30, 40])
    values = rng.normal(size=(5, 4))[y] + rng.normal(size=(len(y), 4))
    numeric = np.zeros(4, bool)
    return Dataset("toy", list("abcde"), values, y, numeric, numeric, stratified_folds(y, 5), {})


def study(dataset, grid=GRID, readings=READINGS):
    tables = run_study(dataset, grid, readings, permutations=2, sampled_trees=4)
    return {name: pd.DataFrame(rows) for name, rows in tables.items()}


@pytest.fixture(scope="module")
def tables(dataset):
    return study(dataset)


@given(st.integers(0, 10**6), st.sampled_from(["macro", "weighted"]))
def test_f1_is_scikit_learns(seed, average):
    truth, predicted = np.random.default_rng(seed).integers(0, 7, (2, 9))
    expected = metrics.f1_score(truth, predicted, average=average)
    assert f1_score(truth, predicted, average) == pytest.approx(expected)


def test_each_score_is_that_of_the_public_classifier(dataset, tables):
    assert len(tables["scores"]) == 3 * 2 * 5
    for row in tables["scores"].itertuples():
        split = dataset.split(dataset.given_folds == row.fold)
        labels = np.array(dataset.classes)
        model = MODELS[row.system](row.bits, row.levels, random_state=permutation_seed(dataset))
        predicted = model.fit(split.X_train, labels[split.y_train]).predict(split.X_test)
        truth = labels[split.y_test]
        assert row.f1 == pytest.approx(metrics.f1_score(truth, predicted, average="macro"))
        assert row.accuracy == np.mean(predicted == truth)
        assert row.structure == ("" if row.system == "flat" else model.structure_.to_newick())


def test_each_selection_takes_its_best_point(tables):
    grid, scores = tables["grid"], tables["scores"]
    inner = grid.groupby(["fold", "bits", "levels"]).inner_f1.mean()
    for row in scores.query("selection == 'nested'").itertuples():
        assert inner[row.fold, row.bits, row.levels] == inner[row.fold].max()
    best = grid.groupby(["system", "bits", "levels"]).f1.mean().groupby("system").max()
    means = scores.groupby(["selection", "system"]).f1.mean()
    for system in MODELS:
        assert means[f"test_{system}", system] == pytest.approx(best[system])


def test_trees_and_permutations_are_compared_at_the_nested_point(tables):
    nested = tables["scores"].query("selection == 'nested' and system == 'hierarchical'")
    chosen = tables["trees"].query("kind == 'score'")
    assert (
        chosen[["structure", "f1"]].values.tolist() == nested[["structure", "f1"]].values.tolist()
    )
    first, second = (
        list(f1) for _, f1 in tables["permutations"].groupby("permutation").f1_hierarchical
    )
    assert first == nested.f1.tolist() != second


@pytest.mark.parametrize("fold", [0, 3])
def test_test_rows_change_no_nested_choice(dataset, tables, fold):
    test = dataset.given_folds == fold
    values, y = dataset.values.copy(), dataset.y.copy()
    values[test], y[test] = -50 * values[test], y[test][::-1]
    changed = study(replace(dataset, values=values, y=y))
    for table, rows, columns in [
        ("scores", "selection == 'nested'", ["bits", "levels", "structure"]),
        ("grid", "bits > 0", ["inner_f1"]),
    ]:
        before, after = (t[table].query(f"fold == {fold} and {rows}") for t in (tables, changed))
        assert before[columns].equals(after[columns])
        assert not before.f1.equals(after.f1)


def test_a_cell_is_the_same_alone_and_in_a_batch(dataset, tables):
    alone = study(dataset, {**GRID, "bits": [8], "levels": [16]})["grid"]
    assert alone.equals(tables["grid"].query("bits == 8 and levels == 16").reset_index(drop=True))


def test_variants_that_share_passes_equal_separate_studies(dataset):
    variants = {**CONFIG["sensitivity"]["mental_images"], "weighted": {"f1": "weighted"}}
    shared = pd.DataFrame(run_sensitivity(dataset, GRID, READINGS, variants))
    for name, rows in shared.groupby("variant"):
        alone = study(dataset, readings=READINGS | variants[name])["scores"]
        assert rows.f1.tolist() == alone.f1.tolist()
    assert shared.groupby("variant").f1.sum().nunique() > 5


def test_grid_choice_equals_cross_validated_classifiers(dataset):
    X, y = dataset.values, dataset.y
    folds = PredefinedSplit(stratified_folds(y, GRID["inner_folds"]))

    def f1(point):
        models = [Model(*point, random_state=7) for Model in MODELS.values()]
        return np.mean([cross_val_score(m, X, y, cv=folds, scoring="f1_macro") for m in models])

    assert Tuning(Fold.whole(dataset), GRID, [Reading()], 7).best(Reading()) == max(
        grid_points(X, GRID), key=f1
    )


def test_the_cost_rule_drops_expensive_points_but_never_all():
    X = np.zeros((10, 2))
    assert grid_points(X, {**GRID, "max_lookups": 40}) == [(2, 4), (8, 4), (8, 16)]
    assert grid_points(X, {**GRID, "max_lookups": 1}) == [(8, 4)]


@pytest.mark.parametrize(("classes", "count"), [(2, 1), (3, 3), (4, 3), (5, 30), (6, 90), (7, 100)])
def test_balanced_trees_are_enumerated_or_sampled(classes, count):
    trees = balanced_trees(classes, 100, seed=0)
    assert len(set(trees)) == len(trees) == count
    assert all(abs(len(a) - len(b)) <= 1 for tree in trees for a, b in tree.splits())


def test_size_tree_parts_rare_from_frequent_classes():
    assert size_tree(np.array([50, 1, 40, 2, 3])).to_nested() == (((0, 2), 4), (1, 3))


def test_examples_use_the_labels(dataset):
    splits = pd.DataFrame(scored_splits(dataset, 16, READINGS))
    assert splits.groupby("depth").size().tolist() == [10, 3 + 1, 1]
    assert splits.query("depth == 0")["first"].str.fullmatch(r'\["[a-e]", "[a-e]"\]').all()
    image = pd.DataFrame(image_intensities(dataset, 2048, ["c"]))
    scaled = (dataset.values - dataset.values.min(axis=0)) / np.ptp(dataset.values, axis=0)
    assert image.intensity.values == pytest.approx(scaled[dataset.y == 2].mean(axis=0), abs=1e-3)
    with pytest.raises(InputError, match=r"names the classes \['z'\]"):
        image_intensities(dataset, 16, ["a", "z"])


def test_shuttles_root_parts_the_three_rarest_classes_from_the_rest(mirror):
    name = "keel/shuttle"
    (file,) = CATALOGUE.files(name, {})
    shuttle = prepare(name, CATALOGUE.recipe(name, {}), file.replace(DOWNLOADS, str(mirror)))
    root = [row for row in scored_splits(shuttle, 2048, READINGS) if row["depth"] == 0]
    assert len(root) == 35
    assert (root[0]["first"], root[0]["second"]) == ('["2", "6", "7"]', '["1", "3", "4", "5"]')


def test_options_are_chosen_without_test_rows_and_match_the_classifier(dataset):
    fold, grid = [*folds_of(dataset, 5)][1], {**GRID, "max_lookups": 2000}
    split = fold.split
    results = list(nested_options(fold, grid, 3, "macro"))
    for _, f1, options in results:
        model = DRASiWClassifier(**options._asdict(), random_state=3).fit(*split[:2])
        assert f1 == f1_score(split.y_test, model.predict(split.X_test))
    changed = nested_options(
        replace(fold, encode=lambda *rows: split._replace(X_test=-split.X_test)), grid, 3, "macro"
    )
    for (_, f1, options), (_, other_f1, other_options) in zip(results, changed, strict=True):
        assert options == other_options
        assert f1 > other_f1


def test_beyond_lists_the_papers_systems_and_the_forest(dataset, tables, tmp_path):
    write_rows(tmp_path / "scores.csv", tables["scores"].to_dict("records"))
    grid = {**GRID, "max_lookups": 500}
    rows = pd.DataFrame(run_beyond(dataset, [tmp_path / "scores.csv"], grid, READINGS, "held_out"))
    assert rows.groupby("variant").fold.nunique().tolist() == [5] * 7
    nested = tables["scores"].query("selection == 'nested'")
    assert rows[rows.variant.isin(MODELS)].f1.tolist() == nested.f1.tolist()
    assert rows.query("variant == 'random forest'").f1.mean() > 0.4
