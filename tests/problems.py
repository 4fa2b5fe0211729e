"""Seeded classification problems with the awkward columns of real data."""

import numpy as np

COLUMN_KINDS = ["plain", "discrete", "unscaled", "separable", "constant", "collinear", "outliers"]


def problem(kind, seed, classes=4, rows=150, columns=5):
    rng = np.random.default_rng(seed)
    y = np.append(np.arange(classes), rng.choice(classes, rows, p=rng.dirichlet([3] * classes)))
    X = rng.normal(size=(classes, columns))[y] * (30 if kind == "separable" else 1)
    X += rng.normal(size=X.shape)
    if kind == "discrete":
        X = X.round()
    elif kind == "unscaled":
        X = (X + rng.normal(size=columns) * 20) * 10.0 ** rng.integers(-3, 6, columns)
    elif kind == "constant":
        X[:, 0], X[:, 1], X[:, 2] = 0, 700, X[:, 2] * (y == 0) * 100
    elif kind == "collinear":
        X[:, 0] *= 1000
        X[:, 1], X[:, 2] = X[:, 0], X[:, 0] - 3 * X[:, 3]
    elif kind == "outliers":
        X[rng.choice(len(y), 3), rng.choice(columns, 3)] *= 10.0 ** rng.integers(2, 8, 3)
    return X, y
