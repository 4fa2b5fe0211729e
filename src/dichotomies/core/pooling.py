"""The play-off: two-class models that decide among each row's leading classes."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from dichotomies.core import packing
from dichotomies.core.support_vectors import SupportVectors
from dichotomies.kernels import duels, tree_predict, voting
from dichotomies.kernels.pooling import LEAST
from dichotomies.learners.base import Model
from dichotomies.validation import inputs
from dichotomies.validation.inputs import Codes, Floats, Table


@dataclass(frozen=True)
class Playoff:
    places: int
    pairs: Codes  # a × classes + b, with a < b, in order
    models: list[Model] | SupportVectors  # they give the probability of each pair's a


class Duels:
    """A play-off that is ready to be held."""

    def __init__(self, playoff: Playoff, classes: int, width: int) -> None:
        self.places, self.models, self.width = playoff.places, playoff.models, width
        self.prior = 0.0
        self.classes, self.bits = classes, np.zeros(classes**2 // 64 + 1, np.uint64)
        np.bitwise_or.at(self.bits, playoff.pairs >> 6, 1 << playoff.pairs.astype(np.uint64) % 64)
        self.before = playoff.pairs.searchsorted(64 * np.arange(len(self.bits)))
        self.packed: duels.Machines | tree_predict.Packed | None = None
        if isinstance(self.models, SupportVectors):
            self.packed, self.prior = self.models.packed(), float(self.models.prior)
        elif packing.is_compiled(self.models):
            self.packed = packing.packed_models(self.models, width)

    @cached_property
    def _weights_by_model(self) -> tuple[NDArray, NDArray, NDArray]:
        assert isinstance(self.models, list)
        return packing.by_model(self.models, self.width)

    def _chances(self, X: Table, leaders: Codes, found: Codes) -> Floats:
        first = np.empty(found.shape)
        if isinstance(self.models, SupportVectors):
            rows = self.models.rows(inputs.numbers(X, finite=True))
            duels.ask_machines(self.packed, rows, leaders, found, first)
        elif isinstance(self.packed, tree_predict.Packed):
            as_sparse = self.packed.kind == tree_predict.SPARSE
            rows = packing.rows_of(inputs.numbers(X, finite=True), self.width, as_sparse)
            if as_sparse and packing.is_batch(self.packed, 4 * len(found)):
                weights = tree_predict.Rows(np.zeros((1, self.width)), *self._weights_by_model)
                voting.ask_by_model(self.packed, weights, rows, found, first)
            else:
                tree_predict.ask(self.packed, rows, found, first)
        else:
            order = np.argsort(found, axis=None)
            pairs, starts = np.unique(found.flat[order], return_index=True)
            for pair, cells in zip(pairs, np.split(order, starts)[1:], strict=True):
                if pair >= 0:
                    asked = inputs.take(X, cells // found.shape[1])
                    first.flat[cells] = self.models[pair].first_side(asked)
        return first

    def _hold(self, X: Table, shares: Floats, places: int) -> tuple[Codes, Floats]:
        """Change `shares`. Return each row's leaders, and the earlier one's chance in each duel."""
        leaders = np.empty((len(shares), places), np.int64)
        found = np.empty((len(shares), places * (places - 1) // 2), np.int64)
        duels.find_leaders(shares, leaders)
        duels.find_pairs(leaders, self.classes, self.bits, self.before, found)
        first = self._chances(X, leaders, found)
        duels.couple(leaders, found, first, self.prior, shares)
        return leaders, first

    def decide(
        self, X: Table, shares: Floats, places: int | None = None, copy: bool = True
    ) -> Floats:
        """The trees' `shares` after the play-off, which may be held with fewer `places`."""
        shares = np.array(shares, order="C", copy=copy or None)
        self._hold(X, shares, min(places or self.places, self.places))
        return shares

    def chances_of(self, X: Table, shares: Floats, label: int) -> dict[int, float]:
        """One row's chances of a class against each other leader, if it is a leader itself."""
        (leaders,), (first,) = self._hold(X, np.array(shares, order="C"), self.places)
        return {
            a + b - label: max(p if a == label else 1 - p, LEAST)
            for (a, b), p in zip(combinations(leaders.tolist(), 2), first.tolist(), strict=True)
            if label in (a, b)
        }
