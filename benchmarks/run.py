"""Measure this library and its peers in one run, on one core, and print the ratios.

It also retrains the first fold of Table 2 and compares those cells with results/reference.
"""

import subprocess
import sys
import warnings
from pathlib import Path

import drasiw
import pandas as pd
import trees
from scipy.stats import gmean
from threadpoolctl import threadpool_limits

from dichotomies.datasets.dataset import Dataset
from dichotomies.pipeline.provenance import time_per_rule
from dichotomies.studies.best_of_k.batches import method_names
from dichotomies.studies.protocol import PROTOCOL, K

DATASETS, LEARNERS = PROTOCOL["best_of_k"]["datasets"], ("logistic", "cart")
RESULTS = Path("results/benchmark")
PREPARED = "results/benchmark/prepared/{}.npz"
CELLS = f"{'+'.join(method_names(K))}/seed0-49_fold0"
FIRST_FOLD = [
    f"{RESULTS}/best-of-k/parts/{dataset}/{learner}/{CELLS}.csv"
    for dataset in DATASETS
    for learner in LEARNERS
]


def snakemake(*arguments: str) -> None:
    options = ["--cores", "1", "--quiet", "all", "--config", "run=benchmark"]
    subprocess.run([sys.executable, "-m", "snakemake", *arguments, *options], check=True)


def show(title: str, table: pd.DataFrame) -> None:
    print(f"\n{title}\n{table.to_string(float_format='{:.4g}'.format)}", flush=True)


def table2(data: dict[str, Dataset], hundred_trees: pd.Series) -> pd.DataFrame:
    """Ten times the first fold's jobs, each with its start-up, against the extrapolated loop."""
    snakemake(*FIRST_FOLD, "--force")

    def cpu_seconds(dataset: str, learner: str) -> float:
        job = f"best_of_k_cells/{dataset}/{learner}/{CELLS}"
        return time_per_rule(RESULTS, [job])["best_of_k_cells"]["cpu_seconds"]

    rows = {
        (data[name].name, learner): {
            "ours": 10 * cpu_seconds(name, learner),
            "plain loop": trees.plain_table2_seconds(
                data[name], learner, hundred_trees[f"Best-of-100, {learner}", data[name].name]
            ),
        }
        for name in DATASETS
        for learner in LEARNERS
    }
    table = pd.DataFrame(rows).T
    table.loc[("all", ""), :] = table.sum()
    return table.assign(ratio=table["plain loop"] / table["ours"])


def main() -> None:
    warnings.filterwarnings("ignore", module="sklearn")  # peers that stop short still count
    names = [*DATASETS, *drasiw.DATASETS]
    snakemake(*map(PREPARED.format, names))
    data = {name: Dataset.load(PREPARED.format(name)) for name in names}

    rows = [
        row
        for name in DATASETS
        for learner in LEARNERS
        for row in trees.best_of_100(data[name], learner)
    ]
    times = pd.DataFrame(rows + drasiw.measure({name: data[name] for name in drasiw.DATASETS}))
    times = times.set_index(["work", "peer", "dataset"]).sort_index().fillna("")
    times.insert(2, "ratio", times["peer_seconds"] / times["ours_seconds"])
    show("CPU seconds", times)
    show(
        "Ratios over datasets", times.groupby(["work", "peer"])["ratio"].agg([gmean, "min", "max"])
    )
    show("Growth at ten times letter's rows", pd.DataFrame(trees.growth(data["openml/letter"])))
    gaps = pd.Series({name: trees.cart_accuracy_gap(data[name]) for name in DATASETS})
    show("CART's accuracy minus scikit-learn's", gaps.to_frame("gap").T.assign(mean=gaps.mean()).T)
    show("Table 2, CPU seconds", table2(data, times["peer_seconds"].xs("plain loop", level="peer")))

    stored = next(Path("results/reference/best-of-k").glob("scores.csv*"))
    fresh = pd.concat(map(pd.read_csv, FIRST_FOLD))
    print(
        f"\n{len(fresh.merge(pd.read_csv(stored)))} of {len(fresh)} cells equal those in {stored}"
    )


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
