"""The demo through both profiles. Needs a running SLURM, with its PBS commands for `generic`."""

import re

import pytest
from running import BIN, SCORES, planned, run, scores

DEMO = [BIN / "dichotomies", "--demo"]
EAGER = ["--seconds-between-status-checks=2", "--slurm-init-seconds-before-status-checks=4"]


@pytest.fixture(scope="module")
def local_scores(tmp_path_factory):
    folder = tmp_path_factory.mktemp("local")
    run([*DEMO, *(f"results/demo/{name}" for name in SCORES)], folder)
    return scores(folder / "results/demo")


@pytest.mark.parametrize("profile", ["slurm", "generic"])
def test_a_cluster_gives_the_local_scores_in_few_batches(profile, local_scores, tmp_path):
    output = run([*DEMO, "--profile", profile, *EAGER], tmp_path)
    assert (tmp_path / "results/demo/report.html").exists()
    assert scores(tmp_path / "results/demo") == local_scores
    submitted = re.findall(r"submitted with SLURM jobid|with external jobid", output)
    assert 0 < len(submitted) < sum(planned(output).values()) / 2
