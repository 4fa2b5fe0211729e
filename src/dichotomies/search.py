"""An ensemble that chooses its own settings."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from numbers import Integral
from typing import Any, Self

import numpy as np
from scipy import sparse
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import check_scoring
from sklearn.model_selection import GroupKFold, check_cv
from sklearn.utils import Tags
from sklearn.utils.validation import check_consistent_length, check_is_fitted

from dichotomies.binary import CompiledLogistic
from dichotomies.core import inputs, targets
from dichotomies.core.base import check_count
from dichotomies.core.forest import Forest, largest
from dichotomies.core.pooling import Pooled
from dichotomies.core.taxonomies import CoarseMixin
from dichotomies.ensemble import DichotomyEnsembleClassifier

LADDER, START = (0.03, 0.3, 3.0, 30.0, 300.0, 3000.0), 3
FOLDS, MANY_ROWS = 5, 5000
Setting = tuple[float, str, int | None]  # C, pooling and play-off


class DichotomyEnsembleClassifierCV(CoarseMixin, ClassifierMixin, BaseEstimator):
    """Trees of classes with logistic nodes, tuned and calibrated on held-out training rows.

    It chooses C, the pooling and the play-off of a `DichotomyEnsembleClassifier`, fits a
    temperature, and then trains on all rows. Dense columns are standardised, and sparse ones are
    brought between −1 and 1.

    Parameters
    ----------
    Cs : list of float or None
        The values of C to try. By default it starts at 30, and moves by factors of ten between
        0.03 and 3000 while the score rises, without a play-off if that did not help at 30.
    poolings : list of "mean" and "geometric"
        The poolings to try. Among equal scores the earlier wins, here and in `playoffs`.
    playoffs : list of int or None
        The numbers of leading classes to try in a play-off. None stands for no play-off.
    n_trees : int
        The number of trees.
    heuristic : str, callable or list of trees
        How each tree is built.
    cv : int, splitter, list of (train, test) or None
        By default three of five stratified folds are held out in turn, and from 5,000 rows one.
        With `groups`, whole groups are held out. A class of one row is never held out.
    scoring : str, callable or None
        What the settings are chosen by, as in scikit-learn. By default accuracy.
    class_weight : dict, "balanced" or None
        A factor on the weight of each class's rows.
    taxonomy : dict or None
        Each label's groups, the widest first. No node cuts across a group.
    random_state : int, Generator, RandomState or None
        Decides the trees and the held-out rows.
    n_jobs : int or None
        Workers that share the nodes. The result does not depend on it.

    Attributes
    ----------
    classes_ : ndarray
    best_params_ : dict
        The chosen `C`, `pooling` and `playoff`.
    best_score_ : float
        Their mean held-out score, or NaN if no row could be held out.
    cv_results_ : dict
        The `params` that were tried, and the `mean_test_score` of each.
    temperature_ : float
        The logarithms of the probabilities are divided by it.
    best_estimator_ : DichotomyEnsembleClassifier
        It takes the scaled columns, `(X - mean_) / scale_`, and has no temperature.
    structures_ : list of Dichotomy

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> X, y = load_wine(return_X_y=True)
    >>> model = DichotomyEnsembleClassifierCV(random_state=0).fit(X[::2], y[::2])
    >>> model.score(X[1::2], y[1::2]) > 0.9
    True
    """

    def __init__(
        self,
        *,
        Cs: Any = None,
        poolings: Any = ("geometric", "mean"),
        playoffs: Any = (None, 10),
        n_trees: int = 10,
        heuristic: Any = "kmeans",
        cv: Any = None,
        scoring: Any = None,
        class_weight: Any = None,
        taxonomy: Any = None,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.Cs = Cs
        self.poolings = poolings
        self.playoffs = playoffs
        self.n_trees = n_trees
        self.heuristic = heuristic
        self.cv = cv
        self.scoring = scoring
        self.class_weight = class_weight
        self.taxonomy = taxonomy
        self.random_state = random_state
        self.n_jobs = n_jobs

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Choose the settings and train. Rows that share a value of `groups` stay together."""
        for name in ("Cs", "poolings", "playoffs"):
            if not (getattr(self, name) is None and name == "Cs") and not np.shape(
                getattr(self, name)
            )[:1] > (0,):
                raise ValueError(f"{name} must be a list with at least one value.")
        if unknown := {*self.poolings} - {"mean", "geometric"}:
            raise ValueError(f'poolings may hold "mean" and "geometric", not {unknown}.')
        with inputs.all_or_nothing(self):
            y = targets.checked_labels(self, y)
            X = inputs.checked(self, X, inputs.FINITE, reset=True)
            check_consistent_length(X, y, groups)
            weights = targets.row_weights(*targets.classes_of(y), sample_weight)
            rng = np.random.default_rng(self.random_state)
            seed = int(rng.integers(2**31))
            splits = [
                split
                for split in self._splits(X, y, groups, rng)
                if weights[split[0]].any() and weights[split[1]].any()
            ]
            (C, pooling, playoff), self.temperature_ = self._search(X, y, weights, splits, seed)
            self.best_params_ = {"C": C, "pooling": pooling, "playoff": playoff}
            self.mean_, self.scale_ = _scaling(X, weights)
            self.best_estimator_ = self._ensemble(C, pooling, playoff, seed).fit(
                _scaled(X, self.mean_, self.scale_), y, weights
            )
            self.classes_, self._paths = self.best_estimator_.classes_, self.best_estimator_._paths
            self.structures_ = self.best_estimator_.structures_
        return self

    def _ensemble(self, C: float, pooling: str, playoff: int | None, seed: int) -> Any:
        shared = ("n_trees", "heuristic", "class_weight", "taxonomy", "n_jobs")
        return DichotomyEnsembleClassifier(
            CompiledLogistic(C),
            pooling=pooling,
            playoff=playoff,
            random_state=seed,
            **{name: getattr(self, name) for name in shared},
        )

    def _splits(
        self, X: Any, y: np.ndarray, groups: Any, rng: np.random.Generator
    ) -> Iterator[Any]:
        if self.cv is not None and not isinstance(self.cv, Integral):
            yield from check_cv(self.cv).split(X, y, groups)
            return
        if (count := FOLDS if self.cv is None else int(self.cv)) < 2:
            raise ValueError(f"cv must be at least 2, not {self.cv}.")
        wanted = count if self.cv else 3 if len(y) < MANY_ROWS else 1
        if groups is not None:
            count = min(count, len(np.unique(groups)))
            yield from [*GroupKFold(count).split(X, y, groups)][:wanted] if count > 1 else []
            return
        _, codes, sizes = np.unique(y, return_inverse=True, return_counts=True)
        order = rng.permutation(len(y))
        folds = np.empty(len(y), int)
        folds[order[np.argsort(codes[order], kind="stable")]] = np.arange(len(y)) % count
        folds[sizes[codes] == 1] = -1
        yield from ((np.flatnonzero(folds != n), np.flatnonzero(folds == n)) for n in range(wanted))

    def _search(
        self, X: Any, y: np.ndarray, weights: np.ndarray, splits: list[Any], seed: int
    ) -> tuple[Setting, float]:
        """One fit for each C and split serves every pooling and play-off."""
        scores: dict[Setting, float] = {}
        scorer, best = check_scoring(self, self.scoring), []  # type: ignore[var-annotated]
        structures: dict[int, Any] = {}
        playoffs = [*self.playoffs]

        def is_better(C: float) -> bool:
            found: dict[Setting, list[Any]] = {}
            for number, (train, test) in enumerate(splits):
                scaling = _scaling(X[train], weights[train])
                model = self._ensemble(C, "mean", max(filter(None, playoffs), default=None), seed)
                model.heuristic = structures.get(number, model.heuristic)
                model.fit(_scaled(X[train], *scaling), y[train], weights[train])
                structures[number], X_test = model.structures_, _scaled(X[test], *scaling)
                weighted = {"sample_weight": weights[test]} if np.ptp(weights) else {}
                for setting, variant in self._variants(model, X_test, playoffs):
                    found.setdefault((C, *setting), []).append(
                        (scorer(variant, X_test, y[test], **weighted), variant, y[test])
                    )
            before = max(scores.values(), default=-np.inf)
            scores.update(
                {
                    setting: np.mean([each[0] for each in results])
                    for setting, results in found.items()
                }
            )
            if rose := max(scores.values()) > before:
                best[:] = found[max(scores, key=scores.__getitem__)]
            return rose

        if splits and self.Cs is not None:
            for C in self.Cs:
                is_better(C)
        elif splits:
            is_better(LADDER[START])
            if max(scores, key=scores.__getitem__)[2] is None:  # it costs as much as the trees
                playoffs = [None]
            for side in (LADDER[START + 1 :], LADDER[START - 1 :: -1]):
                if next((at for at, C in enumerate(side) if not is_better(C)), len(side)):
                    break
        self.cv_results_ = {
            "params": [dict(zip(("C", "pooling", "playoff"), key, strict=True)) for key in scores],
            "mean_test_score": np.array([*scores.values()]),
        }
        self.best_score_ = float(max(scores.values(), default=np.nan))
        if not best:
            return (
                LADDER[START] if self.Cs is None else self.Cs[0],
                self.poolings[0],
                self.playoffs[0],
            ), 1.0
        return max(scores, key=scores.__getitem__), _temperature([each[1:] for each in best])

    def _variants(
        self, model: Any, X: Any, playoffs: list[Any]
    ) -> Iterator[tuple[tuple[str, int | None], "_Answered"]]:
        trees = Forest(model._trained, X.shape[1])
        pooled = {pooling: Pooled(trees, pooling, None).of_trees(X) for pooling in self.poolings}
        for places, pooling in product(playoffs, self.poolings):
            if places is not None:
                check_count("playoffs", places)
            playoff = places and replace(model._playoff, places=min(places, trees.classes))
            shares = np.zeros((X.shape[0], len(model.classes_)))
            shares[:, model._present] = Pooled(trees, pooling, playoff or None).after_playoff(
                X, pooled[pooling]
            )
            yield (pooling, places), _Answered(model.classes_, shares)

    def _inner(self, X: Any) -> Any:
        check_is_fitted(self)
        return _scaled(inputs.checked(self, X, inputs.FINITE, reset=False), self.mean_, self.scale_)

    def predict_proba(self, X: Any) -> np.ndarray:
        """The calibrated probabilities of `classes_`."""
        X = self._inner(X)
        with np.errstate(divide="ignore"):
            return softmax(
                np.log(self.best_estimator_.predict_proba(X)) / self.temperature_, axis=1
            )

    def predict(self, X: Any) -> np.ndarray:
        """The most probable class; the earliest of `classes_` wins a tie."""
        X = self._inner(X)
        return self.best_estimator_.predict(X)

    def predict_top_k(self, X: Any, k: int = 5) -> tuple[np.ndarray, np.ndarray]:
        """Each row's `k` most probable labels, best first, and their probabilities."""
        check_count("k", k)
        codes, probabilities = largest(self.predict_proba(X), k)
        return self.classes_[codes], probabilities

    def explain(self, row: Any, label: Any = None, *, tree: int = 0) -> list[Any]:
        """As `DichotomyEnsembleClassifier.explain`, before the temperature."""
        X = self._inner(np.atleast_2d(row) if isinstance(row, np.ndarray | list) else row)
        return self.best_estimator_.explain(X, label, tree=tree)

    def draw(self, X: Any = None, y: Any = None, *, names: Any = None, **options: Any) -> Any:
        """As `DichotomyEnsembleClassifier.draw`."""
        check_is_fitted(self)
        names = getattr(self, "feature_names_in_", None) if names is None else names
        return self.best_estimator_.draw(
            None if X is None else self._inner(X), y, names=names, **options
        )


