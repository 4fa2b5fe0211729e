"""Runs through both profiles. Needs a running SLURM, with its PBS commands for `generic`."""

import re
import shutil

from running import BIN, PROJECT, SCORES, planned, run, scores

from dichotomies.files import read_rows

DEMO = [BIN / "dichotomies", "--demo"]
TWO = "{datasets: [builtin/led24, builtin/digits]}"
SMALL = ["--config", f"best_of_k={TWO}", f"mental_images={TWO}"]
EAGER = ["--seconds-between-status-checks=2", "--slurm-init-seconds-before-status-checks=4"]


def test_slurm_gives_the_local_scores_in_few_batches(tmp_path):
    for folder in ("local", "cluster"):
        (tmp_path / folder).mkdir()
    run([*DEMO, *(f"results/demo/{name}" for name in SCORES), *SMALL], tmp_path / "local")
    on_slurm = [*DEMO, "--profile", "slurm", *EAGER, *SMALL]
    output = run(on_slurm, tmp_path / "cluster")
    assert (tmp_path / "cluster/results/demo/report.html").exists()
    assert scores(tmp_path / "cluster/results/demo") == scores(tmp_path / "local/results/demo")
    submitted = re.findall("submitted with SLURM jobid", output)
    assert 0 < len(submitted) < sum(planned(output).values()) / 2
    assert "Nothing to be done" in run(on_slurm, tmp_path / "cluster")


def test_an_edit_to_a_users_module_retrains_only_its_cells_on_pbs(tmp_path):
    for name in ("config.yaml", "my_methods.py"):
        shutil.copy(PROJECT / "examples" / name, tmp_path)
    results = tmp_path / "results/example/best-of-k"
    command = [BIN / "dichotomies", "--profile", "generic", *EAGER, "--configfile", "config.yaml"]
    command += ["--config", "best_of_k={datasets: [builtin/wine], learners: [cart]}"]
    assert "with external jobid" in run(command, tmp_path)
    before = read_rows(results / "scores.csv")

    module = tmp_path / "my_methods.py"
    module.write_text(module.read_text().replace("max(classes", "min(classes"))
    jobs = planned(run(command, tmp_path))
    assert (jobs["best_of_k_cells"], jobs["best_of_k_heuristic_times"]) == (1, 1)
    assert "best_of_k_times" not in jobs
    pairs = zip(before, read_rows(results / "scores.csv"), strict=True)
    assert {old["method"] for old, new in pairs if old != new} == {"outlier"}


def test_a_job_that_slurm_refuses_ends_with_its_reason(tmp_path):
    nowhere = ["--default-resources", "slurm_partition=nowhere", "--retries", "0"]
    output = run([*DEMO, "--profile", "slurm", *EAGER, *nowhere, *SMALL], tmp_path, succeeds=False)
    assert re.search("SLURM refused a job: .*[Ii]nvalid partition", output)
