"""No lost work and no needless work, on a copy of the project that the tests may edit."""

import json
import os
import signal
import subprocess
import time

import pytest
import yaml
from project import CATALOGUE, CONFIG
from running import BIN, copy_project, environment, planned, run

from dichotomies.datasets.prepare import prepare
from dichotomies.files import read_rows
from dichotomies.studies.best_of_k.cells import score_cells

TARGET = "results/tiny/best-of-k/scores.csv"
TINY = {"datasets": ["builtin/wine"], "k": [1, 5], "seeds": 4, "folds": 2, "batch": {"seeds": 2}}


def command(project, *arguments, **changes):
    (project / "tiny.yaml").write_text(yaml.safe_dump({"run": "tiny", "best_of_k": TINY | changes}))
    return [BIN / "snakemake", "--cores", "1", *arguments, "--configfile", "tiny.yaml"]


def snakemake(project, *arguments, **changes):
    return run(command(project, *arguments, **changes), project, environment(project))


def parts(project):
    return sorted(project.glob("results/tiny/best-of-k/parts/**/seed*.csv"))


@pytest.fixture(scope="module")
def unbroken():
    wine = prepare("builtin/wine", CATALOGUE.recipe("builtin/wine", {}))
    cells = (["Bo1", "Bo5", "RPND"], range(4), range(2), 2, CONFIG["best_of_k"]["readings"])
    rows = [row for learner in ("cart", "logistic") for row in score_cells(wine, learner, *cells)]
    return sorted(tuple(map(str, row.values())) for row in rows)


@pytest.fixture(scope="module")
def resumed(tmp_path_factory, unbroken):
    """Killed while its third training job runs, and started again."""
    project = tmp_path_factory.mktemp("project")
    copy_project(project)  # with the code that `unbroken` compiled
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "start_new_session": True}
    process = subprocess.Popen(
        command(project, TARGET), cwd=project, env=environment(project), **quiet
    )
    while len(logs := list(project.glob("logs/tiny/best_of_k_cells/**/*.log"))) < 3:
        assert process.poll() is None
        time.sleep(0.01)
    os.killpg(process.pid, signal.SIGKILL)
    process.wait()

    running = max(logs, key=os.path.getmtime).relative_to(project / "logs/tiny/best_of_k_cells")
    half_written = project / "results/tiny/best-of-k/parts" / running.with_suffix(".csv")
    half_written.write_text("dataset,lear")
    finished = {part: part.stat().st_mtime_ns for part in parts(project) if part != half_written}
    snakemake(project, "--unlock")
    snakemake(project, TARGET)
    return project, finished


@pytest.fixture
def project(resumed):
    return resumed[0]


def test_a_killed_run_keeps_its_finished_jobs_and_gives_the_same_scores(resumed, unbroken):
    project, finished = resumed
    assert len(finished) == 2
    assert finished == {part: part.stat().st_mtime_ns for part in finished}
    assert sorted(tuple(row.values()) for row in read_rows(project / TARGET)) == unbroken


@pytest.mark.parametrize(("changes", "jobs"), [({"seeds": 5, "k": [5]}, 2), ({"seeds": 1}, 0)])
def test_a_changed_setting_trains_just_what_it_concerns(project, changes, jobs):
    plan = planned(snakemake(project, "--dry-run", TARGET, **changes))
    assert (plan.get("best_of_k_cells", 0), plan["collect_best_of_k_scores"]) == (jobs, 1)


@pytest.mark.parametrize(
    ("file", "jobs"),
    [
        ("kernels/cart_dense.py", 2),
        ("kernels/newton.py", 2),
        ("kernels/simd.py", 4),
        ("kernels/jit.py", 4),
        ("structure/heuristics/random_pair.py", 4),  # imported by its name, while the job runs
        ("tree_drawing.py", 0),
        ("pipeline/jobs.py", 0),
        ("studies/best_of_k/batches.py", 0),
    ],
)
def test_a_record_has_the_code_that_its_job_used_and_no_other(project, file, jobs):
    records = project.glob("results/tiny/records/best_of_k_cells/**/*.json")
    used = [f"dichotomies/{file}" in json.loads(each.read_bytes())["modules"] for each in records]
    assert (len(used), sum(used)) == (4, jobs)


def test_an_edit_reruns_just_what_used_the_code(project):
    source = project / "src/dichotomies/kernels/newton.py"
    before = source.read_bytes()
    source.write_bytes(before + b"EDITED = True\n")
    try:
        assert planned(snakemake(project, "--dry-run", TARGET))["best_of_k_cells"] == 2
    finally:
        source.write_bytes(before)


def test_one_cell_is_a_target(project, unbroken):
    cell = "results/tiny/best-of-k/parts/builtin/wine/logistic/Bo5/seed3_fold1.csv"
    snakemake(project, cell)
    (row,) = read_rows(project / cell)
    assert tuple(row.values())[:5] == ("wine", "logistic", "Bo5", "3", "1")
    assert tuple(row.values()) in unbroken
