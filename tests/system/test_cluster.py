"""Runs through both profiles. Needs a running SLURM, with its PBS commands for `generic`."""

import os
import re
import shutil
from copy import deepcopy

from in_process import run_jobs
from project import CONFIG
from running import BIN, PROJECT, environment, planned, run, scores
from snakemake.utils import update_config

from dichotomies.files import read_rows, read_yaml

DEMO = [BIN / "dichotomies", "--demo"]
EAGER = ["--seconds-between-status-checks=2", "--slurm-init-seconds-before-status-checks=4"]


STAND_INS = {
    "sbatch": "echo 17",
    "scontrol": "echo 'MinJobAge = 60 sec'",
    "squeue": "true",  # it has forgotten the job
    "sacct": "case \"$*\" in *State*) echo '17|FAILED' ;; esac",
}


def test_a_failed_job_that_has_left_squeue_is_reported(tmp_path):
    """Under the profile's own first wait, which decides whether sacct is asked.

    It comes first, since it waits while the quick tests compile the kernels.
    """
    (folder := tmp_path / "bin").mkdir()
    for name, body in STAND_INS.items():
        (folder / name).write_text(f"#!/bin/sh\n{body}\n")
        (folder / name).chmod(0o755)
    env = environment()
    env["PATH"] = f"{folder}{os.pathsep}{env['PATH']}"
    target = "results/demo/prepared/builtin/iris.npz"
    command = ["timeout", "150", *DEMO, target, "--profile", "slurm", "--retries", "0"]
    output = run(command, tmp_path, env, succeeds=False)
    assert "Falling back to 'sacct'" in output and "Error in group prepare" in output


def test_slurm_runs_the_demo_in_few_batches_and_gives_the_local_scores(tmp_path, monkeypatch):
    for folder in ("local", "cluster"):
        (tmp_path / folder).mkdir()
    monkeypatch.chdir(tmp_path / "local")
    update_config(config := deepcopy(CONFIG), read_yaml(PROJECT / "config/demo.yaml"))
    run_jobs(config)
    on_slurm = [*DEMO, "--profile", "slurm", *EAGER]
    output = run(on_slurm, tmp_path / "cluster")
    page = (tmp_path / "cluster/results/demo/report.html").read_text()
    assert re.search(r"not the papers(&#39;|'|’) data", page)
    assert scores(tmp_path / "cluster/results/demo") == scores(tmp_path / "local/results/demo")
    submitted = re.findall("submitted with SLURM jobid", output)
    assert 0 < len(submitted) < sum(planned(output).values()) / 2
    assert "Nothing to be done" in run(on_slurm, tmp_path / "cluster")


def test_an_edit_to_a_users_module_retrains_only_its_cells_on_pbs(tmp_path):
    for name in ("config.yaml", "my_methods.py"):
        shutil.copy(PROJECT / "examples" / name, tmp_path)
    results = tmp_path / "results/example/best-of-k"
    command = [BIN / "dichotomies", "--profile", "generic", *EAGER, "--configfile", "config.yaml"]
    command[1:1] = [f"results/example/best-of-k/{table}.csv" for table in ("scores", "times")]
    command += ["--config", "best_of_k={datasets: [builtin/wine], learners: [cart]}"]
    assert "with external jobid" in run(command, tmp_path)
    before = read_rows(results / "scores.csv")

    module = tmp_path / "my_methods.py"
    module.write_text(module.read_text().replace("max(classes", "min(classes"))
    jobs = planned(run(command, tmp_path))
    assert (jobs["best_of_k_cells"], jobs["best_of_k_times"]) == (1, 1)
    pairs = zip(before, read_rows(results / "scores.csv"), strict=True)
    assert {old["method"] for old, new in pairs if old != new} == {"outlier"}


def test_a_job_that_slurm_refuses_ends_with_its_reason(tmp_path):
    nowhere = [
        "--default-resources",
        "slurm_partition=nowhere",
        "--retries",
        "0",
        "--until",
        "prepare",
    ]
    output = run([*DEMO, "--profile", "slurm", *EAGER, *nowhere], tmp_path, succeeds=False)
    assert re.search("SLURM refused a job: .*[Ii]nvalid partition", output)
