"""The node models of one training set, shared by every tree that is tried on it."""

from collections import OrderedDict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import nullcontext
from copy import copy
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import numpy as np

from dichotomies.kernels import training_errors
from dichotomies.learners.base import Fit, Model, Problem, Start
from dichotomies.learners.choosing import Estimator, make_learner
from dichotomies.seeds import seed_for
from dichotomies.threads import one_thread
from dichotomies.trained import TrainedTree
from dichotomies.tree import Dichotomy
from dichotomies.validation import inputs
from dichotomies.validation.inputs import Codes, Floats, Matrix, Table

CACHE_BYTES = 2**29

Item = TypeVar("Item")
Result = TypeVar("Result")
Groups = tuple[tuple[int, ...], tuple[int, ...]]


class NeedsNumbers(ValueError):
    """A heuristic asked for numbers, and the rows are something else."""


class HeldOut(NamedTuple):
    rest: "Nodes"
    X: Table
    y: Codes
    weights: Floats


class Node(NamedTuple):
    fit: Fit
    problem: Problem
    size: int  # bytes, roughly


def group_of(classes: Iterable[int]) -> int:
    """A set of classes as a bit mask."""
    return sum(1 << int(label) for label in classes)


def members(group: int) -> list[int]:
    found = []
    while group:
        found.append(group.bit_length() - 1)
        group ^= 1 << found[-1]
    return found[::-1]


def ordered(a: int, b: int) -> tuple[int, int]:
    """Two groups, the one with the earliest class first."""
    return (a, b) if a & -a < b & -b else (b, a)


def sides(tree: Dichotomy) -> list[tuple[int, int]]:
    """The two groups at each of a tree's merges."""
    groups = [1 << label for label in tree.classes]
    for a, b in tree.merges:
        groups.append(groups[a] | groups[b])
    return [(groups[a], groups[b]) for a, b in tree.merges]


def groups_of(tree: Dichotomy) -> list[Groups]:
    """Like `sides`, without masks: a mask is as long as there are classes, however few it holds."""
    below: list[tuple[int, ...]] = [(label,) for label in tree.classes]
    for a, b in tree.merges:
        below.append(tuple(sorted(below[a] + below[b])))
    return [(below[a], below[b]) for a, b in tree.merges]


