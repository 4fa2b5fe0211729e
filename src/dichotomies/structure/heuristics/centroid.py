"""The two classes whose means lie furthest apart each attract the classes nearer to them."""

import numpy as np

from dichotomies.nodes import Nodes
from dichotomies.structure.centroids import Centroids
from dichotomies.tree import Dichotomy


def build(nodes: Nodes, rng: np.random.Generator) -> Dichotomy:
    distances = nodes.once(Centroids).distances()
    np.fill_diagonal(distances, -1)  # two different classes are found even if all means are equal

    def split(classes: list[int]) -> np.ndarray:
        among = distances[np.ix_(classes, classes)]
        a, b = np.unravel_index(among.argmax(), among.shape)
        return np.array(classes)[among[a] <= among[b]]

    return Dichotomy.from_splitter(nodes.classes, split)
