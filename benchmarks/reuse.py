"""One cheap new heuristic on the first paper's whole protocol, against training that paper.

    python benchmarks/reuse.py [FOLDER]

FOLDER is a finished run of the papers on this machine, by default results/papers. Both figures are
the CPU time of the jobs behind the first paper's stored tables. It needs a mirror or the network.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd


def cpu_minutes(results: Path) -> float:
    rules = ("best_of_k_cells*", "best_of_k_density*", "best_of_k_times")
    files = [file for rule in rules for file in results.glob(f"benchmarks/{rule}/**/*.tsv")]
    return sum(pd.read_csv(file, sep="\t")["cpu_time"].item() for file in files) / 60


full = cpu_minutes(Path(*sys.argv[1:] or ["results/papers"]))
if not full:
    sys.exit("Run both papers first.")
with tempfile.TemporaryDirectory() as folder:
    tables = [f"results/new/best-of-k/{name}.csv" for name in ("scores", "times", "density")]
    settings = ["run=new", "reuse=reference", "best_of_k={heuristics: [class_balanced]}"]
    command = [Path(sys.executable).with_name("dichotomies"), *tables, "--config", *settings]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    new = cpu_minutes(Path(folder, "results/new"))
print(f"{new:.1f} CPU-minutes against {full:.1f}: {new / full:.2f}")
