"""Which rows are trained on and which are tested, at the top and inside a training set."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from dichotomies.datasets.dataset import Dataset, Split, grouped_folds, stratified_folds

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

    def cut(self, numbers: np.ndarray) -> Iterator["Fold"]:
        """The folds in which the training rows with each of these numbers are tested."""
        for number in np.unique(numbers).tolist():
            train, test = self.train[numbers != number], self.train[numbers == number]
            if len(train):
                yield replace(self, train=train, test=test, number=number)

    def inner(self, count: int, seed: int = 0) -> Iterator["Fold"]:
        """Folds of the training rows, which keep apart what this fold keeps apart."""
        y = self.y[self.train]
        if self.order is not None:
            return self._forward(self.order[self.train], count)
        if self.groups is None:
            return self.cut(stratified_folds(y, count, None if self.in_blocks else seed))
        return self.cut(grouped_folds(y, self.groups[self.train], count, seed))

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


def folds_of(dataset: Dataset, count: int, **encoding: Any) -> Iterator[Fold]:
    """The source's own folds if it has `count`. `encoding` is as for `Dataset.split`."""
    whole = Fold.whole(dataset, **encoding)
    is_sequential = whole.in_blocks or whole.order is not None
    return whole.inner(count) if is_sequential else whole.cut(dataset.folds(count))
