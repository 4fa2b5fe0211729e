"""A faulty RPND whose trees are chains. It diagnoses the printed column and is no method to use."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from dichotomies.core.nodes import Nodes
from dichotomies.datasets.dataset import Dataset
from dichotomies.heuristics import random_pair
from dichotomies.seeds import seed_for
from dichotomies.tree import Dichotomy


def winner(a: int, b: int, votes_for_a: np.ndarray) -> int:
    """The fault: one vote pools all other classes, and they all join the class that lost it."""
    return a if 2 * votes_for_a.sum() >= len(votes_for_a) else b


def _split(nodes: Nodes, rng: np.random.Generator, classes: list[int]) -> list[int]:
    a, b = sorted(rng.choice(classes, 2, replace=False).tolist())
    others = [nodes.rows_of(label) for label in classes if label not in (a, b)]
    if not others:
        return [a]
    return [winner(a, b, nodes.first_side([a], [b], np.concatenate(others)) >= 0.5)]


def build(nodes: Nodes, rng: np.random.Generator) -> Dichotomy:
    return Dichotomy.from_splitter(nodes.classes, partial(_split, nodes, rng))


FORMS = {"fresh": random_pair.build, "chain": build}


def score_forms(
    dataset: Dataset,
    learner: str,
    solver: str,
    seeds: Sequence[int],
    fold_count: int,
    readings: Mapping[str, str],
) -> list[dict[str, Any]]:
    """The accuracy of RPND as described and as a chain, both with a fresh tree in each fold.

    `solver` is "default" for the engine of `readings`, or "liblinear" for stock scikit-learn.
    Folds and seeds are Table 2's, and the forms and seeds of a fold share its node models.
    """
    engine = {"default": readings["engine"], "liblinear": "sklearn"}[solver]
    shuffles: dict[int | None, list[int]] = {}
    for seed in seeds:
        shuffle = {"once": 0, "per_seed": seed, "never": None}[readings["shuffle"]]
        shuffles.setdefault(shuffle, []).append(seed)
    job, rows = {"dataset": dataset.name, "learner": learner, "solver": solver}, []
    for shuffle, sharing in shuffles.items():
        folds = dataset.folds(fold_count, shuffle)
        for fold in range(fold_count):
            X, y, X_test, y_test = dataset.split(folds == fold, readings["one_hot"])
            present, y = np.unique(y, return_inverse=True)
            nodes = Nodes(learner, X, y, engine, hard=readings["prediction"] == "hard")
            for seed in sharing:
                for form, build_tree in FORMS.items():
                    rng = np.random.default_rng(seed_for(dataset.name, seed, fold, "RPND"))
                    predicted = present[nodes.train(build_tree(nodes, rng)).predict(X_test)]
                    cell = {"form": form, "seed": seed, "fold": fold}
                    rows.append(job | cell | {"accuracy": float(np.mean(predicted == y_test))})
    return rows
