"""The two classes whose means lie furthest apart each attract the classes nearer to them."""

import numpy as np
from scipy.spatial.distance import cdist

from dichotomies.nodes import Nodes
from dichotomies.tree import Dichotomy


def build(nodes: Nodes, rng: np.random.Generator) -> Dichotomy:
    centroids = np.array([np.nanmean(nodes.rows_of(label), axis=0) for label in nodes.classes])
    distances = np.nan_to_num(cdist(centroids, centroids))
    np.fill_diagonal(distances, -1)  # two different classes are found even if all means are equal

    def split(classes: list[int]) -> np.ndarray:
        among = distances[np.ix_(classes, classes)]
        a, b = np.unravel_index(among.argmax(), among.shape)
        return np.array(classes)[among[a] <= among[b]]

    return Dichotomy.from_splitter(nodes.classes, split)
