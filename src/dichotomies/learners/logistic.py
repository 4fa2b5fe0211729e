"""Logistic regression with liblinear's objective (C = 1, intercept penalised), solved exactly."""

import warnings

import numpy as np
from threadpoolctl import ThreadpoolController

from dichotomies.learners import newton
from dichotomies.learners.base import CompiledModel, Fit, Learner
from dichotomies.learners.lanes import aligned
from dichotomies.learners.newton import ROWS, TILE
from dichotomies.learners.routing import LINEAR

TYPICAL_CURVATURE = 0.05  # of one row's loss; it only affects rounding
MAX_SINGLE_PRECISION_VALUE = 2e4  # beside larger values, single precision would hide small ones
MAX_STEPS = 1000
GOLDEN_RATIO = (1 + 5**0.5) / 2  # its multiples spread evenly over the unit interval
_THREAD_POOLS = ThreadpoolController()


def suits(columns: int, classes: int) -> bool:
    """Newton's method is cubic in the columns, and the start keeps a square matrix per class."""
    return columns <= 1000 and classes * columns**2 <= 4e7


def _layouts(by_row: np.ndarray, width: int, precision: type) -> tuple[np.ndarray, np.ndarray]:
    by_block = by_row[:, :width].reshape(-1, ROWS, width).transpose(0, 2, 1)
    return aligned(by_block, precision), aligned(by_row, precision)


class Logistic(Learner):
    """Whitens the columns once, and the penalty with them, so the optimum is the same."""

    def __init__(self, X: np.ndarray, starts: np.ndarray) -> None:
        super().__init__(X, starts)
        # Zeros pad the columns and each class's rows to whole vectors; they change no result.
        width, sizes = X.shape[1] + 1, np.diff(starts)
        bounds = np.append(0, np.cumsum(-(-sizes // ROWS)))
        raw = np.zeros((bounds[-1] * ROWS, -(-width // TILE) * TILE))
        places = np.arange(len(X)) + np.repeat(bounds[:-1] * ROWS - starts[:-1], sizes)
        raw[places, : width - 1], raw[places, width - 1] = X, 1

        to_weights = np.eye(raw.shape[1])
        with _THREAD_POOLS.limit(
            limits=1
        ):  # so that rounding does not depend on the number of cores
            stacked = np.vstack([TYPICAL_CURVATURE**0.5 * raw[:, :width], np.eye(width)])
            to_weights[:width, :width] = np.linalg.inv(np.linalg.qr(stacked, "r"))
            whitened, penalty = raw @ to_weights, to_weights.T @ to_weights
            by_class = np.split(whitened, bounds[1:-1] * ROWS)
            squares = np.array([rows.T @ rows for rows in by_class])
        norms = np.maximum(np.einsum("ij,ij->i", whitened, whitened), 1e-30)
        lots = (np.arange(1, len(norms) + 1) * GOLDEN_RATIO % 1) / norms
        self.problem = (
            _layouts(raw, width, np.float64),
            _layouts(whitened, width, np.float32),
            bool(np.abs(X).max() <= MAX_SINGLE_PRECISION_VALUE),
            (norms * raw[:, width - 1]).astype(np.float32),
            lots.astype(np.float32),
            float(norms.max() ** 0.5),
            bounds,
            sizes,
            np.array([rows.sum(axis=0) for rows in by_class]),
            squares,
            penalty,
            to_weights,
        )

    def fit(self, first: np.ndarray, second: np.ndarray, seed: int) -> Fit:
        classes = np.concatenate([first, second])
        weights, fitted, converged = newton.solve(*self.problem, classes, len(first), MAX_STEPS)
        if not converged:
            from sklearn.exceptions import ConvergenceWarning

            message = "Logistic regression did not converge at a node. Try scaling the columns."
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        model = CompiledModel(LINEAR, weights[: self.X.shape[1] + 1])
        return Fit(model, model, fitted)
