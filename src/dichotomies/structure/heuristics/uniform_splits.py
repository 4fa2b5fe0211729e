"""Every split of a node's classes is equally likely, which favours balanced trees.

These are the candidates of Melnikov and Hüllermeier's biased Best-of-K.
"""

import numpy as np

from dichotomies.nodes import Nodes
from dichotomies.tree import Dichotomy


def build(nodes: Nodes, rng: np.random.Generator) -> Dichotomy:
    def split(classes: list[int]) -> np.ndarray:
        while True:
            side = rng.random(len(classes)) < 0.5
            if 0 < side.sum() < len(classes):
                return np.array(classes)[side]

    return Dichotomy.from_splitter(nodes.classes, split)
