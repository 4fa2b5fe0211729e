"""Logistic regression with liblinear's objective, whose intercept is penalised, at its optimum."""

import warnings
from typing import NamedTuple

import numpy as np

from dichotomies.kernels import coordinate_descent, newton
from dichotomies.kernels.algebra import TILE
from dichotomies.kernels.coordinate_descent import PAD, gather
from dichotomies.kernels.newton import ROWS, Prepared, Room
from dichotomies.kernels.node_predict import LINEAR
from dichotomies.kernels.simd import aligned
from dichotomies.learners.base import (
    CompiledModel,
    Fit,
    Learner,
    Problem,
    SparseModel,
    csr_parts,
    sigmoid,
)
from dichotomies.threads import one_thread
from dichotomies.validation.inputs import Codes, Floats, Matrix

TYPICAL_CURVATURE = 0.05  # of one row's loss; it only affects rounding
MAX_SINGLE_PRECISION_VALUE = 2e4  # beside larger values, single precision would hide small ones
HUGE = 1e7  # larger values need the plain solver's factorisation
MAX_STEPS = 1000
MAX_SWEEPS = 300
FEW_VALUES = 100_000  # a sparse training set with fewer can afford a hundredth of the tolerance
MAX_WATCHED_CLASSES = 64  # with more, a node's test of convergence reads only its own rows
MAX_RECURRING_CLASSES = 12  # with more, most nodes are read once, so only their models are kept
# Newton's method ends when a step changes no logit by t = 0.01, which leaves at most t² / 2 of the
# objective. This is twenty times that, since the step comes from a sampled Hessian.
NEWTON_SLACK = 1e-3
GROWTH = 0.1  # weights grow about as this power of C; it only affects the speed of a warm start
GOLDEN_RATIO = (1 + 5**0.5) / 2  # its multiples spread evenly over the unit interval


def make(
    X: Matrix, starts: np.ndarray, weights: np.ndarray | None, C: float = 1.0, tol: float = 1e-2
) -> Learner:
    if not isinstance(X, np.ndarray):
        return SparseLogistic(X, starts, weights, float(C), float(tol))
    if weights is None and np.abs(X).max() <= HUGE and suits(X.shape[1], len(starts) - 1):
        return Logistic(X, starts, float(C))
    return LogisticLearner(X, starts, weights, float(C))


def is_tiny(X: Matrix) -> bool:
    """Whether to solve to the last digits, which on so few rows costs next to nothing.

    With hardly more rows than columns, rounding otherwise shows in how the rows are ordered.
    """
    return X.shape[0] <= min(64, 2 * X.shape[1])


def _warn() -> None:
    from sklearn.exceptions import ConvergenceWarning  # it takes a second to import

    message = "Logistic regression did not converge at a node. Try scaling the columns."
    warnings.warn(message, ConvergenceWarning, stacklevel=3)


