"""Compiled linear algebra on pointers. Lengths, and the rows of matrices, are padded to TILE."""

import numpy as np

from dichotomies.kernels.jit import inner
from dichotomies.kernels.simd import Pointer, as_written, at, load, store, total, zeros

TILE = 16

inlined = inner(forceinline=True)


@inlined
def dot(a: Pointer, b: Pointer, size: int) -> float:
    as_written()
    products = zeros(a, TILE)
    for i in range(0, size, TILE):
        products = products + load(a, i, TILE) * load(b, i, TILE)
    return total(products)


@inlined
def add(target: Pointer, factor: float, source: Pointer, size: int) -> None:
    as_written()
    for i in range(0, size, TILE):
        store(target, i, load(target, i, TILE) + factor * load(source, i, TILE))


@inlined
def assign(target: Pointer, factor: float, source: Pointer, size: int) -> None:
    as_written()
    for i in range(0, size, TILE):
        store(target, i, factor * load(source, i, TILE))


@inner(inline="always")
def _subtract_earlier_rows(H: Pointer, width: int, j: int, k: int) -> None:
    """From the tile at column k of four rows at once, which reads each earlier row once."""
    tiles = at(H, j * width + k)
    a, b = load(tiles, 0, TILE), load(tiles, width, TILE)
    c, d = load(tiles, 2 * width, TILE), load(tiles, 3 * width, TILE)
    for i in range(j):
        x, factors = load(H, i * width + k, TILE), at(H, i * width + j)
        a, b, c, d = a - factors[0] * x, b - factors[1] * x, c - factors[2] * x, d - factors[3] * x
    for line, tile in enumerate((a, b, c, d)):
        store(tiles, line * width, tile)


@inner
def cholesky(H: Pointer, columns: int, width: int, floor: float) -> None:
    """Replace H = UᵀU by U without its diagonal. The row after it gets 1 over that diagonal.

    A pivot that rounding has eaten is raised to `floor` times its entry.
    """
    as_written()
    inverses = at(H, width * width)
    for j in range(columns):
        inverses[j] = floor * abs(H[j * width + j]) + 1e-300
    for j in range(columns):
        row, first, least = at(H, j * width), j - j % TILE, inverses[j]
        for k in range(first, width if j % 4 == 0 else 0, TILE):
            _subtract_earlier_rows(H, width, j, k)
        for k in range(first, width, TILE):
            tile = load(row, k, TILE)
            for i in range(j - j % 4, j):
                tile = tile - H[i * width + j] * load(H, i * width + k, TILE)
            store(row, k, tile)
        inverses[j] = 1 / np.sqrt(least if least > row[j] else row[j])
        rest = at(row, first)
        assign(rest, inverses[j] if row[j] > least else 0.0, rest, width - first)
        for k in range(first, j + 1):
            row[k] = 0


@inner
def substitute(U: Pointer, columns: int, width: int, x: Pointer) -> None:
    """Replace x by (UᵀU)⁻¹·x."""
    as_written()
    inverses = at(U, width * width)
    for j in range(columns):
        value, k = x[j] * inverses[j], j - j % TILE
        add(at(x, k), -value, at(U, j * width + k), width - k)
        x[j] = value
    for j in range(columns - 1, -1, -1):
        k = j - j % TILE
        x[j] = (x[j] - dot(at(x, k), at(U, j * width + k), width - k)) * inverses[j]
