"""The first paper's methods as plain loops over scikit-learn: no cache and no early stop.

Table 3 times this code, and the tests and benchmarks compare the fast paths with it.
"""

from collections.abc import Iterable

import numpy as np
from sklearn.base import BaseEstimator

from dichotomies.learners.stock import StockModel, seeded_clone
from dichotomies.seeds import seed_for
from dichotomies.trained import TrainedTree
from dichotomies.tree import Dichotomy


def fit_node(
    estimator: BaseEstimator, X: np.ndarray, y: np.ndarray, a: Iterable[int], b: Iterable[int]
) -> StockModel:
    a, b = sorted(a), sorted(b)
    rows = np.concatenate([np.flatnonzero(y == label) for label in a + b])
    second = np.isin(y[rows], b).astype(np.int64)
    return StockModel(seeded_clone(estimator, seed_for(a, b)).fit(X[rows], second))


def train(estimator: BaseEstimator, X: np.ndarray, y: np.ndarray, tree: Dichotomy) -> TrainedTree:
    models = [fit_node(estimator, X, y, *pair) for pair in tree.splits()[::-1]]
    return TrainedTree(tree, models, hard=False)


def best_of(
    estimator: BaseEstimator, X: np.ndarray, y: np.ndarray, trees: Iterable[Dichotomy]
) -> TrainedTree:
    trained = (train(estimator, X, y, tree) for tree in trees)
    return min(trained, key=lambda model: int((model.predict(X) != y).sum()))


def random_pair(
    estimator: BaseEstimator, X: np.ndarray, y: np.ndarray, rng: np.random.Generator
) -> Dichotomy:
    def split(classes: list[int]) -> list[int]:
        a, b = sorted(rng.choice(classes, 2, replace=False).tolist())
        others = [label for label in classes if label not in (a, b)]
        if not others:
            return [a]
        model = fit_node(estimator, X, y, [a], [b])
        return [a, *(c for c in others if (model.first_side(X[y == c]) >= 0.5).mean() >= 0.5)]

    return Dichotomy.from_splitter(np.unique(y).tolist(), split)