class Nodes:
    """Fits a node the first time it is asked for, and keeps the most recently used ones.

    Classes are the numbers 0 to c − 1, and each has rows. A node's model depends on its two groups
    of classes alone, never on the tree or on what was fitted before, so sharing it is exact.
    Rows that weigh nothing are left out. A node that is in `warm` is solved from that start.
    """

    def __init__(
        self,
        estimator: Estimator,
        X: Table,
        y: np.ndarray,
        engine: str = "auto",
        hard: bool = False,
        margin: bool = False,
        weights: Floats | None = None,
        n_jobs: int | None = None,
        warm: Mapping[Groups, Start] | None = None,
    ) -> None:
        weights = np.ones(len(y)) if weights is None else weights
        by_class = np.argsort(y, kind="stable")
        by_class = by_class[weights[by_class] > 0]
        self.data = inputs.take(X, by_class)  # as the learner gets it
        self.y, self.weights = y[by_class].astype(np.int64), weights[by_class]
        self.sparse = hasattr(X, "tocsr")
        if isinstance(X, np.ndarray) and X.ndim == 2 and X.dtype.kind in "biuf":
            self.data = np.ascontiguousarray(self.data, dtype=np.float64)
        elif self.sparse:
            self.data = self.data.tocsr()
            self.data.sum_duplicates()
        self.sizes, self.totals = np.bincount(self.y), np.bincount(self.y, self.weights)
        self.classes = list(range(len(self.sizes)))
        self.widest = len(self.classes)  # the most classes that this fit gives a heuristic at once
        self.starts = np.append(0, np.cumsum(self.sizes))
        self.estimator, self.engine, self.hard = estimator, engine, hard
        self.margin, self.n_jobs, self.warm = margin, n_jobs, warm or {}
        unequal = None if (self.weights == 1).all() else self.weights
        self.learner = make_learner(estimator, engine, self.data, self.starts, unequal, margin)
        # Errors are summed in whole units, so that the order of summing cannot break a tie.
        self._unit = 1 if unequal is None else 2.0 ** (np.frexp(self.totals.sum())[1] - 50)
        self._costs = np.maximum(np.rint(self.weights / self._unit), 1).astype(np.int64)
        self._cache: OrderedDict[tuple[int, int], Node] = OrderedDict()
        self._free_bytes = CACHE_BYTES
        self._computed: dict[object, Any] = {}

    @cached_property
    def _numbers(self) -> "Matrix | None":
        return inputs.numbers(self.data) if inputs.is_numeric(self.data) else None

    @property
    def X(self) -> Matrix:
        """The rows as a float array, or as a CSR matrix if they are sparse."""
        if self._numbers is None:
            raise NeedsNumbers("X holds text or other values that are not numbers.")
        return self._numbers

    def once(self, compute: Callable[["Nodes"], Result]) -> Result:
        """`compute(nodes)`, kept for the further trees of an ensemble."""
        if compute not in self._computed:
            self._computed[compute] = compute(self)
        return self._computed[compute]

    def in_shares(
        self, work: Callable[["Nodes", Sequence[Item]], list[Result]], items: Sequence[Item]
    ) -> list[Result]:
        """`work(nodes, items)`, which gives a result for each item, on `n_jobs` cores."""
        # scikit-learn takes a second to import, and the papers' jobs never come here.
        from joblib import effective_n_jobs
        from sklearn.utils.parallel import Parallel, delayed

        count = min(effective_n_jobs(self.n_jobs), len(items))
        if count < 2:
            return work(self, items)
        threads = self.learner.compiled  # which releases the GIL
        # A read-only memory map would be a new type to the compiled code.
        run = Parallel(count, prefer="threads" if threads else "processes", max_nbytes=None)
        with one_thread() if threads else nullcontext():
            shares = run(delayed(work)(self._share(count), items[i::count]) for i in range(count))
        return [shares[i % count][i // count] for i in range(len(items))]

    def _share(self, workers: int) -> "Nodes":
        """The same training set with an empty share of the cache."""
        twin = copy(self)
        twin._cache, twin._free_bytes = OrderedDict(), CACHE_BYTES // workers
        return twin

    def _problem(self, a: list[int], b: list[int]) -> Problem:
        start = self.warm.get((tuple(a), tuple(b))) if self.warm else None
        return Problem(np.array(a + b), len(a), seed_for(a, b), start)

    def _fit_models(self, pairs: Sequence[Groups]) -> list[Model]:
        return [self.learner.model(self._problem(list(a), list(b))) for a, b in pairs]

    def node(self, first: int, second: int) -> Node:
        """The node between two groups. Its first group is the one with the earliest class."""
        key = ordered(first, second)
        if node := self._cache.get(key):
            self._cache.move_to_end(key)
            return node
        problem = self._problem(members(key[0]), members(key[1]))
        fit = self.learner.fit(problem)
        size = self.learner.size_of(fit) + 1000
        node = self._cache[key] = Node(fit, problem, size)
        self._free_bytes -= size
        while self._free_bytes < 0 and self._cache:
            self._free_bytes += self._cache.popitem(last=False)[1].size
        return node

    def _readable(self, X: Table) -> Table:
        """Rows that a heuristic passed, in the form that the learner was trained on."""
        if self.learner.compiled:
            X = X.tocsr() if hasattr(X, "tocsr") else np.asarray(X, np.float64)
            if X.shape[1:] != self.data.shape[1:]:  # the kernels check no index
                raise ValueError(
                    f"X must have {self.data.shape[1]} columns, not the shape {X.shape}."
                )
        elif isinstance(X, np.ndarray) and X.ndim == 2 and hasattr(self.data, "iloc"):
            return inputs.framed_like(self.data, X)
        return X

    def first_side(self, first: Sequence[int], second: Sequence[int], X: Table) -> np.ndarray:
        """Each row's probability of the classes `first`, when trained against `second`."""
        chosen = [*first, *second]
        if not (
            0 < len(first) < len(chosen) == len(set(chosen))
            and 0 <= min(chosen) <= max(chosen) < len(self.classes)
        ):
            raise ValueError(f"{first} and {second} are not two separate groups of nodes.classes.")
        X = self._readable(X)
        p = self.node(group_of(first), group_of(second)).fit.model.first_side(X)
        return p if min(first) < min(second) else 1 - p

    def right_side(self, node: Node) -> tuple[Floats, Floats]:
        """The probability that each of a node's rows gets for its own group, and its weight."""
        _, border, weights = self.learner.rows_of(node.problem)
        p = node.fit.fitted
        return np.concatenate([p[:border], 1 - p[border:]]), weights

    def take(self, rows: np.ndarray) -> Table:
        """Training rows by position, as the learner gets them."""
        return inputs.take(self.data, rows)

    def rows_of(self, label: int) -> Table:
        """A class's part of `X`, or of the text or table if that is not all numbers."""
        if self._numbers is None:
            return self.take(self.learner.rows([label]))
        return self.X[self.starts[label] : self.starts[label + 1]]

    def _of_rows(self, rows: np.ndarray, y: np.ndarray) -> "Nodes":
        X, weights = self.take(rows), self.weights[rows]
        return Nodes(
            self.estimator, X, y, self.engine, self.hard, self.margin, weights, self.n_jobs
        )

    def hold_out(self, rng: np.random.Generator) -> HeldOut:
        """Nodes on three quarters of each class's rows, and the remaining rows."""
        chosen = np.concatenate([rng.permutation(size) < size // 4 for size in self.sizes])
        kept, held = np.flatnonzero(~chosen), np.flatnonzero(chosen)
        rest = self._of_rows(kept, self.y[kept])
        return HeldOut(rest, self.take(held), self.y[held], self.weights[held])

    def train(self, tree: Dichotomy) -> TrainedTree:
        return TrainedTree(tree, [self.node(*pair).fit.model for pair in sides(tree)], self.hard)

    def train_all(self, trees: Sequence[Dichotomy]) -> list[TrainedTree]:
        """The final trees. Their missing nodes are fitted once each, on `n_jobs` cores."""
        groups = [groups_of(tree) for tree in trees]
        models = self.models_of([pair for pairs in groups for pair in pairs])
        return [
            TrainedTree(tree, [models[pair] for pair in pairs], self.hard)
            for tree, pairs in zip(trees, groups, strict=True)
        ]

    def models_of(self, wanted: Sequence[Groups]) -> dict[Groups, Model]:
        models: dict[Groups, Any] = dict.fromkeys(wanted)
        for a, b in models if self._cache else []:
            if node := self._cache.get((group_of(a), group_of(b))):
                models[a, b] = node.fit.model
        missing = [pair for pair, model in models.items() if model is None]
        missing.sort(key=lambda pair: len(pair[0]) + len(pair[1]))  # so that shares are alike
        models.update(zip(missing, self.in_shares(Nodes._fit_models, missing), strict=True))
        return models

    def merged(self, parts: Sequence[Sequence[int]], widest: int) -> "Nodes":
        """The rows of these groups of classes, with each group as one class."""
        rows = self.learner.rows(np.concatenate(parts))
        y = np.repeat(np.arange(len(parts)), [self.sizes[[*part]].sum() for part in parts])
        nodes = self._of_rows(rows, y)
        nodes.widest = widest
        return nodes

    def predict(self, tree: Dichotomy, X: Table) -> np.ndarray:
        """The tree's classes for rows in the learner's form."""
        from dichotomies.forest import Forest  # the papers' jobs need neither it nor scipy

        return Forest([self.train(tree)], X.shape[1] if self.learner.compiled else 0).predict(X)

    def errors(self, tree: Dichotomy, limit: float = np.inf) -> float:
        """The tree's weighted training errors, or at least `limit` once that many are certain.

        Small subtrees come first. Their errors are errors of the whole tree, so a hopeless tree is
        dropped before its largest nodes are fitted.
        """
        if self.sparse and self.learner.compiled:
            return int(self._costs[self.predict(tree, self.data) != self.y].sum()) * self._unit
        X = self.data if self.learner.compiled else np.empty((0, 0))  # others bring their answers
        merges, own = np.array(tree.merges), np.ones(len(self.y))
        offsets, parameters = np.zeros(len(merges), np.int64), np.empty(0)
        errors, used = 0 * self._unit, 0
        for merge, pair in enumerate(sides(tree)):
            fit, (classes, first_count, _, _), _ = self.node(*pair)
            model = fit.on_training_rows
            errors += self._unit * training_errors.join_subtrees(
                *(X, self.y, self._costs, self.starts, self.hard, merges, merge, classes),
                *(first_count, fit.fitted, model.kind, parameters, offsets, own),
            )
            if errors >= limit:
                break
            offsets[merge], end = used, used + len(model.parameters)
            if end > len(parameters):
                parameters = np.concatenate([parameters[:used], np.empty(4 * end)])
            parameters[used:end], used = model.parameters, end
        return errors

    @cached_property
    def least_errors(self) -> float:
        """The errors that no classifier avoids, because equal rows have different classes."""
        X = self._numbers
        if X is None:
            return 0
        if not isinstance(X, np.ndarray):
            seen: dict[bytes, int] = {}
            parts = (np.split(part, X.indptr[1:-1]) for part in (X.indices, X.data))
            keys = (a.tobytes() + b.tobytes() for a, b in zip(*parts, strict=True))
            row = np.array([seen.setdefault(key, len(seen)) for key in keys])
        else:
            as_bytes = X.view(np.dtype((np.void, X.itemsize * X.shape[1]))).ravel()
            row = np.unique(as_bytes, return_inverse=True)[1]
        pairs, pair_of = np.unique(row * len(self.classes) + self.y, return_inverse=True)
        majority = np.zeros(row.max() + 1)
        np.maximum.at(majority, pairs // len(self.classes), np.bincount(pair_of, self._costs))
        return int(self._costs.sum() - majority.sum()) * self._unit
