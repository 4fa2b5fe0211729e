"""Whatever has happened to a run's folder, the next run ends as a fresh one would."""

import os
import random
import shutil
from contextlib import nullcontext
from inspect import signature
from itertools import product
from pathlib import Path
from pkgutil import resolve_name

import pytest
from edits import edited, schema_leaves, tiny_config, write_mine
from hypothesis import given
from hypothesis import strategies as st
from in_process import run_jobs, stale_jobs, stored_tables
from project import CONFIG

from dichotomies.datasets.fingerprints import matrix_hash
from dichotomies.files import read_rows
from dichotomies.pipeline import cutting, jobs, loaded_code, measuring
from dichotomies.pipeline.planning import Planner
from dichotomies.pipeline.report_jobs import ReportJobs
from dichotomies.pipeline.staleness import inputs_of
from dichotomies.seeds import seed_for
from dichotomies.studies.registry import STEPS, STUDIES
from dichotomies.studies.study import Batch

FIRST = ["best-of-k"]


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    """Edits to the code have tests of their own."""
    (folder := tmp_path / "project").mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setattr(loaded_code, "loaded_modules", lambda *_: {})
    write_mine(folder)
    return folder


def fresh(config, studies):
    config = config | {"run": "fresh"}
    shutil.rmtree("results/fresh", ignore_errors=True)
    run_jobs(config, studies)
    return stored_tables(config, studies)


def hashed_rows(function, datasets, keywords, tables, real=measuring.rows_by_table):
    """In place of training, rows that show all that a step's function was given."""
    if function.endswith("copy_default"):
        return real(function, datasets, keywords, tables)
    given = {key: value for key, value in keywords.items() if key != "path"}
    given["scores"] = [read_rows(file) for file in given.get("scores", [])]
    axes = [given.pop(key) for key in ("methods", "seeds", "folds")] if "folds" in given else []
    value = seed_for(function, [*map(matrix_hash, datasets)], repr(given))
    about = {"dataset": datasets[0].name if datasets else "", "learner": given.get("learner")}
    rows = [
        about | dict(zip(("method", "seed", "fold"), cell, strict=False)) | {"accuracy": value}
        for cell in product(*axes)
    ]
    return dict.fromkeys(tables, rows)


def delete_some(pattern, rng):
    files = sorted(Path("results/tiny").glob(pattern))
    for file in rng.sample(files, min(3, len(files))):
        shutil.rmtree(file) if file.is_dir() else file.unlink()


MISHAPS = [
    lambda config, rng: write_mine(Path(), rng.randrange(9)),
    lambda config, rng: delete_some("*/parts", rng),
    lambda config, rng: delete_some("*/parts/**/*.csv", rng),
    lambda config, rng: delete_some("prepared/*/*", rng),
    lambda config, rng: delete_some("records/**/*.json", rng),
    lambda config, rng: Path("results/tiny/best-of-k/scores.csv").write_text("dataset\n"),
    lambda config, rng: run_jobs(config, STUDIES, failing=rng.choice),
    lambda config, rng: None,
]


def test_every_key_in_a_random_history_ends_like_a_fresh_run(monkeypatch):
    rng = random.Random(int(os.environ.get("DICHOTOMIES_TEST_SEED", 0)))
    monkeypatch.setattr(measuring, "rows_by_table", hashed_rows)
    monkeypatch.setattr(jobs, "threadpool_limits", nullcontext)
    # The checks for dependent rows would take most of the time.
    prepare = "dichotomies.datasets.own.prepare_own"
    monkeypatch.setattr("dichotomies.own.dependence_checks.examined", resolve_name(prepare))
    comparison = {"learners": ["cart"], "k": [1], "seeds": 2, "variants": {"a": {"trees": "fresh"}}}
    start = tiny_config(
        own={"rank": ["mine"]},
        sensitivity={"best_of_k": {"trees": comparison}, "mental_images": {"default": {}}},
        beyond={"methods": {"Bo1": {"model": "best_of_k"}}, "confirmation": []},
        many_classes={"datasets": ["builtin/wine"], "methods": ["kmeans3"]},
    )
    leaves = [*schema_leaves(start, [study.target for study in STUDIES.values()])]
    # How a file is read is the readers' matter. Here, that it is read again is enough.
    leaves = [leaf for leaf in leaves if leaf[0][:2] != ("own", "datasets")]
    config, untried = start, []
    run_jobs(config, STUDIES)
    for number, (path, node) in enumerate(rng.sample(leaves, len(leaves))):
        config = start if number % 6 == 0 else config  # or the run would grow and grow
        if not (changed := edited(config, path, node, rng)):
            untried.append(".".join(path))
            continue
        rng.choice(MISHAPS)(config := changed, rng)
        run_jobs(config, STUDIES)
        compared = [
            name for name, study in STUDIES.items() if study.target == path[0] or not number % 6
        ]
        assert stored_tables(config, compared) == fresh(config, compared), path
        assert not stale_jobs(config, STUDIES), path
    assert len(leaves) > 60 and len(untried) < len(leaves) / 8, untried


def trained_cells(ran):
    cells = [
        (job.arguments["prepared"][0], keywords["learner"], *cell)
        for job in ran
        if job.name.startswith("best_of_k_cells/") and (keywords := job.arguments["keywords"])
        for cell in product(*(keywords[axis] for axis in ("methods", "seeds", "folds")))
    ]
    assert len(cells) == len({*cells})
    return {*cells}


