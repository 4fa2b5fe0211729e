"""The search behind `DichotomyEnsembleClassifierCV`: settings, scored on held-out training rows."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any, NamedTuple, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin, clone

from dichotomies.core.calibration import Calibration, class_scores
from dichotomies.core.pooling import Pooled
from dichotomies.forest import Forest
from dichotomies.learners.base import Start

FIRST_C = 30.0
LARGER_CS, SMALLER_CS = (300.0, 3e3, 3e4), (3.0, 0.3, 0.03)
ROUGH = 0.1  # the sparse solver's tolerance here: half the time, for nearly the same scores


class Setting(NamedTuple):
    C: float
    pooling: str
    playoff: int | None

    def applied_to(self, ensemble: Any) -> Any:
        changes = {"estimator__C": self.C, "pooling": self.pooling, "playoff": self.playoff}
        return clone(ensemble).set_params(**changes)


class Scaling(NamedTuple):
    mean: np.ndarray
    scale: np.ndarray

    @classmethod
    def fit(cls, X: Any, weights: np.ndarray) -> Self:
        """Centring would fill a sparse table, and weights such as TF-IDF share a scale already."""
        if sparse.issparse(X):
            largest = abs(X[weights > 0]).max(axis=0).toarray().ravel()
            return cls(np.zeros(X.shape[1]), np.maximum(largest, 1))
        mean = np.average(X, axis=0, weights=weights)
        spread = np.average((X - mean) ** 2, axis=0, weights=weights) ** 0.5
        return cls(mean, np.where(spread > 1e-13 * np.abs(mean), spread, 1))

    def transform(self, X: Any) -> Any:
        if not sparse.issparse(X) or self.mean.any():
            return ((X.toarray() if sparse.issparse(X) else X) - self.mean) / self.scale
        if (self.scale == 1).all():
            return X
        return sparse.csr_array(X @ sparse.diags_array(1 / self.scale))


class Answers(ClassifierMixin, BaseEstimator):
    """What a scorer sees of one setting: its probabilities for one split's held-out rows."""

    def __init__(self, classes: np.ndarray, shares: np.ndarray) -> None:
        self.classes = self.classes_ = classes
        self.shares = shares

    def predict_proba(self, X: Any) -> np.ndarray:
        return self.shares

    def predict(self, X: Any) -> np.ndarray:
        return self.classes_[self.shares.argmax(axis=1)]


@dataclass
class Split:
    """It keeps its trees from one C to the next, and starts each node from its earlier weights."""

    train: np.ndarray
    held_out: np.ndarray
    fits: dict[float, Any] = field(default_factory=dict)  # the first ensemble and the latest

    def fit(self, ensemble: Any, X: Any, y: np.ndarray, weights: np.ndarray) -> Any:
        C, warm = ensemble.estimator.C, {}
        if self.fits:
            near = min(self.fits, key=lambda earlier: abs(np.log(earlier / C)))
            ensemble.set_params(heuristic=self.fits[near].structures_)
            models = self.fits[near]._node_models()
            warm = {groups: Start(model, C / near) for groups, model in models.items()}
        ensemble._fit(X, y, weights, warm)
        self.fits = dict([*self.fits.items()][:1]) | {C: ensemble}
        return ensemble


@dataclass
class Search:
    ensemble: Any  # unfitted, with all that is not searched
    X: Any
    y: np.ndarray
    weights: np.ndarray
    splits: list[Split]
    scorer: Callable[..., float]
    poolings: Sequence[str]
    scores: dict[Setting, float] = field(default_factory=dict)
    answers: list[Answers] = field(default_factory=list)  # the best setting's, for each split

    @property
    def best(self) -> Setting:
        return max(self.scores, key=self.scores.__getitem__)

    def climb(self, playoffs: Sequence[int | None]) -> None:
        """Raise C while the score rises. If the first step does not help, lower it in that way."""
        self.attempt(FIRST_C, playoffs)
        if self.best.playoff is None:  # it costs as much as the trees
            playoffs = [None]
        for Cs in (LARGER_CS, SMALLER_CS):
            for C in Cs:
                self.attempt(C, playoffs)
                if self.best.C != C:
                    break
            if self.best.C != FIRST_C:
                return

    def attempt(self, C: float, playoffs: Sequence[int | None]) -> None:
        """One fit for each split serves every pooling and play-off."""
        answers: dict[Setting, list[Answers]] = {}
        scores: dict[Setting, list[float]] = {}
        widest = Setting(C, "mean", max(filter(None, playoffs), default=None))
        for split in self.splits:
            X, y, weights = (part[split.train] for part in (self.X, self.y, self.weights))
            scaling = Scaling.fit(X, weights)
            model = widest.applied_to(self.ensemble).set_params(estimator__tol=ROUGH)
            split.fit(model, scaling.transform(X), y, weights)
            X, y, weights = (part[split.held_out] for part in (self.X, self.y, self.weights))
            X, weighted = scaling.transform(X), {"sample_weight": weights}
            for setting, found in self._variants(model, X, playoffs):
                score = self.scorer(found, X, y, **weighted if np.ptp(weights) else {})
                answers.setdefault(setting, []).append(found)
                scores.setdefault(setting, []).append(score)
        self.scores |= {setting: float(np.mean(own)) for setting, own in scores.items()}
        self.answers = answers.get(self.best, self.answers)

    def _variants(
        self, model: Any, X: Any, playoffs: Sequence[int | None]
    ) -> Iterator[tuple[Setting, Answers]]:
        trees, classes = Forest(model._trained, X.shape[1]), np.unique(self.y)
        columns = classes.searchsorted(model.classes_[model._present])
        pooled = {pooling: Pooled(trees, pooling, None).of_trees(X) for pooling in self.poolings}
        for places, pooling in product(playoffs, self.poolings):
            playoff = replace(model._playoff, places=min(places, trees.classes)) if places else None
            shares = np.zeros((X.shape[0], len(classes)))
            shares[:, columns] = Pooled(trees, pooling, playoff).after_playoff(X, pooled[pooling])
            yield Setting(model.estimator.C, pooling, places), Answers(classes, shares)

    def calibration(self) -> Calibration:
        """A row whose class its split never saw says nothing of the final model, which saw all."""
        rows = np.concatenate([split.held_out for split in self.splits])
        seen = np.concatenate([np.isin(self.y[s.held_out], self.y[s.train]) for s in self.splits])
        if not seen.any():
            return Calibration()
        scores = np.vstack([class_scores(answers, None) for answers in self.answers])[seen]
        codes = np.unique(self.y, return_inverse=True)[1]
        return Calibration.fit(scores, codes[rows[seen]], self.weights[rows[seen]])
