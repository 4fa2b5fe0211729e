"""Join the two closest groups of classes, again and again (Melnikov and Hüllermeier).

The distance of two groups is the mean Euclidean distance between their rows.
"""

import numpy as np
from scipy import sparse
from sklearn.metrics.pairwise import euclidean_distances, nan_euclidean_distances

from dichotomies.nodes import Nodes
from dichotomies.threads import one_thread
from dichotomies.tree import Dichotomy, Nested

DISTANCES_AT_ONCE = 2**21


def mean_distances(nodes: Nodes) -> np.ndarray:
    """Between the rows of each two classes, with infinity on the diagonal."""
    X, starts, measure = nodes.X, nodes.starts, euclidean_distances
    if not sparse.issparse(X):
        X = X - np.ma.masked_invalid(X).mean(axis=0).filled(0)  # large offsets would eat the digits
        measure = nan_euclidean_distances if np.isnan(X).any() else measure
    shares, count = nodes.weights / nodes.totals[nodes.y], len(nodes.classes)
    means, step = np.zeros((count, count)), 1 + DISTANCES_AT_ONCE // len(shares)
    for label in range(1, count):
        first, end = starts[label : label + 2]
        earlier = X[:first]
        for at in range(first, end, step):
            rows = slice(at, min(at + step, end))
            to_rows = np.nan_to_num(shares[rows] @ measure(X[rows], earlier))
            means[label, :label] += np.add.reduceat(to_rows * shares[:first], starts[:label])
    return means + means.T + np.diag(np.full(count, np.inf))


def build(nodes: Nodes, rng: np.random.Generator) -> Dichotomy:
    with one_thread():
        distances, totals = nodes.once(mean_distances).copy(), nodes.totals.copy()
    subtrees: dict[int, Nested] = {label: label for label in nodes.classes}
    chain = [0]  # each is the nearest to the one before, so the last two can be joined at once
    while len(subtrees) > 1:
        a = chain[-1]
        nearest = int(distances[a].argmin())
        if len(chain) == 1 or distances[a, nearest] < distances[a, chain[-2]]:
            chain.append(nearest)
            continue
        a, b = sorted(chain[-2:])
        chain = chain[:-2] or [a]
        distances[a] = distances[:, a] = np.average(distances[[a, b]], 0, totals[[a, b]])
        distances[b] = distances[:, b] = np.inf
        subtrees[a], totals[a] = (subtrees[a], subtrees.pop(b)), totals[a] + totals[b]
    return Dichotomy.from_nested(subtrees[0])
