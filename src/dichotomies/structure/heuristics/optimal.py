"""The tree with the least penalised training loss under logistic regression, by branch and bound.

A tree's loss is the sum of its nodes' objectives, so the best tree over a set of classes is a
split of it above the best trees over the two sides. A class that joins a side only adds rows, so
one fitted split bounds all that contain it, and most are never fitted.
"""

import sys
from itertools import combinations

import numpy as np
from tqdm import tqdm

from dichotomies.errors import InputError
from dichotomies.kernels import split_bounds
from dichotomies.learners.base import Model, Problem, Start
from dichotomies.learners.logistic import LogisticLearner
from dichotomies.nodes import CACHE_BYTES, Nodes, group_of, members, ordered, sides
from dichotomies.seeds import seed_for
from dichotomies.structure import MAX_OPTIMAL_CLASSES
from dichotomies.structure.heuristics import local_search
from dichotomies.tree import Dichotomy

FEW_CLASSES = 10  # with more, it pays to solve every three classes first, and not just every two
QUIET_SECONDS = 5

Split = tuple[int, int]  # two masks, the one with the earliest class first


def _learner(nodes: Nodes) -> LogisticLearner:
    if not isinstance(nodes.learner, LogisticLearner):
        raise InputError(
            'The "optimal" tree can be proved only for "logistic" or CompiledLogistic with '
            f'engine="auto", and not for {nodes.estimator!r} with engine="{nodes.engine}". '
            '"local_search" takes any learner.'
        )
    return nodes.learner


def _problem(split: Split, start: Start | None = None) -> Problem:
    first, second = map(members, split)
    return Problem(np.array(first + second), len(first), seed_for(*split), start)


def loss(nodes: Nodes, tree: Dichotomy) -> float:
    """What the search minimises: over the tree's nodes, the sum of ½|w|² + C × log-loss."""
    objective = _learner(nodes).objective
    return sum(objective(_problem(s), nodes.node(*s).fit.model).value for s in sides(tree))


