"""How RPND's time depends on its form, and on how the rows of a class are picked out."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from dichotomies.datasets.dataset import Dataset
from dichotomies.files import Row
from dichotomies.structure import reference_loop
from dichotomies.studies.best_of_k.timing import time_trees
from dichotomies.studies.sensitivity.chain import winner
from dichotomies.tree import Dichotomy

Picker = Callable[[np.ndarray, np.ndarray, int], np.ndarray]


def by_mask(X: np.ndarray, y: np.ndarray, label: int) -> np.ndarray:
    return X[y == label]


def by_row(X: np.ndarray, y: np.ndarray, label: int) -> np.ndarray:
    """Slow on purpose: a Python loop visits every training row for each class at each node."""
    return np.array([row for row, own in zip(X, y, strict=True) if own == label])


def plain_tree(
    chain: bool,
    pick: Picker,
    estimator: Any,
    X: np.ndarray,
    y: np.ndarray,
    rng: np.random.Generator,
) -> Dichotomy:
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


def time_forms(dataset: Dataset, **settings: Any) -> list[Row]:
    """As in Table 3. Both ways to pick rows get the same trees."""
    forms = {
        "described": partial(plain_tree, False, by_mask),
        "described_by_row": partial(plain_tree, False, by_row),
        "chain": partial(plain_tree, True, by_mask),
        "chain_by_row": partial(plain_tree, True, by_row),
    }
    return time_trees(dataset, **settings, forms=forms)
