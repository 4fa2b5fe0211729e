"""What `dichotomies --data` costs, and whether each job keeps to the memory that it declares.

    python benchmarks/own_data.py default [--cores 2]

Linux only: a job's peak is the kernel's own high-water mark.
"""

import argparse
import re
import resource
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
from sklearn.datasets import make_classification

# Rows, columns of numbers, classes, and the categories of one further column.
CASES = {
    "small": (100, 8, 3, 0),
    "default": (5_000, 30, 10, 0),
    "large": (100_000, 50, 10, 0),
    "categories": (19_000, 5, 5, 5_000),
    "classes": (4_000, 20, 200, 0),
}


def made_up(rows: int, columns: int, classes: int, categories: int) -> pd.DataFrame:
    X, y = make_classification(
        rows, columns, n_informative=columns // 2 + 2, n_redundant=0, n_classes=classes,
        random_state=0,
    )  # fmt: skip
    table = pd.DataFrame(X.round(4)).add_prefix("x")
    if categories:
        table["place"] = [f"p{n}" for n in np.random.default_rng(0).permutation(rows) % categories]
    return table.assign(label=[f"c{label}" for label in y])


def watch(process: subprocess.Popen, folder: Path) -> dict[str, float]:
    """Each job's peak in MB, by the log that it holds open."""
    peaks: dict[str, float] = {}
    while process.poll() is None:
        with suppress(psutil.Error, OSError, TypeError):  # a job may end while it is looked at
            for child in psutil.Process(process.pid).children(recursive=True):
                status = Path(f"/proc/{child.pid}/status").read_text()
                for file in child.open_files():
                    if (
                        Path(file.path).is_relative_to(folder / "logs")
                        and "sbatch" not in file.path
                    ):
                        peak = int(re.search(r"VmHWM:\s+(\d+)", status)[1]) * 1024 / 1e6
                        peaks[str(Path(file.path).relative_to(folder))] = peak
        time.sleep(0.2)
    return peaks


def measure(case: str, cores: str, folder: Path) -> None:
    made_up(*CASES[case]).to_csv(folder / "table.csv", index=False)
    command = [
        Path(sys.executable).with_name("dichotomies"),
        "--data",
        "table.csv",
        "-c",
        cores,
        "--verbose",
    ]
    start = time.monotonic()
    with (folder / "output.txt").open("w") as output:
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=output)
        peaks = watch(process, folder)
    seconds, printed = time.monotonic() - start, (folder / "output.txt").read_text()
    if process.returncode:
        sys.exit(printed)
    declared = dict(re.findall(r"log: (\S+)\n(?:    .*\n)*?    resources: .*mem_mb=(\d+)", printed))
    jobs = pd.DataFrame({"peak MB": peaks}).round()
    jobs["declared MB"] = [int(declared[log]) for log in jobs.index]
    jobs["CPU s"] = [
        float(re.findall(r"after (\S+) CPU", (folder / log).read_text())[-1]) for log in jobs.index
    ]
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(jobs.to_string(), *re.findall(r"Left out: .*", printed), sep="\n")
    print(f"{case}: {seconds:.0f} s, and {usage.ru_utime + usage.ru_stime:.0f} CPU-seconds")
    if (jobs["peak MB"] > jobs["declared MB"]).any():
        sys.exit("A job took more memory than it declared.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("case", choices=CASES)
    parser.add_argument("--cores", default="2")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="a new folder to run in")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if given.keep:
            given.keep.mkdir(parents=True)
        measure(given.case, given.cores, Path(given.keep or scratch).resolve())
