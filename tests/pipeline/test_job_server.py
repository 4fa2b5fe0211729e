"""Jobs as forks of the server, asked for by stand-ins for Snakemake's script."""

import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from running import environment

from dichotomies.pipeline import job_server

MODULE = """
import os, pathlib, time
from dichotomies.errors import InputError

def write(): pathlib.Path("out").write_text(f"{os.getppid()} ANSWER")
def refuse(): raise InputError("No such column.")
def die(): os.kill(os.getpid(), 9)
def spread():
    import joblib
    pids = joblib.Parallel(2)(joblib.delayed(os.getpid)() for _ in range(2))
    pathlib.Path("out").write_text(str(pids[0]))
def linger(): pathlib.Path("pid").write_text(str(os.getpid())); time.sleep(60)
"""
SCRIPT = """
import sys, time
from dichotomies.pipeline import job_server, records
job = records.Job(f"logs/a/{sys.argv[1]}.log", f"hers.{sys.argv[1]}", {}, ["out"])
job_server.run(job, time.time_ns())
"""


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    (folder / "hers.py").write_text(MODULE)
    (folder / "logs/a").mkdir(parents=True)
    with job_server.serving(folder) as address:

        def start(function, **variables):
            env = environment() | address | {"PYTHONDONTWRITEBYTECODE": "1"} | variables
            command = [sys.executable, "-c", SCRIPT, function]
            return subprocess.Popen(command, cwd=folder, env=env, stderr=subprocess.PIPE, text=True)

        yield folder, start
    assert not Path(address[job_server.ADDRESS]).exists()


def test_a_fork_loads_the_code_as_it_is_now_and_gives_what_a_plain_job_gives(served):
    folder, start = served
    found = []
    for answer, variables in [("one", {}), ("other", {}), ("other", {job_server.ADDRESS: "gone"})]:
        (folder / "hers.py").write_text(MODULE.replace("ANSWER", answer))
        assert start("write", **variables).wait() == 0
        parent, written = (folder / "out").read_text().split()
        assert written == answer and (int(parent) == os.getpid()) == bool(variables)
        found.append(json.loads((folder / "results/a/records/write.json").read_text()))
        assert float((folder / "results/a/benchmarks/write.tsv").read_text().split()[-1]) > 10
    assert "hers.py" in found[1]["modules"]
    assert {*found[1]["modules"]} == {*found[2]["modules"]}
    assert found[1]["libraries"] == found[2]["libraries"]


def test_a_fork_that_fails_or_is_killed_fails_its_script_and_leaves_no_record(served):
    folder, start = served
    assert start("refuse").wait() == 1
    assert "No such column." in (folder / "logs/a/refuse.log").read_text()
    script = start("die")
    assert "was killed" in script.communicate()[1] and script.returncode == 1
    assert not [*folder.glob("results/a/records/[rd]*")]


def test_a_fork_ends_with_its_script(served):
    folder, start = served
    script = start("linger")
    while not ((pid := folder / "pid").exists() and pid.read_text()):
        assert script.poll() is None
        time.sleep(0.01)
    script.kill()
    wait_for_the_end_of(int(pid.read_text()))


def test_the_workers_that_a_job_started_end_with_it(served):
    folder, start = served
    assert start("spread").wait() == 0
    wait_for_the_end_of(int((folder / "out").read_text()))


def wait_for_the_end_of(pid):
    deadline = time.monotonic() + 30
    with suppress(psutil.NoSuchProcess):
        while psutil.Process(pid).status() != psutil.STATUS_ZOMBIE:
            assert time.monotonic() < deadline
            time.sleep(0.01)


def test_a_clusters_jobs_are_not_served(monkeypatch):
    monkeypatch.setenv(job_server.ADDRESS, "here")
    job_server.offer(100, is_local=False)
    assert job_server.ADDRESS not in os.environ
