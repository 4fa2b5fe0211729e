"""Local search on the sum of the nodes' log-losses, from RPND trees.

Exchanging a subtree with its uncle changes two nodes and no others, so a neighbouring tree costs
two binary fits and no prediction.
"""

from collections.abc import Iterator

import numpy as np

from dichotomies.learners.choosing import compiled_name
from dichotomies.nodes import Nodes, group_of, members, sides
from dichotomies.structure.heuristics import random_pair
from dichotomies.tree import Dichotomy, sample_dichotomy
from dichotomies.validation import inputs

WORK_SHARE = 2 / 3  # Best-of-K stops early, so it fits only part of its candidates' rows
PATIENCE = 3  # restarts without a better tree
SPLIT_COST = 2.0  # in nats
LEAST_PROBABILITY = 1e-3  # for held-out rows, so that one confident miss does not decide

Children = dict[int, tuple[int, int]]  # a tree: the two groups below each group of classes


class Losses:
    """Each node's loss, measured once and charged to a budget of fitted rows.

    Logistic regression is judged on its training rows. CART fits those almost perfectly, so it also
    pays for each split. Other learners may overfit in unknown ways, so they get held-out rows.
    """

    def __init__(self, nodes: Nodes, rng: np.random.Generator, budget: int) -> None:
        self.nodes = nodes
        self.known: dict[tuple[int, int], float] = {}
        trees = (sample_dichotomy(nodes.classes, rng) for _ in range(budget))
        pairs = {pair for tree in trees for pair in sides(tree)}
        self.rows_left = WORK_SHARE * sum(self._rows(a | b) for a, b in pairs)
        self.held_out = None if compiled_name(nodes.estimator) else nodes.hold_out(rng)

    def _rows(self, group: int) -> float:
        return float(self.nodes.totals[members(group)].sum())

    def _measure(self, first: int, second: int) -> float:
        if self.held_out:
            (rest, X, y, weights), a, b = self.held_out, members(first), members(second)
            rows = np.flatnonzero(np.isin(y, a + b))
            p = rest.first_side(a, b, inputs.take(X, rows)) if len(rows) else np.empty(0)
            right = np.where(np.isin(y[rows], a), p, 1 - p)
            return -(weights[rows] * np.log(np.maximum(right, LEAST_PROBABILITY))).sum()
        node = self.nodes.node(first, second)
        right, weights = self.nodes.right_side(node)
        loss = -(weights * np.log(np.maximum(right, 1e-300))).sum()
        return loss + SPLIT_COST * node.fit.model.splits()

    def __call__(self, a: int, b: int) -> float:
        key = (min(a, b), max(a, b))
        if key not in self.known:
            self.known[key] = self._measure(*key)
            self.rows_left -= self._rows(a | b)
        return self.known[key]


def exchanges(children: Children, parent: int) -> Iterator[tuple[int, int, int]]:
    """Each grandchild of `parent` that could rise, with its sibling and its uncle."""
    for node, uncle in (children[parent], children[parent][::-1]):
        if node in children:
            a, b = children[node]
            yield from ((a, b, uncle), (b, a, uncle))


def improve(children: Children, parent: int, loss: Losses) -> bool:
    """Make the first exchange below `parent` that lowers the loss, if there is one."""
    for rises, stays, uncle in exchanges(children, parent):
        if loss.rows_left <= 0:
            break
        gain = loss(rises | stays, uncle) + loss(rises, stays) - loss(stays, uncle)
        if gain > 0 and gain - loss(stays | uncle, rises) > 1e-9:  # the larger fit comes last
            del children[rises | stays]
            children[stays | uncle], children[parent] = (stays, uncle), (stays | uncle, rises)
            return True
    return False


def climb(start: Dichotomy, loss: Losses, rng: np.random.Generator) -> Dichotomy:
    children = {a | b: (a, b) for a, b in sides(start)}
    improved = True
    while improved:
        parents = list(children)
        rng.shuffle(parents)
        improved = sum(improve(children, p, loss) for p in parents if p in children) > 0
    return Dichotomy.from_splitter(start.classes, lambda c: members(children[group_of(c)][0]))


def build(nodes: Nodes, rng: np.random.Generator, budget: int = 100) -> Dichotomy:
    if len(nodes.classes) < 3:
        return sample_dichotomy(nodes.classes, rng)
    loss, lowest, failures = Losses(nodes, rng, budget), np.inf, 0
    while failures < PATIENCE and loss.rows_left > 0:
        tree = climb(random_pair.build(nodes, rng), loss, rng)
        total = sum(loss(*pair) for pair in sides(tree))
        failures += 1
        if total < lowest - 1e-9:
            best, lowest, failures = tree, total, 0
            if nodes.errors(tree, limit=nodes.least_errors + 1) <= nodes.least_errors:
                break  # where Best-of-K stops too
    return best
