"""The tree of Coda et al., from DRASiW's mental images, under any learner."""

import numpy as np

from dichotomies.drasiw.splits import mental_image_tree
from dichotomies.nodes import Nodes
from dichotomies.tree import Dichotomy


def build(nodes: Nodes, rng: np.random.Generator) -> Dichotomy:
    return mental_image_tree(nodes.X, nodes.y)
