"""Newton's method in numpy, for logistic regression on weighted, wide or unscaled sparse rows.

The objective is Σ cost · log(1 + exp(−sign · logit)) + ½|w|². The sign is +1 in the rows before
`border`, and the last of the weights w is the intercept.
"""

import numpy as np
from scipy import sparse
from scipy.linalg import cho_solve
from scipy.sparse.linalg import LinearOperator, cg
from scipy.special import expit

from dichotomies.validation.inputs import Matrix

TOLERANCE = 1e-5  # on the last step's largest change of a logit; that step is still taken
MAX_FACTORED_COLUMNS = 200  # more are left to conjugate gradients
HUGE = 1e7  # such as a time in milliseconds
MAX_QR_WORK = 1e10
MAX_CONJUGATE_STEPS = 2000
ROUGH, FINE = 3e-2, 1e-7  # their relative residuals: on the way, and to confirm the optimum


def _factored(X: Matrix, curvature: np.ndarray, gradient: np.ndarray) -> np.ndarray:
    stretched = sparse.diags_array(curvature) @ X if sparse.issparse(X) else curvature[:, None] * X
    hessian = X.T @ stretched + np.eye(X.shape[1])
    scale = hessian.diagonal() ** -0.5
    # The small ridge keeps equal columns solvable where rounding has eaten the penalty.
    scaled = scale[:, None] * hessian * scale + 1e-15 * np.eye(len(scale))
    return -scale * np.linalg.solve(scaled, scale * gradient)


def _by_qr(X: Matrix, curvature: np.ndarray, gradient: np.ndarray) -> np.ndarray:
    """Without the Hessian, whose squares would lose the gap between two huge, similar columns."""
    rows = curvature[:, None] ** 0.5 * (X if isinstance(X, np.ndarray) else X.toarray())
    root = np.linalg.qr(np.vstack([rows, np.eye(X.shape[1])]), "r")
    return -cho_solve((root, False), gradient, check_finite=False)


def _conjugate(
    X: Matrix, squares: Matrix, curvature: np.ndarray, gradient: np.ndarray, residual: float
) -> tuple[np.ndarray, bool]:
    scale, transposed = (1 + squares.T @ curvature) ** -0.5, X.T

    def product(v: np.ndarray) -> np.ndarray:
        return scale * (scale * v + transposed @ (curvature * (X @ (scale * v))))

    hessian = LinearOperator((len(scale),) * 2, product, dtype=np.float64)
    step, failed = cg(hessian, -scale * gradient, rtol=residual, maxiter=MAX_CONJUGATE_STEPS)
    return scale * step, not failed


def _stride(
    margins: np.ndarray, changes: np.ndarray, costs: np.ndarray, w: np.ndarray, step: np.ndarray
) -> float:
    """About the lowest point along the step. It is found from slopes, which round less."""

    def slope(stride: float) -> float:
        return (w + stride * step) @ step - (costs * changes) @ expit(-margins - stride * changes)

    start, short, stride, far = slope(0), 0.0, 1.0, np.inf
    for _ in range(100 if start < 0 else 0):
        remaining = slope(stride) / start
        if -0.01 <= remaining <= 0.2:
            return stride
        short, far = (stride, far) if remaining > 0 else (short, stride)
        stride = 2 * stride if far == np.inf else (short + far) / 2
    return short


@np.errstate(over="ignore", invalid="ignore")
def solve(
    X: Matrix, border: int, costs: np.ndarray, start: np.ndarray | None, steps: int
) -> tuple[np.ndarray, bool]:
    """The weights, and whether they are the optimum."""
    ones = np.ones((X.shape[0], 1))
    X = sparse.hstack([X, ones], format="csr") if sparse.issparse(X) else np.hstack([X, ones])
    is_huge = abs(X).max() > HUGE
    by_qr = is_huge and sum(X.shape) * X.shape[1] ** 2 <= MAX_QR_WORK
    squares = X * X if X.shape[1] > MAX_FACTORED_COLUMNS and not by_qr else None
    signs = np.where(np.arange(X.shape[0]) < border, 1.0, -1.0)
    w, residual = np.zeros(X.shape[1]) if start is None else start, ROUGH
    for _ in range(steps):
        margins = signs * (X @ w)
        wrong = expit(-margins)
        gradient, curvature = w - X.T @ (costs * signs * wrong), costs * wrong * expit(margins)
        if squares is None:
            step, exact = (_by_qr if by_qr else _factored)(X, curvature, gradient), True
        else:
            step, exact = _conjugate(X, squares, curvature, gradient, residual)
        changes = signs * (X @ step)
        if not np.isfinite(changes).all():
            break
        # A far row's logit is large, and so is its rounding.
        small = (np.abs(changes) < TOLERANCE * np.maximum(1, np.abs(margins) / 30)).all()
        stride = 1.0 if small else _stride(margins, changes, costs, w, step)
        w = w + stride * step
        if small or stride == 0:
            if squares is None or residual == FINE:
                exact &= by_qr or not is_huge
                return w, bool(small and exact and np.isfinite(curvature @ (X * X).sum(axis=1)))
            residual = FINE
    return w, False
