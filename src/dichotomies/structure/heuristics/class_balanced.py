"""Random halves of the classes (Dong, Frank and Kramer)."""

import numpy as np

from dichotomies.nodes import Nodes
from dichotomies.tree import Dichotomy


def build(nodes: Nodes, rng: np.random.Generator) -> Dichotomy:
    return Dichotomy.from_splitter(
        nodes.classes, lambda classes: rng.permutation(classes)[: len(classes) // 2]
    )
