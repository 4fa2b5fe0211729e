"""Running the workflow as a user does."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from dichotomies.files import read_rows

PROJECT = Path(__file__).parents[1]
BIN = Path(sys.executable).parent
SCORES = ["best-of-k/scores.csv", "best-of-k/density.csv", "mental-images/scores.csv"]


def environment(project=PROJECT):
    path = f"{BIN}{os.pathsep}{os.environ['PATH']}"
    return os.environ | {"PATH": path, "PYTHONPATH": str(project / "src"), "DICHOTOMIES_MIRROR": ""}


def copy_project(folder):
    """One that a test may edit."""
    for name in ("src", "workflow", "config", "profiles", "data/published", "results/reference"):
        shutil.copytree(PROJECT / name, folder / name)
    shutil.copy(PROJECT / "Snakefile", folder)


def lend_compiled_code(package):
    """To an installed copy, which would compile for a minute. numba goes by its sources' dates."""
    source = PROJECT / "src/dichotomies"
    for file in source.rglob("*.nb[ic]"):
        (copy := package / file.relative_to(source)).parent.mkdir(exist_ok=True)
        shutil.copy(file, copy)
    for file in package.rglob("*.py"):
        if (original := source / file.relative_to(package)).exists():
            shutil.copystat(original, file)


def run(command, folder, env=None, succeeds=True):
    """What the command printed."""
    merged = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    done = subprocess.run(command, cwd=folder, env=env or environment(), text=True, **merged)
    assert (done.returncode == 0) == succeeds, done.stdout[-6000:]
    return done.stdout


def planned(output):
    """Jobs per rule, from Snakemake's first table of jobs."""
    table = re.search(r"Job stats:\n.*\n-.*\n((?:.+\n)+?)total", output)
    assert table or "Nothing to be done" in output, output[-3000:]
    lines = table[1].splitlines() if table else []
    return {name: int(count) for name, count in map(str.split, lines)}


def scores(results):
    return {name: read_rows(results / name) for name in SCORES}
