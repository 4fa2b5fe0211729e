"""Trees against their rivals on text and aloi-27d: ratios in one run, on one core.

Each method keeps the setting that the study `many_classes` chose for it on training rows.
"""

import subprocess
import sys
import warnings
from dataclasses import replace
from functools import partial
from pathlib import Path
from time import process_time
from timeit import timeit
from typing import Any

import pandas as pd
from scipy.sparse import issparse
from threadpoolctl import threadpool_limits

from dichotomies.seeds import seed_for
from dichotomies.studies.many_classes import problems
from dichotomies.studies.many_classes.experiment import stored_bytes
from dichotomies.studies.many_classes.methods import FILES, METHODS, TEXT, Method

PAIRS = {dataset: [("kmeans3", "svm"), ("kmeans1", "napkinxc")] for dataset in TEXT}
PAIRS["many-classes/aloi-27d"] = [("cart30", "forest")]


def measure(name: str, method: Method, value: float, split: Any) -> pd.Series:
    """The median times and the mean accuracy over seeds, since one tree's varies by 0.003."""
    X, y, X_test, y_test = split
    rows = []
    for seed in range(10 if issparse(X) else 3):
        model = method.make(
            X, y.max() + 1, seed_for(name, "many classes", seed), {method.tuned.option: value}
        )
        fit = timeit(partial(model.fit, X, y), timer=process_time, number=1)
        accuracy = (model.predict(X_test) == y_test).mean()
        predict = timeit(partial(model.predict, X_test), timer=process_time, number=1)
        rows.append(dict(fit=fit, predict=predict, bytes=stored_bytes(model), accuracy=accuracy))
    table = pd.DataFrame(rows)
    return pd.Series({**table.median(), "accuracy": table["accuracy"].mean()})


def main() -> None:
    stored = Path("results/reference/many-classes")
    tables = [*stored.glob("scores.csv*"), *stored.glob("peers.csv*")]
    chosen = pd.concat(map(pd.read_csv, tables)).groupby(["dataset", "method"])["value"].first()
    for dataset, pairs in PAIRS.items():
        files, name = [f"data/downloads/{file}" for file in FILES[dataset]], dataset.split("/")[1]
        fetch = [sys.executable, "-m", "snakemake", *files, "--cores", "1", "--quiet", "all"]
        subprocess.run(fetch, check=True)
        split = problems.READERS[name](*map(Path, files))[0].split
        for ours, rival in pairs:
            table = pd.DataFrame(
                {m: measure(name, METHODS[m], chosen[name, m], split) for m in (rival, ours)}
            )
            if rival == "svm":  # and as many trees as half of its time allows, whatever they score
                trees = int(
                    METHODS[ours].options["n_trees"] * table[rival]["fit"] / table[ours]["fit"] / 2
                )
                trees = max(trees, 1)
                larger = replace(METHODS[ours], options=METHODS[ours].options | {"n_trees": trees})
                table[f"{trees} trees"] = measure(name, larger, chosen[name, ours], split)
            table = table.join(table.iloc[:, 1:].div(table[rival], axis=0).add_suffix(", ratio"))
            print(f"\n{name}\n{table.to_string(float_format='{:.4g}'.format)}", flush=True)


if __name__ == "__main__":
    warnings.filterwarnings("ignore", module="sklearn")
    with threadpool_limits(1):
        main()
