"""DRASiW as scikit-learn classifiers."""

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_consistent_length, check_is_fitted, validate_data

from dichotomies.drasiw.bleaching import Decider, path_evidence
from dichotomies.drasiw.encoding import ENCODINGS, MAX_ROW_BITS, TrainingSet
from dichotomies.drasiw.memory import Memory, ram_widths
from dichotomies.drasiw.splits import ScoreReading, SplitSearch
from dichotomies.errors import InputError
from dichotomies.kernels.bleaching import BLEACHINGS
from dichotomies.tree import Dichotomy
from dichotomies.validation import targets
from dichotomies.validation.inputs import Seed, all_or_nothing
from dichotomies.validation.parameters import check_choice, check_count

_SHARPNESS = 8  # a class that falls 10% short of the best is about half as probable
MAX_REPEATED_VALUES = 2**27


def _repeats(weights: np.ndarray, features: int) -> np.ndarray:
    if (weights % 1).any():
        raise InputError("DRASiW counts rows, so its weights must be whole numbers.")
    if weights.sum() * features > max(MAX_REPEATED_VALUES, len(weights) * features):
        raise InputError(
            f"DRASiW repeats rows by their weights, and these would make more than "
            f"{MAX_REPEATED_VALUES:,} values. Use smaller weights."
        )
    return weights.astype(np.int64)


@dataclass(repr=False, eq=False)
class _DRASiW(ClassifierMixin, BaseEstimator):
    bits: int | Sequence[int] = 16
    levels: int = 256
    bleaching: str = "rdab"
    random_state: Seed = None
    _: KW_ONLY
    encoding: str = "linear"
    rams: int | None = None

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Count the addresses of the training rows. A weight is a whole number of repeats."""
        check_choice("bleaching", self.bleaching, BLEACHINGS)
        check_choice("encoding", self.encoding, ENCODINGS)
        widest, wires = max(ram_widths(self.bits)), None
        if self.rams is not None:
            check_count("rams", self.rams, MAX_ROW_BITS // widest)
            wires = int(self.rams) * widest
        with all_or_nothing(self):
            labels = targets.checked_labels(self, y)
            values = validate_data(self, X, dtype=np.float64)
            classes, codes = targets.classes_of(labels)
            check_consistent_length(values, labels)
            if sample_weight is not None:
                weights = targets.row_weights(classes, codes, sample_weight)
                repeats = _repeats(weights, values.shape[1])
                values, labels = values.repeat(repeats, axis=0), labels.repeat(repeats)
            rows = TrainingSet.encode(values, labels, self.levels, self.encoding)
            self.permutation_ = rows.permutation(self.random_state, wires)
            self._memory = Memory.train(rows, self.permutation_, self.bits)
            self._thermometer = rows.thermometer
            self.classes_ = rows.classes
            self.mental_images_ = rows.mental_images()
            self._bleaching = self.bleaching
            self._tree = self._choose_tree(rows.sizes)
        return self

    def _choose_tree(self, sizes: np.ndarray) -> Dichotomy | None:
        return None

    def _counters(self, X: ArrayLike) -> Iterator[np.ndarray]:
        check_is_fitted(self)
        values = validate_data(self, X, dtype=np.float64, reset=False)
        return self._memory.look_up(self._thermometer.encode(values))

    def _decisions(self, X: ArrayLike) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        counters = self._counters(X)
        return map(Decider(self._memory.sizes, self._bleaching, self._tree), counters)

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The class of each row."""
        answers = np.concatenate([answers for answers, _ in self._decisions(X)])
        return self.classes_[answers]


class DRASiWClassifier(_DRASiW):
    """A weightless neural network with one discriminator per class.

    Parameters
    ----------
    bits : int or sequence of int, default=16
        The bits that address one RAM (n in the paper). RAMs take several values in turn.
    levels : int, default=256
        The bits of each feature's thermometer code (z).
    bleaching : {"rdab", "dab", "classic", "vote"}, default="rdab"
        How counters become a decision. "rdab" is a reconstruction of Coda et al.'s rDAB_r.
        Under "vote", each RAM shares a vote by its counters, divided by the classes' sizes.
    random_state : int, numpy generator or None, default=None
        Seeds the permutation of the bits.
    encoding : {"linear", "informative", "discriminant"}, default="linear"
        "linear" has levels of equal width. "informative" cuts more finely where rows are dense,
        and gives more bits to features that separate the classes. "discriminant" does the same
        after adding Fisher's linear discriminants to the features.
    rams : int or None, default=None
        The RAMs of a discriminator. By default there are just enough for a row's bits.

    Attributes
    ----------
    classes_ : ndarray of shape (classes,)
    mental_images_ : ndarray of shape (classes, features, levels)
        How many training rows of each class have each bit on.
    permutation_ : ndarray
        The order in which RAMs take the bits. Bit i of feature f is number f × levels + i.

    Examples
    --------
    >>> model = DRASiWClassifier(bits=2, levels=4, random_state=0)
    >>> model.fit([[0], [1], [3], [4]], ["low", "low", "high", "high"]).predict([[9]]).tolist()
    ['high']
    >>> model.mental_images_[:, 0].tolist()
    [[2, 2, 2, 1], [1, 0, 0, 0]]
    """

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """Uncalibrated probabilities from the step that decided. The prediction has the largest."""
        evidence = np.vstack([evidence for _, evidence in self._decisions(X)])
        return softmax(_SHARPNESS * evidence, axis=1)


class HierarchicalDRASiWClassifier(_DRASiW):
    """A tree of two-discriminator DRASiWs, chosen by comparing the classes' mental images.

    It has the parameters and attributes of `DRASiWClassifier`, and two more attributes.

    Attributes
    ----------
    structure_ : Dichotomy
        The tree, over the labels in `classes_`.
    candidate_splits_ : list of named tuples (depth, node, first, second, score, chosen)
        Every split that was scored: the root's first, and at each node the best first. These are
        all splits into halves at a node of up to 16 classes, and at most 65 at a larger one.

    Examples
    --------
    >>> model = HierarchicalDRASiWClassifier(bits=2, levels=8, random_state=0)
    >>> print(model.fit([[1], [2], [7], [8], [0]], list("abcda")).structure_)
    (('a', 'b'), ('c', 'd'))
    """

    _tree: Dichotomy

    def _choose_tree(self, sizes: np.ndarray) -> Dichotomy:
        search = SplitSearch(self.mental_images_, sizes, ScoreReading())
        self.structure_ = search.tree.relabel(self.classes_)
        self.candidate_splits_ = list(search.candidates(self.classes_.tolist()))
        return search.tree

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """Uncalibrated probabilities, from how narrowly a class's path lost at its nodes.

        The prediction lost at none, so it has the largest.
        """
        evidence = [
            path_evidence(found, self._memory.sizes, self._bleaching, self._tree)
            for found in self._counters(X)
        ]
        return softmax(_SHARPNESS * np.vstack(evidence), axis=1)
