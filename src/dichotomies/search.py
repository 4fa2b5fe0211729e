"""An ensemble that chooses its own settings."""

from collections.abc import Iterator
from itertools import product
from numbers import Integral
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import check_scoring, log_loss, make_scorer
from sklearn.model_selection import GroupKFold, check_cv
from sklearn.utils import Tags
from sklearn.utils.validation import check_consistent_length, check_is_fitted

from dichotomies.base import check_count
from dichotomies.binary import CompiledLogistic
from dichotomies.core.calibration import Calibration, class_scores
from dichotomies.ensemble import DichotomyEnsembleClassifier, check_pooling
from dichotomies.forest import largest
from dichotomies.structure.taxonomies import CoarseMixin
from dichotomies.tuning import FIRST_C, Scaling, Search, Setting, Split
from dichotomies.validation import inputs, targets

FOLDS, MANY_ROWS = 5, 5000


class DichotomyEnsembleClassifierCV(CoarseMixin, ClassifierMixin, BaseEstimator):
    """Trees of classes with logistic nodes, tuned and calibrated on held-out training rows.

    It chooses C, the pooling and the play-off of a `DichotomyEnsembleClassifier`, calibrates
    its probabilities, and then trains on all rows. Dense columns are standardised, and sparse ones
    are brought between −1 and 1.

    Parameters
    ----------
    Cs : list of float or None
        The values of C to try. By default it starts at 30, and moves by factors of ten between
        0.03 and 30,000 while the score rises, without a play-off if that did not help at 30. Each
        node starts from its weights under a neighbouring C.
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
        What the settings are chosen by, as in scikit-learn. By default accuracy. It sees the
        probabilities before they are calibrated.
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
    even_share_ : float
        The part of the probability that is then spread evenly over the classes.
    best_estimator_ : DichotomyEnsembleClassifier
        It takes the scaled columns, `(X - mean_) / scale_`, and is not calibrated.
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
        self._check_lists()
        with inputs.all_or_nothing(self):
            y = targets.checked_labels(self, y)
            X = inputs.checked(self, X, inputs.FINITE, reset=True)
            check_consistent_length(X, y, groups)
            weights = targets.row_weights(*targets.classes_of(y), sample_weight)
            rng = np.random.default_rng(self.random_state)
            shared = ("n_trees", "heuristic", "class_weight", "taxonomy", "n_jobs")
            ensemble = DichotomyEnsembleClassifier(
                CompiledLogistic(),
                random_state=int(rng.integers(2**31)),
                **{name: getattr(self, name) for name in shared},
            )
            splits = [
                Split(train[weights[train] > 0], test[weights[test] > 0])
                for train, test in self._splits(X, y, groups, rng)
                if weights[train].any() and weights[test].any()
            ]
            best = self._choose(
                Search(ensemble, X, y, weights, splits, self._scorer(y), self.poolings)
            )
            self.mean_, self.scale_ = scaling = Scaling.fit(X, weights)
            self.best_estimator_ = best.applied_to(ensemble).fit(scaling.transform(X), y, weights)
            self.classes_, self._paths = self.best_estimator_.classes_, self.best_estimator_._paths
            self.structures_ = self.best_estimator_.structures_
        return self

    def _check_lists(self) -> None:
        lists = {"poolings": self.poolings, "playoffs": self.playoffs}
        for name, values in (lists if self.Cs is None else lists | {"Cs": self.Cs}).items():
            if np.ndim(values) != 1 or len(values) == 0:
                raise ValueError(f"{name} must be a list with at least one value, not {values!r}.")
        for C in () if self.Cs is None else self.Cs:
            CompiledLogistic(C).checked_options()
        for pooling, playoff in product(self.poolings, self.playoffs):
            check_pooling(pooling, playoff)

    def _scorer(self, y: np.ndarray) -> Any:
        if self.scoring != "neg_log_loss":
            return check_scoring(self, self.scoring)
        labels = np.unique(y)  # the held-out rows may lack a rare class
        return make_scorer(
            log_loss, response_method="predict_proba", greater_is_better=False, labels=labels
        )

    def _choose(self, search: Search) -> Setting:
        """Without rows to hold out, the first setting is taken, and nothing is calibrated."""
        C = FIRST_C if self.Cs is None else self.Cs[0]
        best, calibration = Setting(C, self.poolings[0], self.playoffs[0]), Calibration()
        if search.splits:
            if self.Cs is None:
                search.climb(self.playoffs)
            else:
                for C in self.Cs:
                    search.attempt(C, self.playoffs)
            best, calibration = search.best, search.calibration()
        self.best_params_, self.best_score_ = best._asdict(), search.scores.get(best, np.nan)
        self.temperature_, self.even_share_ = calibration
        self.cv_results_ = {
            "params": [setting._asdict() for setting in search.scores],
            "mean_test_score": np.array([*search.scores.values()]),
        }
        return best

    def _splits(
        self, X: Any, y: np.ndarray, groups: Any, rng: np.random.Generator
    ) -> Iterator[Any]:
        if self.cv is not None and not isinstance(self.cv, Integral):
            rows = np.arange(len(y))
            yield from ((rows[a], rows[b]) for a, b in check_cv(self.cv).split(X, y, groups))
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

    def _inner(self, X: Any) -> Any:
        check_is_fitted(self)
        X = inputs.checked(self, X, inputs.FINITE, reset=False)
        return Scaling(self.mean_, self.scale_).transform(X)

    def predict_proba(self, X: Any) -> np.ndarray:
        """The calibrated probabilities of `classes_`."""
        X = self._inner(X)
        scores, present = class_scores(self.best_estimator_, X), self.best_estimator_._present
        calibration = Calibration(self.temperature_, self.even_share_)
        result = np.zeros_like(scores)
        result[:, present] = calibration.probabilities(scores[:, present])
        return result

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
        """As `DichotomyEnsembleClassifier.explain`, before calibration."""
        X = self._inner(np.atleast_2d(row) if isinstance(row, np.ndarray | list) else row)
        return self.best_estimator_.explain(X, label, tree=tree)

    def draw(self, X: Any = None, y: Any = None, *, names: Any = None, **options: Any) -> Any:
        """As `DichotomyEnsembleClassifier.draw`."""
        check_is_fitted(self)
        names = getattr(self, "feature_names_in_", None) if names is None else names
        return self.best_estimator_.draw(
            None if X is None else self._inner(X), y, names=names, **options
        )
