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


def run(command, folder, env=None, succeeds=True):
    """What the command printed."""
    merged = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    done = subprocess.run(command, cwd=folder, env=env or environment(), text=True, **merged)
    assert (done.returncode == 0) == succeeds, done.stdout[-6000:]
    return done.stdout


def planned(output):
    """Jobs per rule, from Snakemake's first table of jobs."""
    table = re.search(r"Job stats:\n.*\n-.*\n((?:.+\n)+?)total", output)
    return (
        {name: int(count) for name, count in map(str.split, table[1].splitlines())} if table else {}
    )


def scores(results):
    return {name: read_rows(results / name) for name in SCORES}
