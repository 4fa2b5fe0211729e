"""Whatever has happened to a run's folder, the next run ends as a run from scratch would."""

import os
import random
import shutil
import sys
from pathlib import Path

import pytest
import yaml
from edits import edited, schema_leaves, tiny_config
from in_process import run_jobs
from running import BIN, PROJECT, copy_project, environment, planned, run
from sklearn.datasets import load_wine

RESULTS = "results/tiny/best-of-k"
SCORES = f"{RESULTS}/scores.csv"
MODULE = """
import os
from dichotomies import Dichotomy
from .helper import PLACE

def build(nodes, rng):
    assert not os.environ.get("FAIL"), "as the test asked"
    return Dichotomy.from_splitter(nodes.classes, lambda classes: [classes[PLACE % len(classes)]])
"""
SCRATCH = """
import in_process, yaml
in_process.run_jobs(yaml.safe_load(open("tiny.yaml")), ["best-of-k"])
"""


class Tiny:
    """A user's folder. Each of her edits changes the scores."""

    def __init__(self, folder, project):
        self.folder, self.project, self.edits = folder, project, 0
        self.table = load_wine(as_frame=True).frame.iloc[:, [0, 1, -1]]
        self.table.insert(0, "other", [row % 3 for row in range(len(self.table))])
        self.config = tiny_config(
            learners={"near": {"estimator": "sklearn.neighbors.KNeighborsClassifier"}},
            heuristics={"mine": "hers.trees.build"},
            own={"datasets": {"wine": {"path": "wine.csv", "target": "target"}}},
            best_of_k={"datasets": ["own/wine"], "learners": ["near"], "heuristics": ["mine"]}
            | {"batch": {"seeds": 9, "folds": 9, "methods": "together"}},
            mental_images={"datasets": []},
        )
        (folder / "hers").mkdir(parents=True)
        (folder / "hers/trees.py").write_text(MODULE)
        self.edit_helper()
        self.edit_data()

    def edit_data(self):
        self.table = self.table.iloc[1:]
        self.table.to_csv(self.folder / "wine.csv", index=False)

    def edit_helper(self):
        self.edits += 1
        (self.folder / "hers/helper.py").write_text(f"PLACE = {self.edits}\n")

    def edit_option(self):
        self.config["learners"]["near"]["options"] = {"n_neighbors": 11}

    def edit_target(self):
        self.config["own"]["datasets"]["wine"]["target"] = "other"

    def edit_package(self):
        seeds = self.project / "src/dichotomies/seeds.py"
        seeds.write_text(seeds.read_text().replace(">> 1", ">> 2"))

    def edit_scores(self):
        with (self.folder / SCORES).open("a") as file:
            file.write("wine,near,Bo1,9,9,1.0,\n")

    def old_dates(self):
        hers = [self.folder / "wine.csv", self.folder / "hers/helper.py"]
        for file in [*hers, self.project / "src/dichotomies/seeds.py"]:
            os.utime(file, (1e9, 1e9))

    def lost_notes(self):
        shutil.rmtree(self.folder / ".snakemake")

    def lost_record(self):
        min(self.folder.glob("results/tiny/records/best_of_k_cells/**/*.json")).unlink()

    def damaged_record(self):
        max(self.folder.glob("results/tiny/records/best_of_k_cells/**/*.json")).write_text("{")

    def failed_job(self):
        forced = ["--forcerun", "prepare", "--keep-going"]
        assert "as the test asked" in self.run(SCORES, *forced, succeeds=False, FAIL="1")

    def moved(self):
        copy = self.folder.with_name(self.folder.name + "-moved")
        self.folder = shutil.copytree(self.folder, copy)

    def run(self, *arguments, folder=None, succeeds=True, before=(), **variables):
        folder = folder or self.folder
        (folder / "tiny.yaml").write_text(yaml.safe_dump(self.config))
        command = [*before, BIN / "dichotomies", *arguments, "--configfile", "tiny.yaml"]
        variables["PYTHONDONTWRITEBYTECODE"] = ""  # cached bytecode can go stale too
        return run(command, folder, environment(self.project) | variables, succeeds)

    def from_scratch(self, folder):
        """In one process, which is quicker than Snakemake and shares nothing with it."""
        shutil.copytree(self.folder / "hers", folder / "hers")
        for name in ("wine.csv", "tiny.yaml"):
            shutil.copy(self.folder / name, folder)
        path = os.pathsep.join(map(str, [self.project / "src", PROJECT / "tests"]))
        run([sys.executable, "-c", SCRATCH], folder, environment() | {"PYTHONPATH": path})
        return (folder / SCORES).read_text()


