"""RPND (Leathart, Pfahringer and Frank): two random classes sort the others between them."""

import numpy as np

from dichotomies.nodes import Nodes
from dichotomies.tree import Dichotomy


def split(nodes: Nodes, rng: np.random.Generator, classes: list[int]) -> list[int]:
    a, b = sorted(rng.choice(classes, 2, replace=False).tolist())
    others = [label for label in classes if label not in (a, b)]
    if not others:
        return [a]
    rows, sizes = nodes.learner.rows(others), nodes.sizes[others]
    votes = np.where(nodes.first_side([a], [b], nodes.take(rows)) >= 0.5, 1, -1)
    leads = np.add.reduceat(votes * nodes.weights[rows], sizes.cumsum() - sizes)
    # Equal weights that are not whole numbers must still tie, however their sum rounds.
    return [a, *np.array(others)[leads >= -1e-12 * nodes.totals[others]].tolist()]


def build(nodes: Nodes, rng: np.random.Generator) -> Dichotomy:
    return Dichotomy.from_splitter(nodes.classes, lambda classes: split(nodes, rng, classes))
