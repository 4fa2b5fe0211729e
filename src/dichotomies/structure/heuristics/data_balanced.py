"""Random groups of classes with about half of the rows each (Dong, Frank and Kramer)."""

import numpy as np

from dichotomies.nodes import Nodes
from dichotomies.tree import Dichotomy


def build(nodes: Nodes, rng: np.random.Generator) -> Dichotomy:
    def split(classes: list[int]) -> np.ndarray:
        shuffled = rng.permutation(classes)
        rows = np.cumsum(nodes.totals[shuffled])
        return shuffled[: np.abs(2 * rows[:-1] - rows[-1]).argmin() + 1]

    return Dichotomy.from_splitter(nodes.classes, split)
