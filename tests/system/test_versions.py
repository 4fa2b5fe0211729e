"""The oldest and the newest versions that we allow. Needs a package index and a newer Python."""

import os
import sys

import pytest
from running import BIN, PROJECT, environment, planned, run
from sklearn.datasets import load_iris

NEWER_PYTHON = os.environ.get("NEWER_PYTHON", "3.13")


def installed(folder, python, *pins):
    run([BIN / "uv", "venv", "--quiet", "--python", python, folder], PROJECT)
    install = [BIN / "uv", "pip", "install", "--quiet", "--python", folder]
    run([*install, f"{PROJECT}[onnx]", "onnxruntime", "pytest", "hypothesis", *pins], PROJECT)
    return folder / "bin"


@pytest.fixture(scope="module", params=["oldest", "newest"])
def programs(request, tmp_path_factory):
    """Their folder, and the environment to run them in."""
    folder = tmp_path_factory.mktemp(request.param)
    if request.param == "oldest":
        pins = "onnx==1.17.0", "scikit-learn==1.7.0", "snakemake==9.23.0"
        return installed(folder, sys.executable, *pins), environment()
    # That Python has no compiled code yet, and this halves the wait.
    unoptimised = {"NUMBA_OPT": "0", "NUMBA_CACHE_DIR": str(tmp_path_factory.mktemp("compiled"))}
    return installed(folder, NEWER_PYTHON, "scikit-learn>=1.10"), environment() | unoptimised


def test_models_are_saved_and_exported(programs):
    tests = [
        "tests/models/test_portable.py",
        "tests/models/test_round_trips.py::test_options_of_only_some_versions",
        "tests/models/test_export.py::test_steps_give_the_same_bits",
    ]
    folder, env = programs
    run([folder / "pytest", "-p", "no:cacheprovider", *tests], PROJECT, env)


def test_snakemake_reruns_by_content(programs, tmp_path):
    table, file = load_iris(as_frame=True).frame, tmp_path / "iris.csv"
    first = "datasets: [own/iris], learners: [cart], k: [1], seeds: 1, folds: 2, batch: {folds: 2}"
    folder, env = programs
    command = [folder / "dichotomies", scores := "results/papers/best-of-k/scores.csv"]
    command += ["--config", f"best_of_k={{{first}}}", "own={datasets: {iris: {path: iris.csv}}}"]
    table.to_csv(file, index=False)
    run(command, tmp_path, env)
    before = (tmp_path / scores).read_text()
    file.touch()
    assert "Nothing to be done" in run(command, tmp_path, env)
    table[::2].to_csv(file, index=False)
    os.utime(file, (1e9, 1e9))
    assert planned(run(command, tmp_path, env))["best_of_k_cells"] == 1
    assert (tmp_path / scores).read_text() != before
