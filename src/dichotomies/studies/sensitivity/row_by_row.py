"""How RPND's time depends on its form, and on how the rows of a class are picked out."""

import time
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from dichotomies.datasets.dataset import Dataset
from dichotomies.learners.registry import stock_classifier
from dichotomies.seeds import seed_for
from dichotomies.structure import reference_loop
from dichotomies.studies.sensitivity.chain import winner
from dichotomies.tree import Dichotomy, sample_dichotomy

Picker = Callable[[np.ndarray, np.ndarray, int], np.ndarray]


def by_mask(X: np.ndarray, y: np.ndarray, label: int) -> np.ndarray:
    return X[y == label]


def by_row(X: np.ndarray, y: np.ndarray, label: int) -> np.ndarray:
    """Slow on purpose: a Python loop visits every training row for each class at each node."""
    return np.array([row for row, own in zip(X, y, strict=True) if own == label])


def plain_tree(
    estimator: Any, X: np.ndarray, y: np.ndarray, chain: bool, pick: Picker, seed: int
) -> Dichotomy:
    rng = np.random.default_rng(seed)

    def split(classes: list[int]) -> list[int]:
        a, b = sorted(rng.choice(classes, 2, replace=False).tolist())
        others = [label for label in classes if label not in (a, b)]
        if not others:
            return [a]
        model = reference_loop.fit_node(estimator, X, y, [a], [b])
        votes = {label: model.first_side(pick(X, y, label)) >= 0.5 for label in others}
        if chain:
            return [winner(a, b, np.concatenate(list(votes.values())))]
        return [a, *(label for label in others if votes[label].mean() >= 0.5)]

    return Dichotomy.from_splitter(np.unique(y).tolist(), split)


def time_forms(
    dataset: Dataset, learner: str, fold_count: int, one_hot: str, pool: Mapping[str, int]
) -> list[dict[str, Any]]:
    """CPU seconds to generate and train one tree, as in Table 3.

    The kinds take turns, so that a busy machine slows them alike. Both ways to pick rows get the
    same trees.
    """
    X, y, _, _ = dataset.split(dataset.folds(fold_count) == 0, one_hot)
    estimator, classes = stock_classifier(learner), np.unique(y).tolist()
    rpnd = partial(plain_tree, estimator, X, y)
    kinds: dict[str, Callable[[int], Dichotomy]] = {
        "random": partial(sample_dichotomy, classes),
        "described": partial(rpnd, False, by_mask),
        "described_by_row": partial(rpnd, False, by_row),
        "chain": partial(rpnd, True, by_mask),
        "chain_by_row": partial(rpnd, True, by_row),
    }
    counts = dict.fromkeys(kinds, pool["rpnd_trees"]) | {"random": pool["random_trees"]}
    turns = [(kind, tree) for kind in kinds for tree in range(counts[kind])]
    rows = []
    with threadpool_limits(1):
        reference_loop.fit_node(estimator, X, y, classes[:1], classes[1:2])  # first calls load code
        for kind, tree in sorted(turns, key=lambda turn: turn[1] / counts[turn[0]]):
            start = time.process_time()
            structure = kinds[kind](seed_for(dataset.name, "row by row", tree))
            reference_loop.train(estimator, X, y, structure)
            spent = {"kind": kind, "tree": tree, "cpu_seconds": time.process_time() - start}
            rows.append({"dataset": dataset.name, "learner": learner} | spent)
    return rows
