"""A faulty RPND whose trees are chains. It diagnoses the printed column and is no method to use."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np

from dichotomies.datasets.dataset import Dataset
from dichotomies.files import Row
from dichotomies.nodes import Nodes
from dichotomies.structure.heuristics import random_pair
from dichotomies.studies.best_of_k.cells import score_cells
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
) -> list[Row]:
    """The accuracy of RPND as described and as a chain, both with a fresh tree in each fold.

    `solver` is "default" for the engine of `readings`, or "liblinear" for stock scikit-learn.
    Folds and seeds are Table 2's, and the forms and seeds of a fold share its node models.
    """
    engine = {"default": readings["engine"], "liblinear": "sklearn"}[solver]
    readings = {**readings, "engine": engine, "trees": "fresh", "selection": "training_fold"}
    cells = score_cells(
        dataset, learner, [*FORMS], seeds, range(fold_count), fold_count, readings, forms=FORMS
    )
    job = {"dataset": dataset.name, "learner": learner, "solver": solver}
    return [
        job | {"form": cell["method"]} | {key: cell[key] for key in ("seed", "fold", "accuracy")}
        for cell in cells
    ]