@pytest.fixture
def tiny(tmp_path):
    copy_project(tmp_path / "project")
    return Tiny(tmp_path / "hers", tmp_path / "project")


def test_a_random_history_ends_like_a_run_from_scratch(tiny, tmp_path):
    rng = random.Random(int(os.environ.get("DICHOTOMIES_TEST_SEED", 0)))
    edits = [name for name in vars(Tiny) if name.startswith("edit_")]
    mishaps = ["lost_notes", "lost_record", "damaged_record", "failed_job", "moved", "old_dates"]
    tiny.run(SCORES)
    # One edit at a time, since the rerun for one could hide that another went unnoticed.
    for edit, mishap in zip(rng.sample(edits, 6), rng.sample(mishaps, 6), strict=True):
        getattr(tiny, edit)()
        before = (tiny.folder / SCORES).read_text()
        tiny.old_dates()
        getattr(tiny, mishap)()
        tiny.run(SCORES)
        after = (tiny.folder / SCORES).read_text()
        assert before != after == tiny.from_scratch(tmp_path / edit), (edit, mishap)

    tiny.moved()
    tiny.lost_notes()
    assert "Nothing to be done" in tiny.run(SCORES)
    tiny.edit_helper()
    assert planned(tiny.run(SCORES, "--dry-run")) == {
        "best_of_k_cells": 1,
        "collect_best_of_k_scores": 1,
    }
    (tiny.folder / "wine.csv").unlink()
    assert "no file at wine.csv" in tiny.run(SCORES, succeeds=False)


def test_edits_to_the_config_end_like_a_run_from_scratch(tiny, monkeypatch):
    rng = random.Random(int(os.environ.get("DICHOTOMIES_TEST_SEED", 0)))
    monkeypatch.chdir(tiny.folder)
    tiny.config |= {"heuristics": {}, "best_of_k": tiny.config["best_of_k"] | {"heuristics": []}}
    leaves = dict(schema_leaves(tiny.config, ["best_of_k"]))
    readings = [path for path in leaves if path[1] == "readings"]
    paths = [*(("best_of_k", key) for key in ("seeds", "k", "folds")), rng.choice(readings)]
    tiny.run(SCORES)
    for path in rng.sample(paths, len(paths)):
        if path in readings:
            shutil.rmtree(f"{RESULTS}/parts")
        tiny.config = edited(tiny.config, path, leaves[path], rng)
        tiny.run(SCORES)
        fresh = tiny.config | {"run": path[-1]}
        run_jobs(fresh, ["best-of-k"])
        assert Path(SCORES).read_text() == Path(SCORES.replace("tiny", path[-1])).read_text(), path


def test_a_drawing_that_failed_once_is_made_up_for(tiny):
    tiny.run("best_of_k_figure3")
    figure = tiny.folder / RESULTS / "figure3_accuracy_difference.png"
    old = figure.read_bytes()
    tiny.edit_target()
    tiny.config["command"] = {"overwrite": True}
    tiny.run(SCORES)
    small_files = ["sh", "-c", 'ulimit -f 20 && exec "$@"', "sh"]
    tiny.run("best_of_k_figure3", succeeds=False, before=small_files)
    assert planned(tiny.run("best_of_k_figure3")) == {"best_of_k_figure3": 1}
    assert figure.read_bytes() != old
