"""The oldest and the newest versions that we allow. Needs a package index and a newer Python."""

import os
import sys

import pytest
from running import BIN, PROJECT, run

NEWER_PYTHON = os.environ.get("NEWER_PYTHON", "3.13")


def environment(folder, python, *pins):
    run([BIN / "uv", "venv", "--quiet", "--python", python, folder], PROJECT)
    install = [BIN / "uv", "pip", "install", "--quiet", "--python", folder]
    run([*install, PROJECT, "pytest", "hypothesis", *pins], PROJECT)
    return folder / "bin"


@pytest.fixture(scope="module", params=["oldest", "newest"])
def programs(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    if request.param == "oldest":
        return environment(folder, sys.executable, "scikit-learn==1.7.0")
    return environment(folder, NEWER_PYTHON, "scikit-learn>=1.10")


def test_saved_models_open(programs):
    run([programs / "pytest", "-p", "no:cacheprovider", "tests/models/test_portable.py"], PROJECT)
