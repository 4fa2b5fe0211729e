"""An ensemble that chooses its own settings."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, product
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.model_selection import BaseCrossValidator, GroupKFold, check_cv
from sklearn.utils import Tags
from sklearn.utils.metadata_routing import MetadataRequest, get_routing_for_object
from sklearn.utils.validation import check_consistent_length, check_is_fitted

from dichotomies.binary import CompiledLogistic
from dichotomies.core.calibration import Calibration, log_shares
from dichotomies.core.scaling import Scaling, as_stored
from dichotomies.core.scoring import Scorer, Scoring
from dichotomies.ensemble import DichotomyEnsembleClassifier, Heuristic, check_pooling
from dichotomies.forest import Forest, largest, widened
from dichotomies.inspection import InspectionMixin
from dichotomies.playoff import check_duellist
from dichotomies.structure.taxonomies import paths_of
from dichotomies.tuning import Duellist, Grid, Search, Setting
from dichotomies.validation import inputs, targets
from dichotomies.validation.inputs import Codes, Floats, Matrix, Seed, Table
from dichotomies.validation.parameters import check_count, checked_number
from dichotomies.validation.targets import ClassWeight, Taxonomy

FOLDS, MANY_ROWS = 5, 5000
PLAYOFFS, WIDE_PLAYOFF = (None, 10), 20


@dataclass(repr=False, eq=False, kw_only=True)
class DichotomyEnsembleClassifierCV(InspectionMixin, ClassifierMixin, BaseEstimator):
    """Trees of classes with logistic nodes, tuned and calibrated on held-out training rows.

    It chooses C, the pooling and the play-off of a `DichotomyEnsembleClassifier`, calibrates
    its probabilities, and then trains on all rows. It scales the columns too. Where most values
    are zero, as with word counts, held-out rows choose between a scale for each column and one
    for all. `explain` and `draw` show the trees before calibration.

    Parameters
    ----------
    Cs : list of float or None
        The values of C to try. By default it starts at 30, and moves by factors of ten between
        0.03 and 30,000 (300 for text) while the score rises, or the true class is more often among
        the leaders. A logistic play-off is dropped if it does not lead at 30.
    poolings : list of "mean" and "geometric"
        The poolings to try. Among equal scores the earlier wins, here and in `playoffs`.
    playoffs : list of int or None
        The numbers of leading classes to try in a play-off. None stands for no play-off. By
        default none and 10 are tried with logistic regression, and 20 with other learners.
    playoff_estimators : list of None, "rbf" and binary classifiers
        The learners to try in a play-off. None stands for logistic regression. For "rbf", the C and
        gamma of an SVC are tuned. Unless it is the only one, "rbf" is skipped for sparse rows, for
        more than 1,000 classes, if two classes together have more than 8,000 rows, or if
        Σ (a class's rows)² × min(classes − 1, 100) × (columns + 16) exceeds 5·10¹⁰.
    n_trees : int
        The number of trees.
    heuristic : str, callable or list of trees
        How each tree is built.
    cv : int, splitter, list of (train, test) or None
        By default three of five stratified folds are held out in turn, and from 5,000 rows one.
        With `groups`, whole groups are held out. A class of one row is never held out.
    scoring : str, callable or None
        What the settings are chosen by, as in scikit-learn. By default accuracy. It sees the
        probabilities before they are calibrated. A score of NaN loses.
    random_state : int, Generator, RandomState or None
        Decides the trees and the held-out rows.

    The other parameters are those of `NestedDichotomyClassifier`.

    Attributes
    ----------
    classes_ : ndarray
    best_params_ : dict
        The chosen `C`, `pooling`, `playoff`, `playoff_estimator` and `scaling`.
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

    Cs: Sequence[float] | None = None
    poolings: Sequence[str] = ("geometric", "mean")
    playoffs: Sequence[int | None] | None = None
    playoff_estimators: Sequence[Duellist] = (None, "rbf")
    n_trees: int = 10
    heuristic: Heuristic = "kmeans"
    cv: int | BaseCrossValidator | Iterable[tuple[ArrayLike, ArrayLike]] | None = None
    scoring: Scoring = None
    class_weight: ClassWeight = None
    taxonomy: Taxonomy = None
    random_state: Seed = None
    n_jobs: int | None = None

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__({"playoff_estimators": (None,)} | state)  # since version 0.3

    def get_metadata_routing(self) -> MetadataRequest:
        """It asks for `groups` as its splitter does, unless `set_fit_request` is used."""
        request = super().get_metadata_routing()
        if request.fit.requests.get("groups") is None:
            alias = get_routing_for_object(self.cv).split.requests.get("groups")
            request.fit.add_request(param="groups", alias=alias)
        return request

    def fit(
        self,
        X: Table,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> Self:
        """Choose the settings and train. Rows that share a value of `groups` stay together."""
        grid = self._grid()
        with inputs.all_or_nothing(self):
            y = targets.checked_labels(self, y)
            X = as_stored(inputs.checked(self, X, inputs.FINITE, reset=True))
            check_consistent_length(X, y, groups)
            classes, codes = targets.classes_of(y)
            weights = targets.row_weights(classes, codes, sample_weight, self.class_weight)
            self._paths = paths_of(self.taxonomy, classes.tolist())
            rng = np.random.default_rng(self.random_state)
            ensemble = DichotomyEnsembleClassifier(
                CompiledLogistic(),
                n_trees=self.n_trees,
                heuristic=self.heuristic,
                taxonomy=self.taxonomy,
                n_jobs=self.n_jobs,
                random_state=int(rng.integers(2**31)),
            )
            splits = [
                (train[weights[train] > 0], test[weights[test] > 0])
                for train, test in self._splits(X, y, groups, rng)
                if weights[train].any() and weights[test].any()
            ]
            scorer = Scorer(self.scoring, classes)
            search = Search(ensemble, X, classes, codes, weights, scorer, grid)
            best, (self.temperature_, self.even_share_) = search.run(splits)
            self._report(best, search.mean_scores())
            self.mean_, self.scale_ = scaling = Scaling.fit(best.scaling, X, weights)
            self.best_estimator_ = ensemble.set_params(
                estimator__C=best.C,
                pooling=best.pooling,
                playoff=best.playoff,
                playoff_estimator=best.playoff_estimator,
            ).fit(scaling.transform(X), y, weights)
            self.classes_, self.structures_ = classes, ensemble.structures_
        return self

    def _grid(self) -> Grid:
        for name in ("Cs", "poolings", "playoffs", "playoff_estimators"):
            if (values := getattr(self, name)) is None and name in ("Cs", "playoffs"):
                continue
            if not (isinstance(values, list | tuple) or np.ndim(values) == 1) or len(values) == 0:
                raise ValueError(f"{name} must be a list with at least one value, not {values!r}.")
        playoffs = PLAYOFFS if self.playoffs is None else self.playoffs
        wide = [WIDE_PLAYOFF] if self.playoffs is None else [n for n in playoffs if n]
        for C in () if self.Cs is None else self.Cs:
            checked_number("C", C)
        for pooling, playoff in product(self.poolings, playoffs):
            check_pooling(pooling, playoff)
        for duellist in self.playoff_estimators:
            check_duellist(duellist)
        return Grid(self.Cs, self.poolings, playoffs, wide, self.playoff_estimators)

    def _report(self, best: Setting, scores: dict[Setting, float]) -> None:
        self.best_params_, self.best_score_ = best._asdict(), scores.get(best, np.nan)
        if scores and np.isnan(self.best_score_):
            warnings.warn(
                "Every held-out score is NaN, so the first setting is taken.", stacklevel=3
            )
        self.cv_results_ = {
            "params": [setting._asdict() for setting in scores],
            "mean_test_score": np.array([*scores.values()]),
        }

    def _splits(
        self, X: Matrix, y: NDArray, groups: ArrayLike | None, rng: np.random.Generator
    ) -> Iterator[tuple[Codes, Codes]]:
        if self.cv is not None and not isinstance(self.cv, Integral):
            rows = np.arange(len(y))
            yield from ((rows[a], rows[b]) for a, b in check_cv(self.cv).split(X, y, groups))
            return
        if (count := FOLDS if self.cv is None else int(self.cv)) < 2:
            raise ValueError(f"cv must be at least 2, not {self.cv}.")
        wanted = count if self.cv else 3 if len(y) < MANY_ROWS else 1
        if groups is not None:
            count = min(count, len(np.unique(groups)))
            if count > 1:
                yield from islice(GroupKFold(count).split(X, y, groups), wanted)
            return
        _, codes, sizes = np.unique(y, return_inverse=True, return_counts=True)
        order = rng.permutation(len(y))
        folds = np.empty(len(y), int)
        folds[order[np.argsort(codes[order], kind="stable")]] = np.arange(len(y)) % count
        folds[sizes[codes] == 1] = -1
        yield from ((np.flatnonzero(folds != n), np.flatnonzero(folds == n)) for n in range(wanted))

    @property
    def forest_(self) -> Forest:  # type: ignore[override]
        return self.best_estimator_.forest_

    def _rows(self, X: Table) -> Matrix:
        check_is_fitted(self)
        X = inputs.checked(self, X, inputs.FINITE, reset=False)
        return Scaling(self.mean_, self.scale_).transform(X)

    def predict_proba(self, X: Table) -> Floats:
        """The calibrated probabilities of `classes_`."""
        X = self._rows(X)
        calibration = Calibration(self.temperature_, self.even_share_)
        shares = calibration.probabilities(log_shares(self.forest_.predict_proba(X)))
        return widened(shares, self.forest_.labels, self.classes_)

    def predict(self, X: Table) -> NDArray:
        """The most probable class; the earliest of `classes_` wins a tie."""
        X = self._rows(X)
        return self.best_estimator_.predict(X)

    def predict_top_k(self, X: Table, k: int = 5) -> tuple[NDArray, Floats]:
        """Each row's `k` most probable labels, best first, and their probabilities."""
        check_count("k", k)
        codes, probabilities = largest(self.predict_proba(X), k)
        return self.classes_[codes], probabilities
