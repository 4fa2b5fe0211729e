"""Measuring, before any ranking, what would make a score too high for new rows.

A quick forest is scored with shuffled folds and with cautious ones. Rows depend on each other if
its score drops. A column is left out of its own test, so predicting well does not make it a group.
Nor does going with the classes: the same column, shuffled within each class, is the control.
"""

import logging
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import combinations, product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import scale

from dichotomies.datasets.catalogue import Entry
from dichotomies.datasets.dataset import Dataset, Split
from dichotomies.datasets.own import read_own
from dichotomies.evaluation.folds import Encoder, Fold
from dichotomies.evaluation.methods import Method
from dichotomies.evaluation.validation import cross_validate
from dichotomies.models.encoding import encoded_columns
from dichotomies.tables.leakage import GROUP_NAME
from dichotomies.tables.matrix import to_matrix
from dichotomies.tables.table import Table
from dichotomies.validation.inputs import Codes, Matrix

log = logging.getLogger(__name__)

QUICK = Method("30 extra trees", "extra_trees", options={"n_estimators": 30})
_ONE_TREE = Method("one tree", "flat", "cart", {"min_impurity_decrease": 0})
MARGIN, STANDARD_ERRORS = 0.05, 2.5  # a drop in accuracy is real beyond both
GIVEAWAY = 0.04  # of the errors of a guess: columns that leave fewer give the class away
SMALL_STEP = 0.25  # between two values' rows: a squared distance, in variances at one value
FOLDS, FEWEST_ROWS, MOST_ROWS = 5, 30, 10_000
MOST_GROUPINGS, MOST_SUSPECTS, CONTROLS = 4, 5, 3
_PREFIXES = (r"^[^-_./: ]+", r"^.+(?=[-_./: ])", r"^\D*\d+")


class Candidate(NamedTuple):
    options: Entry  # with which a user would name these folds
    key: NDArray[Any] | None = None  # each row's group or time, or NaN
    hidden: str | None = None  # the column that the quick model must not see

    def known(self, rows: int) -> NDArray[np.bool_]:
        return np.ones(rows, bool) if self.key is None else ~np.isnan(self.key)


def examined(name: str, spec: Entry, path: str | Path, folds: int) -> Dataset:
    """The user's dataset with the folds that it needs, and any columns that give the class away."""
    dataset, table = read_own(name, spec, path, folds)
    quick = Quick(dataset)
    giveaways = quick.giveaways()
    if not spec.get("folding") and dataset.facts["folding"]["kind"] == "shuffled":
        candidates = [*_groupings(table, quick, max(folds, FOLDS)), *_orders(table, folds)]
        if worst := quick.worst_drop(candidates, giveaways):
            known = worst.known(len(dataset.y))
            gaps = f"rows with no value for {next(iter(worst.options.values()))!r}"
            if _can_spare(dataset.y, ~known):
                dataset = read_own(name, spec | worst.options, path, folds, known)[0]
                dataset.facts["folding"]["measured"] = True
                giveaways = Quick(dataset).giveaways() if giveaways else []
                told = f"{gaps} are left out, since no fold can take them: {(~known).sum():,}."
            else:
                told = (
                    f"the scores are too high, since rows depend on each other. But the {gaps} "
                    "are too many to leave out. Fill them in or remove them, and run again."
                )
            dataset.facts["warnings"] += [] if known.all() else [told]
    dataset.facts["giveaways"] = giveaways
    for warning in dataset.facts["warnings"]:
        log.warning("%s: %s", path, warning)
    return dataset


def _can_spare(y: NDArray[np.int64], rows: NDArray[np.bool_]) -> bool:
    """Whether the task is the same without these rows. A gap may itself be the sign of a class."""
    sizes = np.bincount(y)
    shares = np.bincount(y, rows) / sizes
    return bool(rows.mean() <= 0.5 and (shares[sizes >= FOLDS] < 0.8).all())