def _solve_plainly(
    X: Matrix, border: int, costs: np.ndarray, start: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    from dichotomies.learners import plain_newton  # most jobs need no scipy

    with one_thread():
        weights, converged = plain_newton.solve(X, border, costs, start, MAX_STEPS)
        fitted = sigmoid(X @ weights[:-1] + weights[-1])
    if not converged:
        _warn()
    return weights, fitted


def suits(columns: int, classes: int) -> bool:
    """Newton's method is cubic in the columns, and the start keeps a square matrix per class."""
    return columns <= 1000 and classes * columns**2 <= 4e7


def _layouts(by_row: np.ndarray, width: int, precision: type) -> tuple[np.ndarray, np.ndarray]:
    by_block = by_row[:, :width].reshape(-1, ROWS, width).transpose(0, 2, 1)
    return aligned(by_block, precision), aligned(by_row, precision)


class Objective(NamedTuple):
    value: float  # a model's ½|w|² + C × weighted log-loss
    floor: float  # no weights reach less on the same rows


class LogisticLearner(Learner):
    """Solves in numpy. Its subclasses are quicker, but do not suit weighted or wide dense rows."""

    def __init__(self, X: Matrix, starts: np.ndarray, weights: np.ndarray | None, C: float) -> None:
        super().__init__(X, starts, weights)
        self.C = C

    def fit(self, problem: Problem) -> Fit:
        rows, border, row_weights = self.rows_of(problem)
        start = problem.start
        earlier = start.model.parameters * start.ratio**GROWTH if start else None
        weights, fitted = _solve_plainly(self.X[rows], border, self.C * row_weights, earlier)
        return Fit(CompiledModel(LINEAR, weights), fitted)

    def objective(self, problem: Problem, model: CompiledModel | SparseModel) -> Objective:
        """Of a model that this learner has fitted to this problem."""
        rows, border, row_weights = self.rows_of(problem)
        X, costs, w = self.X[rows], self.C * row_weights, model.dense(self.X.shape[1])
        signs = np.where(np.arange(len(rows)) < border, 1, -1)
        margins = signs * (X @ w[:-1] + w[-1])
        value = float(w @ w / 2 + costs @ np.logaddexp(0, -margins))
        if isinstance(model, CompiledModel):
            return Objective(value, value * (1 - NEWTON_SLACK))
        # The user sets this solver's tolerance, so the floor is the dual objective, which holds
        # for any weights.
        pulls = costs * signs * sigmoid(-margins)
        gradient = w - np.append(pulls @ X, pulls.sum())
        return Objective(value, float(value - gradient @ gradient / 2))


class UnkeptFit(Fit):
    """Works out its rows' probabilities each time that they are read."""

    def __init__(self, model: CompiledModel, learner: "Logistic", classes: np.ndarray) -> None:
        self.model, self._learner, self._classes = model, learner, classes

    @property
    def fitted(self) -> np.ndarray:  # type: ignore[override]
        return self._learner.fitted(self.model, self._classes)


class Logistic(LogisticLearner):
    """Whitens the columns once, and the penalty with them, so the optimum is the same."""

    def __init__(self, X: np.ndarray, starts: np.ndarray, C: float) -> None:
        super().__init__(X, starts, None, C)
        self.scale = C**0.5  # columns stretched by this have C = 1
        # Zeros pad the columns and each class's rows to whole vectors; they change no result.
        width, sizes = X.shape[1] + 1, self.sizes
        bounds = np.append(0, np.cumsum(-(-sizes // ROWS)))
        raw = np.zeros((bounds[-1] * ROWS, -(-width // TILE) * TILE))
        places = np.arange(len(X)) + np.repeat(bounds[:-1] * ROWS - starts[:-1], sizes)
        raw[places, : width - 1], raw[places, width - 1] = X, 1
        raw *= self.scale

        to_weights = np.eye(raw.shape[1])
        with one_thread():
            stacked = np.vstack([TYPICAL_CURVATURE**0.5 * raw[:, :width], np.eye(width)])
            self.whitening = np.linalg.qr(stacked, "r")
            to_weights[:width, :width] = np.linalg.inv(self.whitening)
            whitened, penalty = raw @ to_weights, to_weights.T @ to_weights
            by_class = np.split(whitened, bounds[1:-1] * ROWS)
            squares = np.array([rows.T @ rows for rows in by_class])
        norms = np.maximum(np.einsum("ij,ij->i", whitened, whitened), 1e-30)
        lots = (np.arange(1, len(norms) + 1) * GOLDEN_RATIO % 1) / norms
        self.prepared = Prepared(
            double=_layouts(raw, width, np.float64),
            single=_layouts(whitened, width, np.float32),
            norms=(norms * (raw[:, width - 1] > 0)).astype(np.float32),
            lots=lots.astype(np.float32),
            reach=float(norms.max() ** 0.5),
            bounds=bounds,
            sizes=sizes,
            sums=np.array([rows.sum(axis=0) for rows in by_class]),
            squares=squares,
            penalty=penalty,
            to_weights=to_weights,
        )
        self.try_single = np.abs(raw).max() <= MAX_SINGLE_PRECISION_VALUE
        self.tiny, self.identity = is_tiny(X), np.eye(len(penalty))

    def fit(self, problem: Problem) -> Fit:
        model = self.model(problem)
        if len(self.sizes) > MAX_RECURRING_CLASSES:
            return UnkeptFit(model, self, problem.classes)
        return Fit(model, self.fitted(model, problem.classes).copy())

    def fitted(self, model: CompiledModel, classes: Codes) -> Floats:
        p, weights = self.prepared, model.parameters / self.scale
        out = np.empty(len(p.norms))
        return out[: newton.first_sides(p.double[0], p.bounds, p.sizes, classes, weights, out)]

    def size_of(self, fit: Fit) -> int:
        return fit.model.nbytes if isinstance(fit, UnkeptFit) else super().size_of(fit)

    def model(self, problem: Problem) -> CompiledModel:
        classes, first_count, _, start = problem
        steps = min(MAX_STEPS, newton.SINGLE_PRECISION_STEPS) if self.try_single else 0
        p, weights = self.prepared, np.zeros(len(self.identity))
        if start:
            stretched = start.model.parameters * start.ratio**GROWTH
            weights[: len(self.whitening)] = self.whitening @ stretched / self.scale
        room = Room.for_rows(p, np.float32)
        converged = newton.solve(p, classes, first_count, bool(start), weights, steps, room)
        if not converged:
            watched = np.arange(len(p.sizes)) if len(p.sizes) <= MAX_WATCHED_CLASSES else classes
            room = Room.for_rows(p, np.float64)
            converged = newton.refine(
                p, classes, first_count, watched, self.identity, weights, MAX_STEPS, room
            )
        weights = weights[: self.X.shape[1] + 1] * self.scale
        if self.tiny:
            rows, border, ones = self.rows_of(problem)
            weights = _solve_plainly(self.X[rows], border, self.C * ones, weights)[0]
        elif not converged:
            _warn()
        return CompiledModel(LINEAR, weights)

    def objective(self, problem: Problem, model: CompiledModel | SparseModel) -> Objective:
        p, weights = self.prepared, np.zeros(len(self.identity))
        weights[: len(self.whitening)] = model.dense(self.X.shape[1]) / self.scale
        room = Room.for_rows(p, np.float64)
        value = self.C * newton.objective(
            p, problem.classes, problem.first_count, self.identity, weights, room
        )
        return Objective(value, value * (1 - NEWTON_SLACK))


class SparseLogistic(LogisticLearner):
    """Coordinate descent on a node's own rows and columns, and Newton's method where it stalls."""

    def __init__(
        self, X: Matrix, starts: np.ndarray, weights: np.ndarray | None, C: float, tol: float
    ) -> None:
        super().__init__(X, starts, weights, C)
        self.parts = csr_parts(X)
        self.tol = tol / 100 if X.size < FEW_VALUES else tol

    def fit(self, problem: Problem) -> Fit:
        rows, border, row_weights = self.rows_of(problem)
        _, _, seed, start = problem
        starts, places, values, columns = gather(*self.parts, rows, self.X.shape[1])
        costs, width, earlier = self.C * row_weights, PAD + len(columns), np.empty(0)
        if start:
            own_weights = start.model.dense(self.X.shape[1])[np.append(columns, -1)]
            earlier = np.append(np.zeros(PAD), own_weights * start.ratio**GROWTH)
        weights, fitted, converged = coordinate_descent.solve(
            starts, places, values, width, border, costs, earlier, seed, self.tol, MAX_SWEEPS
        )
        if not converged or is_tiny(self.X):
            from scipy.sparse import csr_array  # dense jobs need no scipy

            own = csr_array((values, places.view(np.int32), starts), (len(rows), width))
            reached = weights if weights.any() or not start else earlier  # long rows get no sweep
            weights, fitted = _solve_plainly(own, border, costs, reached)
        return Fit(SparseModel(columns, weights[PAD:-1], float(weights[-1])), fitted)
