"""One cheap new heuristic on the first paper's whole protocol, against training that paper.

    python benchmarks/reuse.py [--cores 2]

It runs both in a scratch folder, and needs a mirror in DICHOTOMIES_MIRROR or the network.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--cores", default="2")
command = [
    Path(sys.executable).with_name("dichotomies"),
    "best_of_k",
    "-c",
    parser.parse_args().cores,
]
runs = {"full": [], "new": ["reuse=reference", "best_of_k={heuristics: [class_balanced]}"]}
seconds = {}
with tempfile.TemporaryDirectory() as folder:
    for run, settings in runs.items():
        start = time.monotonic()
        subprocess.run(
            [*command, "--config", f"run={run}", *settings],
            cwd=folder,
            check=True,
            capture_output=True,
        )
        seconds[run] = time.monotonic() - start
print(
    f"{seconds['new']:.0f} s against {seconds['full']:.0f} s: "
    f"{seconds['new'] / seconds['full']:.2f}"
)
