"""At each node, the one of several random-pair splits that fits its training rows best."""

import numpy as np

from dichotomies.nodes import Nodes, group_of
from dichotomies.structure.heuristics import random_pair
from dichotomies.tree import Dichotomy

SPLITS = 5


def build(nodes: Nodes, rng: np.random.Generator) -> Dichotomy:
    def split(classes: list[int]) -> list[int]:
        def squared_error(side: list[int]) -> float:
            node = nodes.node(group_of(side), group_of(classes) ^ group_of(side))
            right, weights = nodes.right_side(node)
            return float((weights * np.square(1 - right)).sum())

        tried = [random_pair.split(nodes, rng, classes) for _ in range(SPLITS)]
        return min(tried, key=squared_error)

    return Dichotomy.from_splitter(nodes.classes, split)