class _Answered(ClassifierMixin, BaseEstimator):
    """What a scorer sees of one setting: its answers for the held-out rows."""

    def __init__(self, classes: np.ndarray, shares: np.ndarray) -> None:
        self.classes = self.classes_ = classes
        self.shares = shares

    def predict_proba(self, X: Any) -> np.ndarray:
        return self.shares

    def predict(self, X: Any) -> np.ndarray:
        return self.classes_[self.shares.argmax(axis=1)]


def _scaling(X: Any, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Centring would fill a sparse table, and weights such as TF-IDF are on one scale already."""
    if sparse.issparse(X):
        return np.zeros(X.shape[1]), np.maximum(
            abs(X[weights > 0]).max(axis=0).toarray().ravel(), 1
        )
    mean = np.average(X, axis=0, weights=weights)
    spread = np.average((X - mean) ** 2, axis=0, weights=weights) ** 0.5
    return mean, np.where(spread > 1e-13 * np.abs(mean), spread, 1)


def _scaled(X: Any, mean: np.ndarray, scale: np.ndarray) -> Any:
    if sparse.issparse(X) and not mean.any():
        return sparse.csr_array(X @ sparse.diags_array(1 / scale)) if (scale != 1).any() else X
    return ((X.toarray() if sparse.issparse(X) else X) - mean) / scale


def _temperature(held_out: list[tuple[_Answered, np.ndarray]]) -> float:
    """A little doubt on each label keeps it from falling to 0 where no held-out row is wrong."""
    parts = []
    for answered, y in held_out:
        is_true = y[:, None] == answered.classes_
        if (known := (answered.shares * is_true).any(axis=1)).any():
            parts.append((np.log(np.maximum(answered.shares[known], 1e-30)), is_true[known]))
    doubt = 1 / (2 + sum(len(logs) for logs, _ in parts))

    def loss(log_temperature: float) -> float:
        tempered = [
            (log_softmax(logs / np.exp(log_temperature), axis=1), is_true)
            for logs, is_true in parts
        ]
        return -sum(
            (1 - doubt) * p[is_true].sum() + doubt * p.mean(axis=1).sum() for p, is_true in tempered
        )

    return (
        float(np.exp(minimize_scalar(loss, bounds=(-2, 3), options={"xatol": 0.01}).x))
        if parts
        else 1.0
    )
