"""What the search for the optimal tree costs, in CPU time on one core.

    python benchmarks/optimal.py [CLASSES ...]

It is timed beside Best-of-100 on the first paper's datasets of ten classes, and then alone on
letter's first classes: 13 and 16, unless other numbers are given. Only the first fold is used.
"""

import os
import sys
from pathlib import Path
from time import process_time

import numpy as np
from scipy.stats import gmean
from threadpoolctl import threadpool_limits

from dichotomies import BestOfKClassifier, NestedDichotomyClassifier
from dichotomies.datasets.downloading import download
from dichotomies.datasets.prepare import prepare
from dichotomies.studies.inventory import catalogue
from dichotomies.studies.protocol import PROTOCOL

OPTIMAL = NestedDichotomyClassifier("logistic", structure="optimal")


def training_rows(name):
    files = catalogue().files(name, {})
    for file in files:
        if not Path(file).exists():
            download(catalogue(), file, os.environ.get("DICHOTOMIES_MIRROR"))
    dataset = prepare(name, catalogue().recipe(name, {}), *files)
    return dataset.split(dataset.folds(10) == 0)[:2]


def seconds(model, X, y):
    start = process_time()
    model.fit(X, y)
    return process_time() - start


def beside_best_of_100():
    ratios = []
    for name in PROTOCOL["best_of_k"]["datasets"]:
        if catalogue().datasets[name]["shape"]["classes"] == 10:
            X, y = training_rows(name)
            OPTIMAL.fit(X[y < 3], y[y < 3])  # loads the compiled code
            rivals = [BestOfKClassifier("logistic", 100, random_state=seed) for seed in range(3)]
            ours, theirs = seconds(OPTIMAL, X, y), np.mean([seconds(m, X, y) for m in rivals])
            ratios.append(ours / theirs)
            print(f"{name}: {ours:.2f} s, {ratios[-1]:.1f} times Best-of-100's", flush=True)
    print(f"Geometric mean: {gmean(ratios):.1f}")


if __name__ == "__main__":
    with threadpool_limits(1):
        beside_best_of_100()
        X, y = training_rows("openml/letter")
        for classes in map(int, sys.argv[1:] or (13, 16)):
            kept = y < classes
            print(f"letter, {classes} classes: {seconds(OPTIMAL, X[kept], y[kept]):.1f} s")
