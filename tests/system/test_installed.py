"""A user's first steps in an empty folder after each kind of install. Needs a package index."""

import json
import os
import re
import shutil
import sys

import pandas as pd
import pytest
from running import BIN, PROJECT, lend_compiled_code, planned, run

ENV = {key: value for key, value in os.environ.items() if not key.startswith("PYTHON")}
ENV["DICHOTOMIES_MIRROR"] = ""


@pytest.fixture(scope="module")
def venv(tmp_path_factory):
    folder = tmp_path_factory.mktemp("venv")
    run([sys.executable, "-m", "venv", "--without-pip", folder], folder)
    return folder


def install(package, venv):
    locked = ["--constraint", PROJECT / "requirements.txt", "--reinstall-package", "dichotomies"]
    run([BIN / "uv", "pip", "install", "--quiet", "--python", venv, *locked, package], venv, ENV)


def test_a_wheel_verifies_and_runs_the_example(venv, tmp_path):
    run([BIN / "uv", "build", "--quiet", "--out-dir", venv / "dist", PROJECT], venv, ENV)
    install(*(venv / "dist").glob("*.whl"), venv)
    lend_compiled_code(*venv.glob("lib/*/site-packages/dichotomies"))
    program = venv / "bin/dichotomies"
    checked = re.search(r"cells: (\d+) of \1 equal", run([program, "verify"], tmp_path, ENV))
    assert int(checked[1]) >= 280

    for name in ("config.yaml", "my_methods.py"):
        shutil.copy(PROJECT / "examples" / name, tmp_path)
    command = [program, "--configfile", "config.yaml"]
    run([*command, "--dry-run"], tmp_path, ENV)
    assert not (tmp_path / "results").exists()
    assert str(venv) in run(command, tmp_path, ENV)  # Snakemake names the Snakefile that it read
    results = tmp_path / "results/example/best-of-k"
    table = pd.read_csv(results / "table2_accuracy.csv").set_index(["dataset", "learner", "method"])
    assert len(table) == 2 * 3 * 4
    assert table.loc[("digits", "scaled", "outlier"), "mean"] > 0.9
    assert "outlier" in (results / "table3_seconds.md").read_text()
    assert (results / "figure3_accuracy_difference_bayes.png").exists()

    more = ["--dry-run", "--config", "best_of_k={heuristics: [outlier, centroid]}"]
    jobs = planned(run([*command, *more], tmp_path, ENV))
    assert jobs["best_of_k_cells"] == jobs["best_of_k_times"] == 2 * 3
    assert not {"best_of_k_density", "prepare"} & set(jobs)


def test_an_install_from_git_knows_its_commit(venv, tmp_path):
    install(f"git+{PROJECT.as_uri()}", venv)
    assert "redraw" in planned(run([venv / "bin/dichotomies", "redraw", "-n"], tmp_path, ENV))
    code = "from dichotomies.pipeline import origin\n"
    code += "origin.record_origin('o.json')"
    run([venv / "bin/python", "-c", code], tmp_path, ENV)
    commit = run(["git", "rev-parse", "HEAD"], PROJECT).strip()
    assert json.loads((tmp_path / "o.json").read_text())["commit"] == commit
