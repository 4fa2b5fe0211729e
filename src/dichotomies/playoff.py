"""Training a play-off: which pairs of classes meet, and a model for each."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn import config_context
from sklearn.base import BaseEstimator, clone
from sklearn.svm import SVC
from sklearn.utils.parallel import Parallel, delayed

from dichotomies.core.pooling import Playoff
from dichotomies.core.support_vectors import SupportVectors
from dichotomies.forest import Forest
from dichotomies.learners import sklearn_checks
from dichotomies.learners.choosing import compiled_name
from dichotomies.nodes import Groups, Nodes
from dichotomies.validation import inputs
from dichotomies.validation.inputs import Codes, Floats, Matrix

PAIRS_PER_PLACE = 4  # a class keeps at most this many rivals for each place in the play-off
SCOUTS = 3  # trees that look for a class's rivals; more find hardly any others
ROWS_PER_CLASS = 100  # on which they look
RBF_C = 30.0
SLOPE = 6.0  # a machine's logit for each unit of its margin; gentler duels cost accuracy
RBF_PRIOR = 0.15  # the trees settle what the machines leave close
CALL_COST = 12  # a call of SVC for one pair takes as long as so many pairs within one call


def check_duellist(estimator: object) -> None:
    is_named = isinstance(estimator, str) and estimator in ("rbf", "logistic", "cart")
    if not (estimator is None or is_named or hasattr(estimator, "fit")):
        raise ValueError(
            'playoff_estimator must be None, "rbf", "logistic", "cart" or a classifier, '
            f"not {estimator!r}."
        )
    sklearn_checks.check_sides_count_alike(estimator)


def rivals(nodes: Nodes, trees: Forest, places: int) -> Codes:
    """A class's rivals are those that take most probability among its own rows' leaders."""
    count, strides = len(nodes.classes), -(-nodes.sizes // ROWS_PER_CLASS)
    rows = np.flatnonzero((np.arange(len(nodes.y)) - nodes.starts[nodes.y]) % strides[nodes.y] == 0)
    leaders, shares = Forest(trees.trees[:SCOUTS], trees.width).top_k(nodes.take(rows), places)
    own = np.broadcast_to(nodes.y[rows, None], leaders.shape)
    met = (leaders != own) & (shares > 0)
    keys, pair_of = np.unique((own * count + leaders)[met], return_inverse=True)
    keys = keys[np.lexsort((-np.bincount(pair_of, shares[met]), keys // count))]
    a, b = np.divmod(keys, count)
    kept = np.arange(len(keys)) - np.searchsorted(a, a) < PAIRS_PER_PLACE * places
    return np.unique((np.minimum(a, b) * count + np.maximum(a, b))[kept])


def groups_of_pairs(pairs: Codes, classes: int) -> list[Groups]:
    return [((key // classes,), (key % classes,)) for key in pairs.tolist()]


def as_rbf_machine(estimator: str | BaseEstimator | None) -> SVC | None:
    """The SVC that it stands for, if its pairs can share their support vectors."""
    if isinstance(estimator, str):
        return SVC(C=RBF_C) if estimator == "rbf" else None
    if estimator is None or type(estimator) is not SVC or hasattr(estimator, "predict_proba"):
        return None
    return estimator if estimator.kernel == "rbf" and not estimator.class_weight else None


def train_playoff(
    nodes: Nodes,
    trees: Forest,
    places: int,
    estimator: str | BaseEstimator | None = None,
    pairs: Codes | None = None,
) -> Playoff:
    places = min(places, len(nodes.classes))
    pairs = rivals(nodes, trees, places) if pairs is None else pairs
    if not len(pairs):
        return Playoff(places, pairs, [])
    if machine := as_rbf_machine(estimator):
        count = len(nodes.classes)
        if count * (count - 1) / 2 <= CALL_COST * len(pairs):  # then all pairs cost no more
            pairs = np.ravel_multi_index(np.triu_indices(count, 1), (count, count))
        return Playoff(places, pairs, _support_vectors(nodes, pairs, machine))
    if estimator is not None:
        X = inputs.numbers(nodes.data, finite=True) if compiled_name(estimator) else nodes.data
        margin = hasattr(estimator, "decision_function") and not hasattr(estimator, "predict_proba")
        y, weights, n_jobs = nodes.y, nodes.weights, nodes.n_jobs
        nodes = Nodes(estimator, X, y, nodes.engine, margin=margin, weights=weights, n_jobs=n_jobs)
    models = nodes.models_of(groups_of_pairs(pairs, len(nodes.classes)))
    return Playoff(places, pairs, [*models.values()])


class _Solved(NamedTuple):
    intercepts: Floats  # of the pairs, in order
    owners: Codes  # the key of the pair in which each of these training rows has its weight
    rows: Codes
    weights: Floats


def _solve(machine: SVC, X: Matrix, nodes: Nodes, groups: Sequence[Codes]) -> list[_Solved]:
    """One call of SVC solves every pair within a group of classes."""
    solved, count, machine = [], len(nodes.classes), clone(machine)
    for at, group in enumerate(groups):
        rows = nodes.learner.rows(group)
        with config_context(assume_finite=True, skip_parameter_validation=at > 0):
            machine.fit(X[rows], nodes.y[rows], nodes.weights[rows])
        slope = -SLOPE if len(group) == 2 else SLOPE  # for two classes, SVC favours the second
        duals = machine.dual_coef_.toarray() if sparse.issparse(X) else machine.dual_coef_
        lines, columns = duals.nonzero()  # a vector's lines are the other classes, in order
        rows = rows[machine.support_[columns]]
        own = nodes.y[rows]
        other = group[lines + (group[lines] >= own)]
        owners = np.minimum(own, other) * count + np.maximum(own, other)
        weights = slope * duals[lines, columns]
        solved.append(_Solved(slope * machine.intercept_, owners, rows, weights))
    return solved


def _gamma(gamma: str | float, X: Matrix, weights: Floats) -> str | float:
    """As SVC reads it, but from all classes' rows, so that the pairs share one kernel."""
    if gamma != "scale":
        return 1 / X.shape[1] if gamma == "auto" else gamma
    mean = np.average(X @ np.ones(X.shape[1]), weights=weights) / X.shape[1]
    if isinstance(X, np.ndarray):
        spread = np.average(((X - mean) ** 2).sum(axis=1), weights=weights)
    else:
        spread = np.average(X.power(2) @ np.ones(X.shape[1]), weights=weights)
        spread -= X.shape[1] * mean**2
    return float(1 / spread) if spread > 0 else 1.0


