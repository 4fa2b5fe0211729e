"""Table 3 of Melnikov and Hüllermeier: seconds to generate and train one tree."""

import time
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from dichotomies import reference_loop
from dichotomies.datasets.dataset import Dataset
from dichotomies.learners.stock import paper_learner
from dichotomies.seeds import seed_for
from dichotomies.tree import sample_dichotomy


def time_trees(
    dataset: Dataset, learner: str, fold_count: int, one_hot: str, pool: dict[str, int]
) -> list[dict[str, Any]]:
    """Time each tree once, with stock scikit-learn on one thread and the first training fold."""
    X, y, _, _ = dataset.split(dataset.folds(fold_count) == 0, one_hot)
    estimator, classes = paper_learner(learner), np.unique(y).tolist()
    rng = np.random.default_rng(seed_for(dataset.name, "timing"))
    generators = {
        "random": (pool["random_trees"], lambda: sample_dichotomy(classes, rng)),
        "RPND": (pool["rpnd_trees"], lambda: reference_loop.random_pair(estimator, X, y, rng)),
    }
    rows = []
    with threadpool_limits(1):
        reference_loop.fit_node(estimator, X, y, classes[:1], classes[1:2])  # first calls load code
        for kind, (count, generate) in generators.items():
            for number in range(count):
                wall, cpu = time.perf_counter(), time.process_time()
                reference_loop.train(estimator, X, y, generate())
                spent = {
                    "seconds": time.perf_counter() - wall,
                    "cpu_seconds": time.process_time() - cpu,
                }
                rows.append(
                    {"dataset": dataset.name, "learner": learner, "kind": kind, "tree": number}
                    | spent
                )
    return rows
