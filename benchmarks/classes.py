"""Many classes, on generated rows and one core: growth, one row's latency, and the first fit."""

import os
import subprocess
import sys
import tempfile
import tracemalloc
import warnings
from collections.abc import Iterator
from functools import partial
from time import process_time
from timeit import repeat
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize
from threadpoolctl import threadpool_limits

from dichotomies import NestedDichotomyClassifier

FIRST_FIT = """
from time import process_time
from sklearn.datasets import load_iris
from dichotomies import NestedDichotomyClassifier
start = process_time()
NestedDichotomyClassifier("logistic", random_state=0).fit(*load_iris(return_X_y=True))
print(process_time() - start)
"""


def seconds(work: Any, number: int = 1) -> float:
    return min(repeat(work, timer=process_time, number=number, repeat=3)) / number


def generated(classes: int, each: int, sparse: bool) -> tuple[Any, np.ndarray]:
    """27 noisy columns, or 20 words of which half are among the class's own 30."""
    rng, y = np.random.default_rng(0), np.arange(classes * each) % classes
    if not sparse:
        return rng.normal(size=(classes, 27))[y] + rng.normal(size=(len(y), 27)) / 2, y
    width = 20 * classes
    own = rng.integers(width, size=(classes, 30))[y[:, None], rng.integers(30, size=(len(y), 10))]
    words = np.hstack([own, rng.zipf(1.3, (len(y), 10)) % width])
    X = csr_array((np.ones(words.size), (np.arange(len(y)).repeat(20), words.ravel())))
    return normalize(X), y


def growth() -> Iterator[dict]:
    """From 1,000 classes of ten rows each to ten times the classes, or ten times the rows."""
    for learner, sparse in (("logistic", False), ("logistic", True), ("cart", False)):
        model, costs = NestedDichotomyClassifier(learner, "kmeans", random_state=0), []
        for classes, each in ((1000, 10), (10_000, 10), (1000, 100)):
            fit = partial(model.fit, *generated(classes, each, sparse))
            time = seconds(fit)
            tracemalloc.start()
            fit()
            costs.append((time, tracemalloc.get_traced_memory()[1]))
            tracemalloc.stop()
        for what, cost in zip(("classes", "rows"), costs[1:], strict=True):
            time, memory = np.divide(cost, costs[0])
            yield dict(
                learner=learner, sparse=sparse, more=what, seconds=cost[0], time=time, memory=memory
            )


def one_row() -> dict[str, float]:
    """Microseconds to predict one row of 438 classes."""
    X, y = generated(438, 10, sparse=False)
    models = {
        "tree": NestedDichotomyClassifier("logistic", "kmeans", random_state=0),
        "multinomial": LogisticRegression(max_iter=3),  # its weights do not affect the time
    }
    return {
        name: 1e6 * seconds(partial(model.fit(X, y).predict, X[:1]), 1000)
        for name, model in models.items()
    }


def first_fit() -> float:
    with tempfile.TemporaryDirectory() as empty:
        env = os.environ | {"NUMBA_CACHE_DIR": empty}
        return float(subprocess.check_output([sys.executable, "-c", FIRST_FIT], env=env))


if __name__ == "__main__":
    warnings.filterwarnings("ignore", module="sklearn")
    with threadpool_limits(1):
        print(pd.DataFrame(growth()).round(2).to_string(index=False))
        print("One row, in microseconds:", one_row())
        print(f"The first logistic fit takes {np.median([first_fit() for _ in range(3)]):.1f} s.")
