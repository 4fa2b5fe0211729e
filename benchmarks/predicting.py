"""Measure `dichotomies --predict` on text files of growing size: peak memory and CPU time.

Fails if a million rows take 1 GiB or more.
"""

import os
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

NUMBERS, CATEGORIES, CLASSES = 25, 5, 10
SIZES, BLOCK = (100_000, 1_000_000), 5_000


def make_files(folder: Path) -> None:
    """An ensemble of ten logistic trees, and the files that it is to predict."""
    import numpy as np
    import pandas as pd

    from dichotomies import DichotomyEnsembleClassifier
    from dichotomies.datasets.own import prepare_own
    from dichotomies.models.saved import save_table_model

    rng = np.random.default_rng(0)
    y = rng.integers(CLASSES, size=BLOCK)
    numbers = rng.normal(size=(CLASSES, NUMBERS))[y] + rng.normal(size=(BLOCK, NUMBERS))
    table = pd.DataFrame(numbers.round(4)).add_prefix("x")
    for column in range(CATEGORIES):
        table[f"c{column}"] = rng.choice(["north", "south", "east", "west"], BLOCK)
    table.assign(y=y).to_csv(folder / "training.csv", index=False)
    dataset = prepare_own("benchmark", {}, folder / "training.csv")
    X, y, _, _ = dataset.split(dataset.y < 0)
    fitted = DichotomyEnsembleClassifier("logistic", random_state=0).fit(X, y)
    encoding, facts = dataset.encoding() | {"sparse": False}, {"method": "ensemble"}
    save_table_model(folder / "model.skops", fitted, encoding, dataset.classes, facts, X)
    header, _, block = table.to_csv(index_label="id").partition("\n")
    for rows in SIZES:
        with (folder / f"{rows}.csv").open("w") as file:
            file.writelines([f"{header}\n", *[block] * (rows // BLOCK)])


def measure(folder: Path, rows: int) -> float:
    source, output = folder / f"{rows}.csv", folder / "out.csv"
    command = [Path(sys.executable).with_name("dichotomies"), "--predict", source, "--keep", "id"]
    command += ["--model", folder / "model.skops", "--output", output, "--overwrite"]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("The command failed.")
    with output.open("rb") as file:
        if sum(1 for _ in file) != rows + 1:
            sys.exit("The output does not have one line for each row.")
    peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    size, seconds = source.stat().st_size / 1e6, usage.ru_utime + usage.ru_stime
    speed = f"{seconds:5.1f} CPU-seconds, {rows / seconds:,.0f} rows a second"
    print(f"{rows:>9,} rows, {size:4.0f} MB: {peak:4.0f} MiB at most, {speed}")
    return peak


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        # In another process, because a child's peak memory starts at that of its parent.
        with ProcessPoolExecutor(1) as pool:
            pool.submit(make_files, Path(scratch)).result()
        if max(measure(Path(scratch), rows) for rows in SIZES) >= 1024:
            sys.exit("That is over 1 GiB.")
