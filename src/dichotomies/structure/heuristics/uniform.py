"""Any tree, each with the same probability."""

import numpy as np

from dichotomies.nodes import Nodes
from dichotomies.tree import Dichotomy, sample_dichotomy


def build(nodes: Nodes, rng: np.random.Generator) -> Dichotomy:
    return sample_dichotomy(nodes.classes, rng)
