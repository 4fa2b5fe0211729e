"""A download that fails, in a whole run."""

import os
import subprocess
import sys

import yaml
from running import PROJECT

TINY = b"@relation tiny\n@attribute x real\n@attribute y {a,b}\n@data\n5,a\n6,b\n7,a\n8,b\n9,a\n"


def test_the_workflow_goes_on_after_a_failure_and_takes_a_file_placed_by_hand(tmp_path):
    (tmp_path / "mirror/openml").mkdir(parents=True)
    (tmp_path / "mirror/openml/9998.arff").write_bytes(TINY)
    datasets = {"there": {"openml_id": 9998}, "absent": {"openml_id": 9999}}

    def run(mirror, *more):
        config = {"run": "test", "mirror": mirror, "own": {"datasets": datasets}}
        (tmp_path / "test.yaml").write_text(yaml.safe_dump(config))
        command = [sys.executable, "-m", "snakemake", "results/test/own/datasets.csv", "-c1", "-k"]
        command += [*more, "--snakefile", PROJECT / "Snakefile", "--configfile", "test.yaml"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    failed = run("mirror")
    by_hand = tmp_path / "data/downloads/openml/9999.arff"
    assert failed.returncode and str(by_hand) in failed.stderr + failed.stdout
    prepared = tmp_path / "results/test/prepared/own/there.npz"
    written = prepared.stat().st_mtime_ns
    by_hand.write_bytes(TINY)
    os.utime(by_hand, (4e9, 4e9))
    finished = run("another mirror")
    assert not finished.returncode, finished.stderr
    assert by_hand.read_bytes() == TINY and prepared.stat().st_mtime_ns == written
    run("mirror", "--delete-all-output")
    assert by_hand.exists() and not prepared.exists()
