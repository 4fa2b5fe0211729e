"""Stored runs: the check on reading, `verify` and `reuse`."""

import json
import shutil
from copy import deepcopy
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from edits import tiny_config, write_mine
from in_process import PAPERS, finish, run_jobs, stale_jobs, stored_tables
from project import CATALOGUE, CONFIG, PROJECT

from dichotomies.datasets.prepare import prepare
from dichotomies.errors import InputError
from dichotomies.files import read_rows
from dichotomies.pipeline import loaded_code
from dichotomies.pipeline.bundle import write_bundle
from dichotomies.pipeline.planned_rows import as_stored
from dichotomies.pipeline.planning import Planner
from dichotomies.pipeline.provenance import checksums
from dichotomies.pipeline.redrawing import draw, redraw_printed
from dichotomies.pipeline.retraining import StoredRun
from dichotomies.pipeline.stored_run import open_matching_run
from dichotomies.pipeline.verification import verify
from dichotomies.studies.best_of_k import rounding
from dichotomies.studies.registry import STEPS, STUDIES
from dichotomies.studies.sampling import Draw

REFERENCE = PROJECT / "results/reference"
FURTHER = {"heuristics": ["centroid"], "methods": ["multinomial"]}


def config_of(**first):
    return tiny_config(best_of_k=FURTHER | first, mental_images=FURTHER)


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder := tmp_path_factory.mktemp("finished"))
        patch.setattr(loaded_code, "loaded_modules", lambda *_: {})
        write_mine(folder)
        finish(config_of())
    return folder


@pytest.fixture
def run(finished, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(finished, tmp_path / "project"))
    monkeypatch.setattr(loaded_code, "loaded_modules", lambda *_: {})
    monkeypatch.delenv("DICHOTOMIES_MIRROR", raising=False)
    return Path("results/tiny")


def rewrite(folder, change=lambda config: None):
    """With checksums that fit, as a run of version 0.3 left them after a change of its config."""
    facts = json.loads((folder / "provenance.json").read_bytes())
    change(facts["config"])
    facts["checksums"] = checksums(folder, facts["studies"])
    (folder / "provenance.json").write_text(json.dumps(facts))


def verified(folder, **options):
    verify(folder, None, 0, (said := []).append, **options)
    return said


SAMPLED = [
    (f"{name}/{table.name}", table.values[-1])
    for name in PAPERS
    for table in STUDIES[name].tables
    if table.values and table.is_kept
]


def test_every_table_but_the_times_is_sampled_with_every_method(run):
    said = verified(run)
    assert [line.partition(":")[0] for line in said[:-2]] == [name for name, _ in SAMPLED]
    assert said[-2] == "Not checked: best-of-k/times, which depend on times."


def test_an_altered_value_fails_in_any_table(run):
    for name, column in SAMPLED:
        rows = pd.read_csv(run / f"{name}.csv", dtype=str)
        rows.assign(**{column: "5"}).to_csv(run / f"{name}.csv", index=False)
    with pytest.raises(InputError, match="has changed since"):
        verified(run)
    rewrite(run)
    with pytest.raises(InputError, match="not reproduced"):
        verify(run, None, 0, (said := []).append)
    assert said[-1].split(": ")[1].startswith("0 of ")


SPOILING = [
    {"seeds": 2},
    {"seeds": 4},
    {"folds": 3},
    {"k": [1, 5]},
    {"learners": ["cart"]},
    {"heuristics": []},
    {"datasets": ["builtin/wine"]},
]


@pytest.mark.parametrize("change", SPOILING, ids=str)
def test_rows_that_are_not_the_configs_are_refused_or_drawn_as_what_they_are(run, change):
    rewrite(run, lambda config: config["best_of_k"].update(change))
    for use in (
        verified,
        lambda folder: Planner(config_of() | {"run": "next", "reuse": str(folder)}),
        lambda folder: write_bundle(folder, config_of(), [], Path("bundle.zip")),
        lambda folder: draw("best-of-k", str(folder), config_of(**change), "table2_accuracy"),
    ):
        with pytest.raises(InputError, match=r"best-of-k/scores\.csv (lacks|has) rows"):
            use(run)
    assert as_stored(run, config_of(**change)) == config_of()


def test_a_spoiled_folder_is_redrawn_with_its_own_seeds_and_says_so(run):
    rewrite(run, lambda config: config["best_of_k"].update(seeds=77))
    redraw_printed("best-of-k", "table2_accuracy", str(run), CONFIG["style"])
    table = Path("results/redrawn/best-of-k/table2_accuracy.md").read_text()
    assert "not those of the run's config" in table and "77" not in table.partition("|")[0]


def test_a_strangers_run_imports_nothing_without_consent(run):
    for name in ("scores", "times"):
        file = run / f"best-of-k/{name}.csv"
        file.write_text(file.read_text().replace("multinomial", "theirs"))

    def theirs(config):
        config["methods"] = {"theirs": {"estimator": "no_such_module.run"}}
        config["best_of_k"]["methods"] = ["theirs"]

    rewrite(run, theirs)
    said = verified(run.rename("elsewhere"))
    assert any("Not checked: theirs" in line and "trust=true" in line for line in said)