class Search:
    """Losses are in units of the starting tree's, so that the floors fit single precision."""

    def __init__(self, nodes: Nodes, start: Dichotomy, progress: tqdm) -> None:
        count = len(nodes.classes)
        self.learner, self.start, self.progress = _learner(nodes), start, progress
        self.unit, self.everything = loss(nodes, start), 2**count - 1
        self.digits = np.array([int(f"{group:b}", 3) for group in range(2**count)])
        self.floors, self.least = np.zeros(3**count, np.float32), np.zeros(2**count)
        self.losses: dict[Split, float] = {}
        self.best = {1 << label: 0 for label in nodes.classes}  # a solved group's first side
        self.models: dict[Split, Model] = {}
        self.free_bytes, self.tighten_at = CACHE_BYTES, 0.0
        self.pair_losses = [[0.0] * count for _ in nodes.classes]

    def run(self) -> Dichotomy:
        classes = self.start.classes
        for a, b in combinations(classes, 2):
            self.solve(1 << a | 1 << b, np.inf)
            self.pair_losses[a][b] = self.pair_losses[b][a] = self.losses[1 << a, 1 << b]
        for three in combinations(classes if len(classes) > FEW_CLASSES else (), 3):
            self.solve(group_of(three), np.inf)
        self._tighten()
        if not self.solve(self.everything, 1.0):
            return self.start
        return Dichotomy.from_splitter(classes, lambda group: members(self.best[group_of(group)]))

    def solve(self, group: int, budget: float) -> bool:
        """Find the group's best tree and say so, or prove that none costs less than `budget`."""
        if group in self.best or self.least[group] >= budget:
            return group in self.best
        room = 2 ** group.bit_count() // 2
        firsts, bounds, least = np.empty(room, np.int64), np.empty(room), self.least
        count, lowest = split_bounds.scan(
            self.floors, self.digits, least, group, budget, firsts, bounds
        )
        for first in firsts[bounds[:count].argsort(kind="stable")].tolist():
            split = first, group ^ first
            small, large = sorted(split, key=int.bit_count)
            is_exact = (
                self._fit_if_below(split, budget - least[small] - least[large])
                and self.solve(small, budget - self.losses[split] - least[large])
                and self.solve(large, budget - self.losses[split] - least[small])
            )
            total = self._bound(split) + least[small] + least[large]
            if is_exact and total < budget:
                budget, self.best[group] = total, first
            lowest = min(lowest, total)
        least[group] = budget if group in self.best else max(lowest, budget)
        return group in self.best

    def _place(self, a: int, b: int) -> int:
        return self.digits[a] + 2 * self.digits[b]

    def _bound(self, split: Split) -> float:
        return self.losses.get(split) or float(self.floors[self._place(*split)])

    def _fit_if_below(self, split: Split, budget: float) -> bool:
        """Fit a split and say so, unless a smaller one shows that it costs `budget` or more."""
        if split not in self.losses and self._bound(split) < budget:
            # The smaller one is quicker to fit, bounds more splits, and gives this one its start.
            smaller = self._without_easiest(split)
            if smaller:
                self._fit_if_below(smaller, budget)
            if self._bound(split) < budget:
                self._fit(split, smaller)
        return split in self.losses

    def _without_easiest(self, split: Split) -> Split | None:
        """Without the class that, pair by pair, is the easiest to tell from the other side."""
        a, b = members(split[0]), members(split[1])
        costs = [
            (sum(map(self.pair_losses[label].__getitem__, others)), label)
            for side, others in ((a, b), (b, a))
            if len(side) > 1
            for label in side
        ]
        if not costs:
            return None
        kept = ~(1 << min(costs)[1])
        return ordered(split[0] & kept, split[1] & kept)

    def _fit(self, split: Split, neighbour: Split | None) -> None:
        start = Start(self.models[neighbour], 1.0) if neighbour in self.models else None
        problem = _problem(split, start)
        model = self.learner.model(problem)
        value, floor = self.learner.objective(problem, model)
        self.losses[split] = value / self.unit
        if self.free_bytes > 0:
            self.models[split], self.free_bytes = model, self.free_bytes - model.nbytes - 500
        absent = self.everything ^ split[0] ^ split[1]
        split_bounds.raise_floors(self.floors, self.digits, *split, absent, floor / self.unit)
        self.progress.update()
        if len(self.losses) >= self.tighten_at:
            self._tighten()

    def _tighten(self) -> None:
        split_bounds.tighten(self.floors, self.digits, self.least)
        self.tighten_at = max(1.1 * len(self.losses), len(self.pair_losses) ** 2 / 2)
        note = f"no tree has less than {self.least[-1]:.1%} of local search's loss"
        self.progress.set_postfix_str(note, refresh=False)


def _search(nodes: Nodes) -> Dichotomy:
    # The start only bounds the search, so it needs none of the caller's random numbers.
    budget = 4 + 2 ** len(nodes.classes) // 32
    start = local_search.build(nodes, np.random.default_rng(0), budget)
    with tqdm(
        bar_format="Searching for the optimal tree: {elapsed}, {n:,} splits fitted{postfix}",
        delay=QUIET_SECONDS,
        mininterval=0.5 if sys.stderr and sys.stderr.isatty() else 4 * QUIET_SECONDS,
        miniters=1,
    ) as progress:
        return Search(nodes, start, progress).run()


def build(nodes: Nodes, rng: np.random.Generator) -> Dichotomy:
    _learner(nodes)
    if nodes.widest > MAX_OPTIMAL_CLASSES:
        raise InputError(
            f'The "optimal" tree is found for at most {MAX_OPTIMAL_CLASSES} classes, and here '
            f'are {nodes.widest}. Use "local_search", or give a taxonomy in which neither the top '
            f"level nor any group has more than {MAX_OPTIMAL_CLASSES} members."
        )
    return nodes.once(_search)
