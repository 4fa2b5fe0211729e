"""Equal halves of the classes, by 2-means on their centroids from a random start.

Sparse rows are compared by cosine, and dense rows by Euclidean distance.
"""

from collections.abc import Callable

import numpy as np

from dichotomies.nodes import Nodes
from dichotomies.structure.centroids import Centroids
from dichotomies.threads import one_thread
from dichotomies.tree import Dichotomy

MAX_ROUNDS = 20
MAX_TABLE = 512  # classes whose inner products are worked out once, for all the nodes below them


def halve(
    products: Callable[[np.ndarray], np.ndarray], count: int, cosine: bool, rng: np.random.Generator
) -> np.ndarray:
    """Which points form one half. `products` multiplies by their matrix of inner products."""
    shares = np.zeros((count, 2))  # of each point in each of the two centres
    a, b = (rng.random(2) * (count, count - 1)).astype(int)
    shares[a, 0] = shares[(a + 1 + b) % count, 1] = 1
    half = np.zeros(count, bool)
    for _ in range(MAX_ROUNDS):
        closeness = products(shares)
        squares = (shares * closeness).sum(axis=0)
        closeness = (
            closeness / np.sqrt(np.maximum(squares, 1e-300)) if cosine else closeness - squares / 2
        )
        leaning = closeness[:, 1] - closeness[:, 0]
        order = leaning.argsort(kind="stable")
        size = count // 2 + (count % 2 and leaning[order[count // 2]] < 0)
        if half.sum() == size and half[order[:size]].all():
            break
        half[:], shares[:] = False, 0
        half[order[:size]] = True
        shares[order[:size], 0], shares[order[size:], 1] = 1 / size, 1 / (count - size)
    return half


def build(nodes: Nodes, rng: np.random.Generator) -> Dichotomy:
    centroids, count = nodes.once(Centroids), len(nodes.classes)
    tables: dict[int, np.ndarray] = {}  # by the first class of a group that is still to be split

    def split(classes: list[int]) -> list[int]:
        group, table = np.array(classes), tables.pop(classes[0], None)
        if len(group) == 2:
            return classes[:1]
        if len(group) > MAX_TABLE:
            points = centroids.points[group]
            half = halve(lambda v: points @ (points.T @ v), len(group), centroids.sparse, rng)
            return group[half].tolist()
        if table is None:
            table = centroids.all_products if len(group) == count else centroids.products(group)
        half = halve(table.dot, len(group), centroids.sparse, rng)
        for side in (half, ~half):
            tables[int(group[side.argmax()])] = table[side][:, side]
        return group[half].tolist()

    with one_thread():
        return Dichotomy.from_splitter(nodes.classes, split)
