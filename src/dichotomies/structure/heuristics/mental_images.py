"""The tree of Coda et al., from DRASiW's mental images, under any learner."""

import numpy as np

from dichotomies.drasiw.encoding import TrainingSet
from dichotomies.drasiw.splits import ScoreReading, SplitSearch
from dichotomies.nodes import Nodes
from dichotomies.tree import Dichotomy


def build(nodes: Nodes, rng: np.random.Generator) -> Dichotomy:
    if not isinstance(nodes.X, np.ndarray):
        raise ValueError(
            'The heuristic "mental_images" needs dense rows. "kmeans" takes sparse ones.'
        )
    if not np.isfinite(nodes.X).all():
        raise ValueError(
            'The heuristic "mental_images" takes no missing values (NaN) and no infinite ones. '
            "Impute them before the classifier, or choose another heuristic."
        )
    images = TrainingSet.encode(nodes.X, nodes.y, levels=256).mental_images(nodes.weights)
    return SplitSearch(images, nodes.totals, ScoreReading()).tree
