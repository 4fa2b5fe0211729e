"""The search behind `DichotomyEnsembleClassifierCV`: settings, scored on held-out training rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import product, takewhile
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.svm import SVC

from dichotomies.binary import CompiledLogistic
from dichotomies.core.calibration import Calibration, log_shares
from dichotomies.core.pooling import Duels, Playoff
from dichotomies.core.scaling import MANY_COLUMNS, Scaling, scalings_for
from dichotomies.core.scoring import Scorer
from dichotomies.ensemble import DichotomyEnsembleClassifier
from dichotomies.forest import Forest, widened
from dichotomies.learners.base import Model, Start
from dichotomies.nodes import Groups, Nodes, groups_of
from dichotomies.playoff import RBF_C, groups_of_pairs, rivals, train_playoff
from dichotomies.validation.inputs import Codes, Floats, Matrix

Duellist: TypeAlias = str | BaseEstimator | None

FIRST_C = 30.0
C_LADDERS = (300.0, 3e3, 3e4), (3.0, 0.3, 0.03)
TEXT_C_LADDERS = (300.0,), C_LADDERS[1]  # beyond, the sparse solver takes ten times as long
RBF_C_LADDERS = (3.0, 0.3), (300.0, 3e3)  # down first: on noisy rows, a large C takes very long
GAMMA_LADDERS = (3.0, 9.0), (1 / 3, 1 / 9)  # over the number of columns
HOPELESS = 0.02  # a kernel whose first score trails by more is not tuned
MAX_KERNEL_CLASSES, MAX_PAIR_ROWS, MAX_KERNEL_WORK = 1000, 8000, 5e10
ROUGH = 0.1  # the sparse solver's tolerance here: half the time, for nearly the same scores


class Grid(NamedTuple):
    """What the search may try."""

    Cs: Sequence[float] | None
    poolings: Sequence[str]
    playoffs: Sequence[int | None]
    wide: Sequence[int]  # the places for other learners than the nodes' own
    duellists: Sequence[Duellist]


class Setting(NamedTuple):
    C: float
    pooling: str
    playoff: int | None
    playoff_estimator: Duellist
    scaling: str


def kernel_is_affordable(X: Matrix, sizes: Codes) -> bool:
    """An SVC's time grows with the square of its two classes' rows."""
    work = (sizes**2.0).sum() * min(len(sizes) - 1, 100) * (X.shape[1] + 16)
    is_small = len(sizes) <= MAX_KERNEL_CLASSES and np.sort(sizes)[-2:].sum() <= MAX_PAIR_ROWS
    return isinstance(X, np.ndarray) and is_small and work <= MAX_KERNEL_WORK


def climb(ladders: Sequence[Sequence[float]], helps: Callable[[float], bool]) -> None:
    """Follow the first ladder while its steps help, or the next if its first step does not."""
    for ladder in ladders:
        if list(takewhile(helps, ladder)):
            return


class Fitted(NamedTuple):
    trees: Forest
    playoff: Playoff | None

    def starts(self, ratio: float) -> dict[Groups, Start]:
        models: dict[Groups, Model] = {}
        for trained in self.trees.trees:
            models.update(zip(groups_of(trained.tree), trained.models, strict=True))
        if self.playoff and isinstance(self.playoff.models, list):
            pairs = groups_of_pairs(self.playoff.pairs, self.trees.classes)
            models.update(zip(pairs, self.playoff.models, strict=True))
        return {groups: Start(model, ratio) for groups, model in models.items()}


@dataclass
class Split:
    """One split under one scaling. It keeps its trees, and starts each node from an earlier C.

    `X`, `codes` and `weights` are those of the held-out rows.
    """

    search: "Search"
    train: Codes
    held_out: Codes
    kind: str
    fits: dict[float, Fitted] = field(default_factory=dict)  # the first and the latest
    pairs: Codes | None = None
    duels: dict[Duellist, Duels] = field(default_factory=dict)  # the latest of another learner

    def __post_init__(self) -> None:
        X, codes, weights = self.search.X, self.search.codes, self.search.weights
        self.train_weights, self.weights = weights[self.train], weights[self.held_out]
        self.scaling = Scaling.fit(self.kind, X[self.train], self.train_weights)
        self.seen, self.train_codes = np.unique(codes[self.train], return_inverse=True)
        self.X, self.codes = self.scaling.transform(X[self.held_out]), codes[self.held_out]

    def _nodes(self, C: float, warm: dict[Groups, Start] | None = None) -> Nodes:
        X, y = self.scaling.transform(self.search.X[self.train]), self.train_codes
        learner, n_jobs = CompiledLogistic(C, tol=ROUGH), self.search.ensemble.n_jobs
        return Nodes(learner, X, y, weights=self.train_weights, n_jobs=n_jobs, warm=warm)

    def _playoff(self, nodes: Nodes, trees: Forest, places: int, duellist: Duellist) -> Playoff:
        if self.pairs is None:
            self.pairs = rivals(nodes, trees, min(places, trees.classes))
        return train_playoff(nodes, trees, places, duellist, self.pairs)

    def fit(self, C: float, places: int | None) -> Fitted:
        if self.fits:
            near = min(self.fits, key=lambda earlier: abs(np.log(earlier / C)))
            nodes = self._nodes(C, self.fits[near].starts(C / near))
            structures = [trained.tree for trained in self.fits[near].trees.trees]
        else:
            nodes, labels = self._nodes(C), self.search.classes[self.seen].tolist()
            structures = self.search.ensemble.choose_trees(nodes, labels)
        known = self.fits.get(C)
        trees = known.trees if known else Forest(nodes.train_all(structures), nodes.X.shape[1])
        fitted = Fitted(trees, self._playoff(nodes, trees, places, None) if places else None)
        self.fits = dict([*self.fits.items()][:1]) | {C: fitted}
        return fitted

    def duels_by(self, duellist: Duellist, places: int) -> Duels:
        if duellist not in self.duels:
            trees = next(iter(self.fits.values())).trees
            playoff = self._playoff(self._nodes(FIRST_C), trees, places, duellist)
            self.duels = {duellist: Duels(playoff, trees.classes, trees.width)}
        return self.duels[duellist]

    def widened(self, shares: Floats) -> Floats:
        """With a column for each class, also those that this split never saw."""
        return widened(shares, self.seen, np.arange(len(self.search.classes)))

    def score(self, shares: Floats) -> float:
        y = self.search.classes[self.codes]
        return self.search.scorer(self.widened(shares), self.X, y, self.weights)

    def recall(self, shares: Floats) -> float:
        """The weight of the held-out rows whose class is among the leaders."""
        shares, places = self.widened(shares), max(self.search.grid.wide, default=1)
        true = np.take_along_axis(shares, self.codes[:, None], axis=1)
        return self.weights @ ((shares >= true).sum(axis=1) <= places)


class Leaders(NamedTuple):
    """The trees that keep the true class among the leaders most often."""

    merit: tuple[float, float]  # how often, and their own score
    setting: Setting
    shares: list[Floats]  # for each split


@dataclass
class Search:
    ensemble: DichotomyEnsembleClassifier  # unfitted, with all that is not searched
    X: Matrix
    classes: NDArray
    codes: Codes
    weights: Floats
    scorer: Scorer
    grid: Grid
    splits: list[Split] = field(default_factory=list)
    scores: dict[Setting, Floats] = field(default_factory=dict)  # on each split
    best_shares: list[Floats] = field(default_factory=list)
    leaders: Leaders | None = None

    def mean_scores(self) -> dict[Setting, float]:
        """A split that gives every setting NaN is left out."""
        table = np.array([*self.scores.values()], ndmin=2)
        if not (is_scored := ~np.isnan(table).all(axis=0)).any():
            return dict.fromkeys(self.scores, np.nan)
        return dict(zip(self.scores, table[:, is_scored].mean(axis=1).tolist(), strict=True))

    def merit(self, wanted: Callable[[Setting], object] = lambda setting: True) -> float:
        """The best score among some settings."""
        means = [score for setting, score in self.mean_scores().items() if wanted(setting)]
        return max([-np.inf, *means])  # a NaN is never the larger

    @property
    def best(self) -> Setting:
        """The earliest wins a tie, and NaN loses."""
        means, merit = self.mean_scores(), self.merit()
        return next((setting for setting in means if means[setting] == merit), next(iter(means)))

    def run(self, rows: Sequence[tuple[Codes, Codes]]) -> tuple[Setting, Calibration]:
        """Without rows to hold out, the first setting is taken, and nothing is calibrated."""
        Cs, poolings, playoffs, wide, duellists = self.grid
        if not kernel_is_affordable(self.X, np.bincount(self.codes[self.weights > 0])):
            duellists = [each for each in duellists if each != "rbf"] or duellists
        C, kinds = FIRST_C if Cs is None else Cs[0], scalings_for(self.X[self.weights > 0])
        if not rows:
            duellist = duellists[0] if playoffs[0] else None
            return Setting(C, poolings[0], playoffs[0], duellist, kinds[0]), Calibration()
        others = [each for each in duellists if each is not None and wide]
        own = [places for places in playoffs if places is None or None in duellists]
        by_kind = {kind: [Split(self, *split, kind) for split in rows] for kind in kinds}
        if len(kinds) > 1:
            for kind in kinds:
                self.splits = by_kind[kind]
                self._try_trees(C, [None])
            kinds, self.leaders = [self.best.scaling], None
            self.scores = self.scores if None in own else {}
        self.splits = by_kind.pop(kinds[0])
        by_kind.clear()
        self._try_trees(C, own)
        machine = self._machine(RBF_C, 1)
        tried = [machine if each == "rbf" else each for each in others]
        self._try_duellists(tried)
        if Cs is None:
            # The nodes' own play-off costs as much as the trees, so it goes on only if it leads.
            leads = self.best.playoff and self.best.playoff_estimator is None
            own = own if leads else [places for places in own if places is None]
            is_text = not isinstance(self.X, np.ndarray) and self.X.shape[1] >= MANY_COLUMNS
            ladders = TEXT_C_LADDERS if is_text else C_LADDERS
            climb(ladders, lambda C: self._helps(C, own, bool(others)))
        else:
            for C in Cs[1:]:
                self._try_trees(C, own)
        self._try_duellists(tried)
        if machine in tried:
            self._tune_kernel(machine)
        return self.best, self._calibration()

    def _machine(self, C: float, factor: float) -> SVC:
        """Large weights act as a large C, under which an SVC can take hours."""
        typical = float(self.weights[self.weights > 0].mean())
        return SVC(C=C / typical, gamma=factor / self.X.shape[1])

    def _is_settled(self) -> bool:
        return self.scorer.is_accuracy and self.merit() == 1

    def _record(self, setting: Setting, shares: list[Floats]) -> None:
        self.scores[setting] = np.array([*map(Split.score, self.splits, shares)], np.float64)
        if self.best == setting:
            self.best_shares = shares

    def _try_trees(self, C: float, playoffs: Sequence[int | None]) -> None:
        """One fit for each split serves every pooling and number of places."""
        fits = [split.fit(C, max(filter(None, playoffs), default=None)) for split in self.splits]
        each, kind = list(zip(self.splits, fits, strict=True)), self.splits[0].kind
        pooled = {
            pooling: [fitted.trees.pooled(split.X, pooling) for split, fitted in each]
            for pooling in self.grid.poolings
        }
        duels = [Duels(playoff, trees.classes, trees.width) for trees, playoff in fits if playoff]
        for places, pooling in product(playoffs, self.grid.poolings):
            setting = Setting(C, pooling, places, None, kind)
            self._record(setting, self._decided(duels, pooled[pooling], places))
        for pooling, shares in pooled.items():
            setting = Setting(C, pooling, None, None, kind)
            recall = sum(map(Split.recall, self.splits, shares))
            merit = recall, float(np.mean(self.scores.get(setting, 0)))
            if not self.leaders or merit > self.leaders.merit:
                self.leaders = Leaders(merit, setting, shares)

    def _decided(
        self, duels: list[Duels], shares: list[Floats], places: int | None
    ) -> list[Floats]:
        if not places:
            return shares
        each = zip(duels, self.splits, shares, strict=True)
        return [held.decide(split.X, own, places) for held, split, own in each]

    def _helps(self, C: float, playoffs: Sequence[int | None], wants_leaders: bool) -> bool:
        def merits() -> NDArray:
            recall = self.leaders.merit[0] if self.leaders and wants_leaders else 0
            return np.array([self.merit(lambda setting: setting.playoff_estimator is None), recall])

        if self._is_settled():
            return False
        before = merits()
        self._try_trees(C, playoffs)
        return bool((merits() > before).any())

    def _try_duellists(self, duellists: Sequence[Duellist]) -> None:
        assert self.leaders
        for duellist, places in product(duellists, self.grid.wide):
            setting = self.leaders.setting._replace(playoff=places, playoff_estimator=duellist)
            if setting not in self.scores and not self._is_settled():
                duels = [split.duels_by(duellist, max(self.grid.wide)) for split in self.splits]
                self._record(setting, self._decided(duels, self.leaders.shares, places))

    def _tune_kernel(self, best: SVC) -> None:
        best_C = RBF_C

        def merit(machine: SVC) -> float:
            return self.merit(lambda setting: setting.playoff_estimator is machine)

        def helps(C: float, factor: float) -> bool:
            nonlocal best, best_C
            self._try_duellists([machine := self._machine(C, factor)])
            if merit(machine) > merit(best):
                best, best_C = machine, C
            return best is machine

        if merit(best) >= self.merit() - HOPELESS:
            climb(RBF_C_LADDERS, lambda C: helps(C, 1))
            climb(GAMMA_LADDERS, lambda factor: helps(best_C, factor))

    def _calibration(self) -> Calibration:
        """A row whose class its split never saw says nothing of the final model, which saw all."""
        rows = np.concatenate([split.held_out for split in self.splits])
        seen = np.concatenate([np.isin(split.codes, split.seen) for split in self.splits])
        if not seen.any():
            return Calibration()
        shares = np.vstack([*map(Split.widened, self.splits, self.best_shares)])[seen]
        return Calibration.fit(log_shares(shares), self.codes[rows[seen]], self.weights[rows[seen]])
