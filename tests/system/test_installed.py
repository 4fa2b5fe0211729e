"""The demo in an empty folder after each kind of install. Needs a package index."""

import os
import sys

import pytest
from running import PROJECT, run


@pytest.fixture(scope="module")
def venv(tmp_path_factory):
    folder = tmp_path_factory.mktemp("venv")
    run([sys.executable, "-m", "venv", folder], folder)
    return folder


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_package_runs_the_demo(source, venv, tmp_path):
    env = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
    package = f"git+{PROJECT.as_uri()}"
    if source == "wheel":
        run([sys.executable, "-m", "build", "--outdir", venv / "dist", PROJECT], venv, env)
        (package,) = (venv / "dist").glob("*.whl")
    pip = [venv / "bin/pip", "--quiet"]
    run([*pip, "uninstall", "--yes", "dichotomies"], venv, env)
    run([*pip, "install", "--constraint", PROJECT / "requirements.txt", package], venv, env)

    command = [venv / "bin/dichotomies", "--demo"]
    run([*command, "--dry-run"], tmp_path, env)
    assert not (tmp_path / "results").exists()
    assert str(venv) in run(command, tmp_path, env)  # Snakemake names the Snakefile that it read
    assert "Best-of-K" in (tmp_path / "results/demo/report.html").read_text()