def test_reused_rows_equal_trained_ones_and_only_the_rest_is_trained(run):
    config = config_of(seeds=4, k=[1, 2]) | {"run": "next"}
    names = [job.name for job in run_jobs(config | {"reuse": str(run)})]
    reused = stored_tables(config)
    assert "best_of_k_cells/own/mine/cart/Bo2/seed0-1_fold0-1" in names
    assert not [n for n in names if n.startswith(("mental_study/", "best_of_k_density/"))]
    notes = read_rows("results/next/best-of-k/reused.csv")
    assert [note["cells"] for note in notes] == ["12", "6", "12", "6", "3", "3"]
    assert all(int(note["checked"]) > 0 for note in notes)
    assert not stale_jobs(config | {"reuse": str(run)})
    run_jobs(config | {"run": "fresh"})
    for name, text in stored_tables(config | {"run": "fresh"}).items():
        assert reused[name] == text or name.endswith("reused"), name


@pytest.mark.parametrize("option", [{"categorical": ["batch"]}, {"ignore": ["batch"]}], ids=str)
def test_cells_of_another_matrix_are_trained_and_not_reused(run, option):
    config = config_of() | {"run": "next"}
    config["own"]["datasets"]["mine"] |= option
    run_jobs(config | {"reuse": str(run)}, ["best-of-k"])
    assert {note["table"] for note in read_rows("results/next/best-of-k/reused.csv")} == {
        "Figure 2"
    }
    run_jobs(config | {"run": "fresh"}, ["best-of-k"])
    scores = [
        read_rows(f"results/{name}/best-of-k/scores.csv") for name in ("next", "fresh", "tiny")
    ]
    assert scores[0] == scores[1] != scores[2]


def test_a_forged_cell_stops_a_run_that_reuses_it(run):
    rows = pd.read_csv(run / "best-of-k/scores.csv")
    rows.assign(accuracy=0.99).to_csv(run / "best-of-k/scores.csv", index=False)
    rewrite(run)
    with pytest.raises(InputError, match=r"method Bo1.*stored accuracy 0.99.*Remove `reuse`"):
        run_jobs(config_of() | {"run": "next", "reuse": str(run)})


def test_only_cells_of_the_same_settings_are_reused(run):
    def reused(**first):
        config = config_of(**first) | {"run": "next", "reuse": str(run)}
        return {job.name.partition("/")[0] for job in stale_jobs(config) if "_reuse/" in job.name}

    second, cells, density = (
        "mental_study_reuse",
        "best_of_k_cells_reuse",
        "best_of_k_density_reuse",
    )
    assert reused(seeds=9) == {second, cells, density}
    assert reused(folds=3) == {second, density}
    assert reused(readings=CONFIG["best_of_k"]["readings"] | {"prediction": "hard"}) == {second}


@pytest.fixture(scope="module")
def reference():
    return StoredRun(REFERENCE, open_matching_run(REFERENCE))


@pytest.mark.parametrize("learner", ["cart", "logistic"])
@pytest.mark.parametrize("change", ["one row", "a fraction of a row", "another tree"])
def test_only_close_calls_may_change_a_logistic_cell(reference, learner, change, monkeypatch):
    study, step = STEPS["best_of_k_cells"]
    led24 = prepare("builtin/led24", CATALOGUE.recipe("builtin/led24", {}))
    batch = step.any_batch(CONFIG, f"builtin/led24/{learner}", ["Bo1", "Bo5"]).only(
        seed=[7], fold=[3]
    )
    rows = reference.rows(study, study.tables[0])
    row = rows["led24", learner, "Bo5", "7", "3"]
    if change == "another tree":
        monkeypatch.setitem(row, "structure", "(0,(1,(2,(3,(4,(5,(6,(7,(8,9)))))))));")
    else:
        more = 1 / 500 if change == "one row" else 1e-6
        monkeypatch.setitem(row, "accuracy", str(float(row["accuracy"]) + more))

    def outcomes():
        return [outcome.is_equal for outcome in reference.retrained(step, batch, [led24])]

    assert outcomes() == [True, False]
    monkeypatch.setattr(rounding, "CLOSE_CALL", 0.1)
    assert change != "one row" or outcomes() == [True, learner == "logistic"]


@pytest.mark.parametrize(
    "name",
    ["mental_study", "compare", "best_of_k_variant", "mental_sensitivity", "mental_yardstick"],
)
def test_a_sample_of_the_reference_comes_out_again(reference, name, mirror):
    study, step = STEPS[name]
    small = {"openml/zoo": "openml/zoo.arff", "keel/iris": "keel/iris-5-fold.zip"}
    batches = [b for b in step.batches(deepcopy(reference.config)) if b.datasets[0] in small]
    draw = Draw(0, reference.facts["studies"][study.name]["packages"]["scikit-learn"])
    outcomes = []
    for batch in step.sample(batches, draw):
        (dataset,) = batch.datasets
        prepared = prepare(dataset, CATALOGUE.recipe(dataset, {}), mirror / small[dataset])
        outcomes += reference.retrained(step, batch, [prepared])
    assert outcomes and [outcome.cell for outcome in outcomes if not outcome.is_equal] == []


def test_a_row_that_stands_twice_is_refused(run):
    lines = (file := run / "best-of-k/scores.csv").read_text().splitlines(True)
    file.write_text("".join([*lines, lines[-1]]))
    rewrite(run)
    with pytest.raises(InputError, match="has a row twice"):
        verified(run)


def test_a_study_without_settings_verifies(run, monkeypatch):
    monkeypatch.setitem(STUDIES, "sizes", replace(STUDIES["beyond"], name="sizes"))
    assert "equal" in verified(run)[-1]