def test_a_run_grows_by_just_the_missing_cells_and_equals_a_fresh_one():
    config = tiny_config(best_of_k={"methods": ["extra_trees"], "seeds": 1})
    held = trained_cells(run_jobs(config, FIRST))
    for change in [
        {"seeds": 3, "methods": []},
        {"k": [1, 2, 3], "batch": {"seeds": 1, "folds": 1, "methods": "apart"}},
        {"datasets": ["builtin/iris", "own/mine"], "heuristics": ["centroid"]},
        {"seeds": 2, "k": [2], "learners": ["logistic"]},
        {"seeds": 4, "k": [3, 4], "batch": {"seeds": 9, "folds": 2, "methods": "together"}},
    ]:
        config["best_of_k"] |= change
        wanted = trained_cells(stale_jobs(config | {"run": "unused"}, FIRST))
        wanted = {(file.replace("unused", "tiny"), *cell) for file, *cell in wanted}
        assert trained_cells(run_jobs(config, FIRST)) == wanted - held
        assert stored_tables(config, FIRST) == fresh(config, FIRST)
        held |= wanted


@given(st.sets(st.tuples(st.sampled_from("abc"), st.integers(0, 6), st.integers(0, 3))), st.data())
def test_the_parts_hold_each_missing_cell_once_and_their_names_say_which(missing, data):
    sizes = {axis: data.draw(st.integers(1, 4)) for axis in ("method", "seed", "fold")}
    cells = {"method": [*"abc"], "seed": range(7), "fold": range(4)}
    batch = Batch("a/b", [], {}, cells, sizes=sizes)
    parts = [*cutting.cut(batch, missing)]
    assert sorted(cell for part in parts for cell in cutting.cells_of(part)) == sorted(missing)
    for part in parts:
        assert all(len(part.cells[axis]) <= size for axis, size in sizes.items())
        assert cutting.named_part(batch, cutting.name_of_part(part)) == part


def test_a_renamed_project_or_a_date_in_the_future_repeats_nothing(here, monkeypatch):
    def config(folder):
        return tiny_config(own={"datasets": {"mine": {"path": str(folder / "mine.csv")}}})

    run_jobs(config(here), FIRST)
    monkeypatch.chdir(moved := here.rename(here.with_name("moved")))
    os.utime("mine.csv", (4e9, 4e9))
    assert not stale_jobs(config(moved), FIRST)
    assert inputs_of(Planner(config(moved)).prepare("own/mine"), is_stale=False) == []


def test_a_record_of_an_earlier_version_never_holds():
    run_jobs(config := tiny_config(), FIRST)
    record = Path("results/tiny/records/collect_best_of_k_scores.json")
    record.write_text(record.read_text().replace('"format_version": 3', '"format_version": 2'))
    assert [job.name for job in stale_jobs(config, FIRST)] == ["collect_best_of_k_scores"]


def test_times_from_a_busy_machine_do_not_pass_for_an_idle_ones():
    run_jobs(config := tiny_config(), FIRST)
    config["best_of_k"]["idle_machine"] = True
    rules = {job.name.partition("/")[0] for job in stale_jobs(config, FIRST)}
    assert rules == {"best_of_k_times", "collect_best_of_k_times"}


def test_a_download_is_an_input_only_while_it_is_missing():
    job = Planner(CONFIG).prepare("openml/zoo")
    (file,) = map(Path, inputs_of(job, is_stale=True))
    file.parent.mkdir(parents=True)
    file.touch()
    assert inputs_of(job, is_stale=True) == []


@pytest.mark.parametrize(
    ("target", "rules"),
    [
        ("best_of_k_figure1", {}),
        ("best_of_k_figure2", {"prepare": 1, "best_of_k_density": 2}),
        ("best_of_k_table1", {"prepare": 15, "best_of_k_datasets": 1}),
        ("best_of_k_table3", {"prepare": 15, "best_of_k_times": 30}),
        ("mental_images_table1", {"prepare": 1, "mental_splits": 1}),
        ("mental_images_figure1", {"prepare": 1, "mental_intensities": 1}),
    ],
)
def test_a_table_or_figure_plans_only_what_it_needs(target, rules):
    planner = Planner(CONFIG)
    (job,) = [
        ReportJobs(planner).printed(study, printed)
        for study in STUDIES.values()
        for printed in study.printed
        if f"{study.target}_{printed.number}" == target
    ]
    names = [each.name.partition("/")[0] for each in planner.leading_to(job.inputs)]
    assert {name: names.count(name) for name in names if "collect" not in name} == rules


@pytest.mark.parametrize("name", STEPS)
def test_each_step_names_a_function_that_takes_its_batches(name):
    further = {"heuristics": ["centroid"], "methods": ["extra_trees"]}
    config = tiny_config(best_of_k=further, mental_images=further, own={"rank": ["mine"]})
    study, step = STEPS[name]
    batches = [*step.batches(config)]
    assert len({(b.name, *b.cells.get("method", ())) for b in batches}) == len(batches) > 0
    for batch in batches:
        signature(resolve_name(study.path_of(step.function))).bind(
            *batch.datasets, **batch.keywords, **batch.needs
        )
