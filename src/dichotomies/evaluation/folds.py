"""Which rows are trained on and which are tested, at the top and inside a training set."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from dichotomies.datasets.dataset import Dataset, Split, grouped_folds, stratified_folds
from dichotomies.errors import InputError
from dichotomies.tree import Dichotomy

Encoder = Callable[[np.ndarray, np.ndarray], Split]  # it learns from the first rows alone


@dataclass(frozen=True)
class Fold:
    y: np.ndarray  # of all rows, as positions in `classes`
    classes: list[str]
    encode: Encoder
    train: np.ndarray
    test: np.ndarray
    number: int = 0
    groups: np.ndarray | None = None  # each stays whole
    order: np.ndarray | None = None  # each row's time: the past is trained on, and the next tested
    in_blocks: bool = False  # consecutive rows of a class stay together

    @classmethod
    def whole(cls, dataset: Dataset, **encoding: Any) -> "Fold":
        """All rows for training, and none for testing."""
        rows = np.arange(len(dataset.y))

        def encode(train: np.ndarray, test: np.ndarray) -> Split:
            return dataset.split(test, train=train, **encoding)

        groups, order = (key if len(key) else None for key in (dataset.groups, dataset.order))
        in_blocks = dataset.facts.get("folding", {}).get("kind") == "blocks"
        return cls(dataset.y, dataset.classes, encode, rows, rows[:0], 0, groups, order, in_blocks)

    @property
    def is_shuffled(self) -> bool:
        return self.groups is None and self.order is None and not self.in_blocks

    @cached_property
    def split(self) -> Split:
        split = self.encode(self.train, self.test)
        for X in split[::2]:
            if hasattr(X, "sort_indices"):  # or the first method to sort them changes later sums
                X.sort_indices()
        return split

    @cached_property
    def present(self) -> np.ndarray:
        """The classes that have training rows."""
        return np.unique(self.y[self.train])

    def newick(self, tree: Dichotomy | None) -> str:
        """A tree over positions in `present`, with the labels as written. No tree gives no text."""
        return tree.relabel([self.classes[c] for c in self.present]).to_newick() if tree else ""

    def holding_out(self, numbers: np.ndarray, number: int) -> "Fold":
        """`numbers` has one for each training row, and the rows with this one are tested."""
        train, test = self.train[numbers != number], self.train[numbers == number]
        return replace(self, train=train, test=test, number=number)

    def cut(self, numbers: np.ndarray) -> Iterator["Fold"]:
        folds = (self.holding_out(numbers, number) for number in np.unique(numbers).tolist())
        return (fold for fold in folds if len(fold.train))

    def inner(self, count: int, seed: int = 0) -> Iterator["Fold"]:
        """Folds of the training rows, which keep apart what this fold keeps apart."""
        y = self.y[self.train]
        if self.order is not None:
            return self._forward(self.order[self.train], count)
        if self.groups is None:
            return self.cut(stratified_folds(y, count, None if self.in_blocks else seed))
        return self.cut(grouped_folds(y, self.groups[self.train], count, seed))

    def places_of(self, inner: "Fold") -> tuple[np.ndarray, ...]:
        """An inner fold's training and test rows, as positions among this one's training rows."""
        return tuple(np.flatnonzero(np.isin(self.train, r)) for r in (inner.train, inner.test))

    def _forward(self, times: np.ndarray, count: int) -> Iterator["Fold"]:
        """The latest first, since it has the most to train on. Rows of one time stay together."""
        distinct, places = np.unique(times, return_inverse=True)
        if len(distinct) < 3:
            return
        from sklearn.model_selection import TimeSeriesSplit  # which is slow to import

        splits = TimeSeriesSplit(min(count, len(distinct) - 1)).split(distinct)
        for number, (past, then) in reversed([*enumerate(splits)]):
            train, test = self.train[np.isin(places, past)], self.train[np.isin(places, then)]
            yield replace(self, train=train, test=test, number=number)


def folds_of(
    dataset: Dataset, count: int, only: int | None = None, **encoding: Any
) -> Iterator[Fold]:
    """The source's own folds if it has `count`, or `only` the one with that number.

    `encoding` is as for `Dataset.split`.
    """
    whole = Fold.whole(dataset, **encoding)
    is_sequential = whole.in_blocks or whole.order is not None
    folds = whole.inner(count) if is_sequential else whole.cut(dataset.folds(count))
    return (fold for fold in folds if only in (None, fold.number))


def papers_fold(
    dataset: Dataset, count: int, number: int, one_hot: str, shuffle: int | None = 0
) -> Fold:
    """One fold as the first paper cuts it, with no regard to the rows' order in time."""
    fold = Fold.whole(dataset, one_hot=one_hot).holding_out(dataset.folds(count, shuffle), number)
    if not len(fold.test):
        raise InputError(f"{dataset.name} in {count} folds has no fold {number}.")
    return fold
