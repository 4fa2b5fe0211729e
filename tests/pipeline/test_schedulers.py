"""The generic profile's scripts, against stand-ins for each scheduler's commands."""

import json
import os
import sys

import pytest
from running import PROJECT, run

PROFILE = PROJECT / "workflow/profiles/generic"
ANSWERS = {
    "pbspro": ({"qsub": "echo 17.server"}, "17.server"),
    "torque": ({"qsub": "echo 17.server", "momctl": ""}, "17.server"),
    "sge": ({"qsub": "echo 17", "qconf": ""}, "17"),
    "lsf": ({"bsub": "echo 'Job <17> is submitted to queue <normal>.'"}, "17"),
}


def with_commands(folder, commands):
    for name, body in commands.items():
        (folder / name).write_text(f'#!/bin/sh\necho "$@" > asked\n{body}\n')
        (folder / name).chmod(0o755)
    return {"PATH": f"{folder}{os.pathsep}{os.defpath}"}


def submit(folder, commands, succeeds=True, **resources):
    job = {"threads": 1, "resources": {"mem_mb": 500, "runtime": 65} | resources}
    (folder / "job.sh").write_text(f"#!/bin/sh\n# properties = {json.dumps(job)}\ntrue\n")
    env = with_commands(folder, commands) | {"PATH": str(folder)}
    return run([sys.executable, PROFILE / "submit.py", "job.sh"], folder, env, succeeds).strip()


@pytest.mark.parametrize(
    ("scheduler", "request_"),
    [
        ("pbspro", "-l select=1:ncpus=1:mem=500mb -l walltime=1:05:00 -l place=excl"),
        ("torque", "-l nodes=1:ppn=1,mem=500mb,walltime=1:05:00 -n"),
        ("sge", "-l mem_free=500M,h_rt=1:05:00 -l exclusive=true"),
        ("lsf", "-n 1 -M 500MB -W 65 -x"),
    ],
)
def test_each_scheduler_is_asked_in_its_own_words(scheduler, request_, tmp_path):
    commands, number = ANSWERS[scheduler]
    assert submit(tmp_path, commands, placement="alone", site_options="-q short") == number
    assert (tmp_path / "asked").read_text().endswith(f".txt {request_} -q short job.sh\n")


@pytest.mark.parametrize("status", [0, 255])
def test_a_refusal_fails_with_its_reason(status, tmp_path):
    refusal = {"bsub": f"echo 'Too many jobs: 500. Job not submitted.'; exit {status}"}
    assert "Too many jobs" in submit(tmp_path, refusal, succeeds=False)


@pytest.mark.parametrize(
    ("number", "listing", "status"),
    [
        ("17.server", "17.server job me 0 R batch", "running"),
        ("17.server", "17.server job me 0 C batch", "success"),
        ("17", "170 0.5 job me r today", "success"),
        ("17", "17 0.5 job me Eqw today", "failed"),
        ("None", "", "failed"),
    ],
)
def test_the_status_follows_the_listing(number, listing, status, tmp_path):
    env = with_commands(tmp_path, {"qstat": f"echo '{listing}'"})
    assert run([PROFILE / "status.sh", number], tmp_path, env).strip() == status
