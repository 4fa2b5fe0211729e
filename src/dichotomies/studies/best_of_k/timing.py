"""Table 3 of Melnikov and Hüllermeier: seconds to generate and train one tree."""

import time
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from dichotomies.datasets.dataset import Dataset
from dichotomies.evaluation import plugins
from dichotomies.seeds import seed_for
from dichotomies.structure import reference_loop
from dichotomies.tree import Dichotomy, sample_dichotomy


def time_trees(
    dataset: Dataset,
    learner: str,
    fold_count: int,
    one_hot: str,
    pool: dict[str, int],
    heuristic: str | None = None,
    defined: plugins.Defined = plugins.NONE,
    kinds: Sequence[str] = ("random", "RPND"),
) -> list[dict[str, Any]]:
    """Time each tree once, with stock scikit-learn on one thread and the first training fold.

    The trees are the paper's `kinds` or, if one is named, a further heuristic's.
    """
    X, y, _, _ = dataset.split(dataset.folds(fold_count) == 0, one_hot)
    estimator, classes = plugins.stock_learner(learner, defined), np.unique(y).tolist()
    rng = np.random.default_rng(seed_for(dataset.name, "timing"))
    generators: dict[str, tuple[int, Callable[[], Dichotomy]]] = {
        "random": (pool["random_trees"], lambda: sample_dichotomy(classes, rng)),
        "RPND": (pool["rpnd_trees"], lambda: reference_loop.random_pair(estimator, X, y, rng)),
    }
    generators, rows = {kind: generators[kind] for kind in kinds}, []
    with threadpool_limits(1):
        reference_loop.fit_node(estimator, X, y, classes[:1], classes[1:2])  # first calls load code
        if heuristic:
            generate = _generator(heuristic, defined, estimator, X, y, rng)
            generate()
            generators = {heuristic: (pool["rpnd_trees"], generate)}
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


def _generator(
    name: str, defined: plugins.Defined, estimator: Any, X: np.ndarray, y: np.ndarray, rng: Any
) -> Callable[[], Dichotomy]:
    """Each tree starts with no node fitted, as in the plain loop."""
    from dichotomies.nodes import Nodes
    from dichotomies.structure import heuristics  # the paper's own times do not depend on these

    build, (present, codes) = plugins.heuristic(name, defined), np.unique(y, return_inverse=True)

    def generate() -> Dichotomy:
        tree = heuristics.run(build, Nodes(estimator, X, codes, "sklearn"), rng, name=name)
        return tree.relabel(present.tolist())

    return generate