def _support_vectors(nodes: Nodes, pairs: Codes, machine: SVC) -> SupportVectors:
    X, count = inputs.numbers(nodes.data, finite=True), len(nodes.classes)
    columns = np.arange(X.shape[1])
    if not isinstance(X, np.ndarray):  # SVC takes only indices of 32 bits
        X = sparse.csr_matrix((X.data, X.indices, X.indptr), X.shape)
    elif (varies := np.ptp(X, axis=0) > 0).any():  # a constant column must have no effect
        columns, X = columns[varies], X[:, varies]
    gamma = _gamma(machine.gamma, X, nodes.weights)
    machine = clone(machine).set_params(gamma=gamma, random_state=0)
    groups = np.column_stack(np.divmod(pairs, count))
    if count * (count - 1) / 2 == len(pairs):
        groups = np.arange(count)[None]
    shares = np.array_split(groups, -(-len(groups) // 1000))
    run = Parallel(nodes.n_jobs, prefer="threads")  # SVC releases the GIL
    solved = run(delayed(_solve)(machine, X, nodes, share) for share in shares)
    each = (group for share in solved for group in share)
    intercepts, owners, rows, weights = map(np.concatenate, zip(*each, strict=True))
    order = np.lexsort((rows, owners))
    vectors, used = np.unique(rows[order], return_inverse=True)
    return SupportVectors(
        columns=columns,
        vectors=X[vectors],
        class_starts=vectors.searchsorted(nodes.starts),
        gamma=float(gamma),
        starts=np.append(owners[order].searchsorted(pairs), len(order)),
        used=used.astype(np.int32),
        weights=weights[order],
        intercepts=intercepts,
        prior=RBF_PRIOR,
    )