class Quick:
    """All rows as one matrix, from which columns can be taken out by their names in the file."""

    def __init__(self, dataset: Dataset) -> None:
        self.dataset, self.y, encoding = dataset, dataset.y, dataset.encoding()
        self.X = to_matrix(dataset.features, encoding["plan"], dataset.is_sparse)
        self.owners = np.array([column for column, _ in encoded_columns(encoding)], object)
        columns = dataset.facts["schema"]["columns"]
        self.names = [c["name"] for c in columns if c["kind"] not in ("text", "sparse")]
        self._guess_errors = 1 - np.bincount(self.y).max() / len(self.y)
        self._known: dict[Any, tuple[float, float]] = {}

    @cached_property
    def residuals(self) -> pd.DataFrame:
        """Each value's distance from its class's mean, in its column's standard deviations."""
        values = pd.DataFrame(self.dataset.values, columns=self.names)
        residuals = values - values.groupby(self.y).transform("mean")
        return (residuals / residuals.std()).dropna(axis=1, how="all")

    def without(self, columns: list[Any]) -> Matrix:
        return self.X[:, np.flatnonzero(~np.isin(self.owners, np.array(columns, object)))]

    def encoder(self, X: Matrix) -> Encoder:
        return lambda train, test: Split(X[train], self.y[train], X[test], self.y[test])

    def fold(self, X: Matrix, rows: Codes, **folding: Any) -> Fold:
        return Fold(self.y, self.dataset.classes, self.encoder(X), rows, rows[:0], **folding)

    def accuracy(self, whole: Fold, method: Method = QUICK) -> tuple[float, float]:
        """With the variance that its number of rows gives it."""
        trials = cross_validate([method], whole.inner(FOLDS), lambda *numbers: 0)
        hits = np.concatenate([trial.answers.truth == trial.answers.predicted for trial in trials])
        return hits.mean(), hits.var() / len(hits)

    def drop(self, candidate: Candidate, giveaways: list[str]) -> float:
        """How much lower the accuracy is under the cautious folds, or 0 if that is no real drop."""
        hidden = [*giveaways, *({candidate.hidden} & {*self.owners})]
        if "order_by" in candidate.options and not candidate.hidden:
            hidden = [name for name in hidden if name != candidate.options["order_by"]]
        rows, key = self._sample(candidate), candidate.key
        if not (X := self.without(hidden)).shape[1] or len(rows) < FEWEST_ROWS:
            return 0
        if "order_by" in candidate.options:  # its control has as few rows to train on
            mixed = _mixed(key, [rows], 0)
            usual, cautious = (self.accuracy(self.fold(X, rows, order=k)) for k in (mixed, key))
        else:
            if (same := (frozenset(hidden), rows.tobytes())) not in self._known:
                self._known[same] = self.accuracy(self.fold(X, rows))
            usual = self._known[same]
            cautious = self.accuracy(self.fold(X, rows, groups=key, in_blocks=key is None))
            if key is not None and self._beyond_chance(usual, cautious):
                by_class = [rows[self.y[rows] == label] for label in np.unique(self.y)]
                keys = (_mixed(key, by_class, seed) for seed in range(CONTROLS))
                controls = [self.accuracy(self.fold(X, rows, groups=mixed)) for mixed in keys]
                usual = min(usual, tuple(np.mean(controls, axis=0)))
        log.info("%s: %.3f shuffled, %.3f cautious", candidate.options, usual[0], cautious[0])
        return self._beyond_chance(usual, cautious)

    def _beyond_chance(self, usual: tuple[float, float], cautious: tuple[float, float]) -> float:
        # What falls below a guess is the folds' doing, and says nothing of the rows.
        drop = usual[0] - max(cautious[0], min(1 - self._guess_errors, usual[0]))
        margin = min(MARGIN, 0.15 * self._guess_errors)
        return drop if drop > max(margin, STANDARD_ERRORS * (usual[1] + cautious[1]) ** 0.5) else 0

    def worst_drop(self, candidates: list[Candidate], giveaways: list[str]) -> Candidate | None:
        """Blocks cut through subjects, so they count only if no column explains a drop.

        Columns that give the class away may mask a dependence, or may do so only because of one.
        """
        blocks = [Candidate({"folding": "blocks"})]
        for each, hidden in product((candidates, blocks), ([], giveaways) if giveaways else ([],)):
            drops = [self.drop(c, hidden) for c in each]
            if any(drops):
                return each[int(np.argmax(drops))]
        return None

    def _sample(self, candidate: Candidate) -> np.ndarray:
        """Whole groups, or stretches of the file, since single rows would lose their kin."""
        rows = np.flatnonzero(candidate.known(len(self.y)))
        if len(rows) <= MOST_ROWS:
            return rows
        key = rows // 250
        if candidate.key is not None:
            key = np.unique(candidate.key[rows], return_inverse=True)[1]
        if "order_by" in candidate.options:
            key = np.argsort(np.argsort(key, kind="stable")) // 250
        share = max(MOST_ROWS / len(rows), 20 / (key.max() + 1))
        kept = rows[
            (np.random.default_rng(0).permutation(key.max() + 1) < share * (key.max() + 1))[key]
        ]
        return kept[:: 1 + len(kept) // (2 * MOST_ROWS)]

    def giveaways(self) -> list[str]:
        """Columns that give the class, alone or in a pair, unless they are all that there is."""
        columns, names = self.dataset.facts["schema"]["columns"], self.names
        if len(self.y) < FEWEST_ROWS or not names:
            return []
        rows = np.sort(np.random.default_rng(0).permutation(len(self.y))[: MOST_ROWS // 2])
        values = self.dataset.values
        forest = ExtraTreesClassifier(20, max_features=0.5, random_state=0).fit(
            values[rows], self.y[rows]
        )
        suspects = np.argsort(-forest.feature_importances_, kind="stable")[:MOST_SUSPECTS].tolist()
        found: list[int] = []
        whole = replace(Fold.whole(self.dataset), train=rows)
        for some in [*combinations(suspects, 1), *combinations(suspects, 2)]:
            if not {*some} & {*found}:
                alone = replace(whole, encode=self.encoder(values[:, [*some]]))
                right = self.accuracy(alone, _ONE_TREE)[0]
                found += some if 1 - right <= GIVEAWAY * self._guess_errors else ()
        return [names[at] for at in sorted(found)] if len(found) < len(columns) else []


def _mixed(key: Any, sets: list[NDArray[np.intp]], seed: int) -> NDArray[Any]:
    """The key, shuffled within each set of rows."""
    mixed, rng = key.copy(), np.random.default_rng(seed)
    for rows in sets:
        mixed[rows] = rng.permutation(key[rows])
    return mixed


def _orders(table: Table, folds: int) -> Iterator[Candidate]:
    """A date that the file is sorted by is when each row arose. Another may be a birthday."""
    dates = [c["name"] for c in table.schema["columns"] if c["kind"] == "date"]
    usable = [name for name in dates if table.X[name].nunique() > max(folds, FOLDS)]
    for name in usable[:2] if len(table.schema["columns"]) > 1 else []:
        times = table.X[name].dropna()
        is_sorted = times.is_monotonic_increasing or times.is_monotonic_decreasing
        yield Candidate({"order_by": name}, table.X[name].to_numpy(), None if is_sorted else name)


def _groupings(table: Table, quick: Quick, folds: int) -> list[Candidate]:
    """The columns and prefixes whose values a row's nearest neighbour shares most tellingly."""
    found: dict[bytes, Candidate] = {}
    kinds = {c["name"]: c["kind"] for c in table.schema["columns"]}
    for name, whole in table.X.join(table.ignored).items():
        column = whole[whole.notna() & (whole != "?")]
        is_number = pd.api.types.is_float_dtype(column)
        if column.empty or kinds.get(name) == "text" or (is_number and (column % 1 != 0).any()):
            continue
        versions = {"": column}
        if not is_number and column.nunique() > len(column) / 2:
            versions = {p: column.astype("str").str.extract(f"({p})")[0] for p in _PREFIXES}
        for pattern, values in versions.items():
            codes = pd.factorize(values)[0]
            if codes.min() >= 0 and _could_be_groups(codes, is_number, folds):
                if is_number and not _in_runs(codes) and _is_measurement(whole, quick):
                    continue
                options = {"group_by": name} | ({"group_pattern": pattern} if pattern else {})
                key = pd.Series(codes, column.index, float).reindex(whole.index).to_numpy()
                found.setdefault(key.tobytes(), Candidate(options, key, name))
    if len(candidates := [*found.values()]) <= MOST_GROUPINGS:
        return candidates
    X, asked = scale(quick.X, with_mean=False), np.arange(0, len(quick.y), 1 + len(quick.y) // 500)
    two = NearestNeighbors(n_neighbors=2, algorithm="brute").fit(X).kneighbors(X[asked])[1]
    nearest = np.where(two[:, 0] == asked, two[:, 1], two[:, 0])

    def surprise(candidate: Candidate) -> float:
        key = pd.Series(candidate.key)
        rarity = np.log(key.count() / key.map(key.value_counts()).to_numpy()[asked])
        return -np.nansum((key.to_numpy()[asked] == key.to_numpy()[nearest]) * rarity)

    return sorted(candidates, key=surprise)[:MOST_GROUPINGS]


def _is_measurement(column: pd.Series, quick: Quick) -> bool:
    """Heights of 7 and 8 go with nearly the same rows, while subjects 7 and 8 are unlike.

    Holding out a measurement's values would ask for an extrapolation that new rows do not need.
    """
    if GROUP_NAME.search(str(column.name)):
        return False
    by_value = quick.residuals.drop(columns=column.name, errors="ignore").groupby(column.to_numpy())
    freedom = by_value.count() - 1
    within = (by_value.var() * freedom).sum() / freedom.clip(lower=0).sum()
    noise = (1 / by_value.size()).rolling(2).sum().to_numpy()[:, None] * within.to_numpy()
    steps = (by_value.mean().diff() ** 2 - noise) / within.clip(lower=0.1)
    return bool(steps.mean(axis=1).median() < SMALL_STEP)


def _in_runs(codes: np.ndarray) -> bool:
    return bool(np.count_nonzero(np.diff(codes)) < 2 * (codes.max() + 1))


def _could_be_groups(codes: np.ndarray, is_number: bool, folds: int) -> bool:
    sizes = np.bincount(codes)
    fewest = 10 if is_number and not _in_runs(codes) else folds
    return max(fewest, folds) <= len(sizes) <= len(codes) / 2 and sizes.max() <= len(codes) / 3
