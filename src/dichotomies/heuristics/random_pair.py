"""RPND (Leathart, Pfahringer and Frank): two random classes sort the others between them."""

import numpy as np

from dichotomies.nodes import Nodes
from dichotomies.tree import Dichotomy


def split(nodes: Nodes, rng: np.random.Generator, classes: list[int]) -> list[int]:
    a, b = sorted(rng.choice(classes, 2, replace=False).tolist())
    others = [label for label in classes if label not in (a, b)]
    if not others:
        return [a]
    votes = nodes.first_side([a], [b], np.concatenate([nodes.rows_of(c) for c in others])) >= 0.5
    by_class = np.split(votes, np.cumsum(nodes.sizes[others])[:-1])
    return [a, *(c for c, own in zip(others, by_class, strict=True) if 2 * own.sum() >= len(own))]


def build(nodes: Nodes, rng: np.random.Generator) -> Dichotomy:
    return Dichotomy.from_splitter(nodes.classes, lambda classes: split(nodes, rng, classes))
