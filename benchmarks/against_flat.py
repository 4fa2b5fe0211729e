"""Trees against their rivals on text and aloi-27d: ratios in one run, on one core.

Each method keeps the setting that the study `many_classes` chose for it on training rows.
"""

import subprocess
import sys
import warnings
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


def seconds(call: Any, *arguments: Any) -> float:
    return timeit(partial(call, *arguments), timer=process_time, number=1)


def measure(name: str, methods: dict[str, tuple[Method, float]], split: Any) -> pd.DataFrame:
    """The median times and the mean accuracy over seeds, since one tree's varies by 0.003.

    The methods take turns, so that a busy spell of the machine slows them alike.
    """
    X, y, X_test, y_test = split
    rows = []
    for seed in range(10 if issparse(X) else 3):
        models = {}
        for key, (method, value) in methods.items():
            options = {method.tuned.option: value}
            model = method.make(X, y.max() + 1, seed_for(name, "many classes", seed), options)
            fit, models[key] = seconds(model.fit, X, y), model
            accuracy = (model.predict(X_test) == y_test).mean()
            rows.append(dict(key=key, fit=fit, bytes=stored_bytes(model), accuracy=accuracy))
        for key in [*models] * 5:
            rows.append(dict(key=key, predict=seconds(models[key].predict, X_test)))
    by_method = pd.DataFrame(rows).groupby("key", sort=False)
    return by_method.median().assign(accuracy=by_method["accuracy"].mean()).T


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
            methods = {key: (METHODS[key], chosen[name, key]) for key in (rival, ours)}
            table = measure(name, methods, split)
            table = table.join(table.iloc[:, 1:].div(table[rival], axis=0).add_suffix(", ratio"))
            print(f"\n{name}\n{table.to_string(float_format='{:.4g}'.format)}", flush=True)


if __name__ == "__main__":
    warnings.filterwarnings("ignore", module="sklearn")
    with threadpool_limits(1):
        main()
