"""Best-of-100 on one fold and one core, against loops over scikit-learn and ndscape."""

import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from time import process_time
from typing import Any

import ndscape
import numpy as np
from sklearn.linear_model import LogisticRegression

from dichotomies import BestOfKClassifier, DRASiWClassifier, NestedDichotomyClassifier
from dichotomies.datasets.dataset import Dataset
from dichotomies.learners.registry import stock_classifier
from dichotomies.structure import reference_loop
from dichotomies.structure.selection import candidates

PEER_TREES = 5  # a peer's time is linear in K, so it is extrapolated from this many
SEEDS = range(3)


def seconds(work: Callable[[], Any]) -> float:
    start = process_time()
    work()
    return process_time() - start


def with_ndscape(estimator: Any, X: np.ndarray, y: np.ndarray, trees: list) -> float:
    fitted = (ndscape.ND(t.splits(), t.classes).fit(X, y, base=estimator) for t in trees)
    return max((model.predict(X) == y).mean() for model in fitted)


def best_of_100(dataset: Dataset, learner: str) -> Iterator[dict]:
    X, y, _, _ = dataset.split(dataset.folds(10) == 0)
    BestOfKClassifier(learner, k=2).fit(X, y)  # loads the compiled code
    models = [BestOfKClassifier(learner, k=100, random_state=seed) for seed in SEEDS]
    ours = np.mean([seconds(partial(model.fit, X, y)) for model in models])
    trees = list(islice(candidates(np.unique(y).tolist(), 0), PEER_TREES))

    def peer(loop: Callable, estimator: Any) -> float:
        return seconds(partial(loop, estimator, X, y, trees)) * 100 / PEER_TREES

    peers = {"plain loop": peer(reference_loop.best_of, stock_classifier(learner))}
    peers["ndscape"] = peer(with_ndscape, stock_classifier(learner))
    if learner == "logistic":
        others = [
            peer(reference_loop.best_of, LogisticRegression(solver=s))
            for s in ("lbfgs", "newton-cholesky")
        ]
        peers["fastest solver"] = min(peers["plain loop"], *others)
    for name, theirs in peers.items():
        yield dict(
            work=f"Best-of-100, {learner}",
            dataset=dataset.name,
            peer=name,
            ours_seconds=ours,
            peer_seconds=theirs,
        )


def plain_table2_seconds(dataset: Dataset, learner: str, hundred_trees: float) -> float:
    """Each of 500 seeds and folds takes 1 + 5 + 10 + 20 + 50 + 100 random trees, and one RPND."""
    X, y, _, _ = dataset.split(dataset.folds(10) == 0)
    stock, rng = stock_classifier(learner), np.random.default_rng(0)
    rpnd = seconds(
        lambda: reference_loop.train(stock, X, y, reference_loop.random_pair(stock, X, y, rng))
    )
    return 500 * (1.86 * hundred_trees + rpnd)


def cart_accuracy_gap(dataset: Dataset) -> float:
    """Ours minus scikit-learn's, with a different random tree in each of the ten folds."""
    gaps = []
    for fold in range(10):
        X, y, *test = dataset.split(dataset.folds(10) == fold)
        models = [
            NestedDichotomyClassifier("cart", None, engine, fold) for engine in ("auto", "sklearn")
        ]
        ours, theirs = (model.fit(X, y).score(*test) for model in models)
        gaps.append(ours - theirs)
    return float(np.mean(gaps))


def growth(dataset: Dataset) -> Iterator[dict]:
    """Time and peak memory at ten times the rows. Noise keeps the copies from being equal."""
    rng = np.random.default_rng(0)
    models = {
        learner: BestOfKClassifier(learner, k=10, random_state=0)
        for learner in ("logistic", "cart")
    }
    for name, model in (models | {"DRASiW": DRASiWClassifier(random_state=0)}).items():
        costs = []
        for copies in (1, 10):
            X, y = np.tile(dataset.values, (copies, 1)), np.tile(dataset.y, copies)
            X += rng.integers(-1, 2, X.shape) * (rng.random(X.shape) < 0.2)
            tracemalloc.start()
            model.fit(X, y)
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            costs.append((min(seconds(partial(model.fit, X, y)) for _ in range(3)), peak))
        time, memory = np.divide(costs[1], costs[0])
        yield {
            "model": name,
            "time": time,
            "memory": memory,
            "n log n": 10 * np.log(len(y)) / np.log(len(y) / 10),
        }
