"""Newton's method for penalised logistic regression, on rows sorted by class.

The objective is Σ log(1 + exp(−sign · z·v)) + ½ v·penalty·v, where the sign is +1 in the first
group of classes. `Z[block, column]` holds ROWS rows of one class; `blocks` lists a node's blocks,
the first group's before `border`. Vectors and matrices over the columns are padded to TILE.

Most nodes are solved in single precision on whitened columns. The rest are solved in double
precision on the raw columns, where whitening cannot smear an outlier over the other columns.
"""

from typing import Any, NamedTuple

import numpy as np

from dichotomies.core.jit import inner, kernel
from dichotomies.learners.lanes import (
    if_less,
    largest,
    less_bits,
    load,
    lowest_bit,
    split_power,
    store,
    total,
    widen,
    zeros,
)

ROWS = 32
TILE = 16
TOLERANCE = 1e-2  # on the last step's largest possible change of a logit; that step is still taken
ROWS_PER_COLUMN = 40  # sampled for a Hessian in single precision
STALE = 0.5  # the typical change of a logit that calls for a new Hessian
TRUSTED = 6.0  # after a larger change of any logit, an old Hessian cannot vouch for convergence
MEMORY = 30  # secant corrections to one Hessian
SINGLE_PRECISION_STEPS = 80

inlined = inner(forceinline=True)
pasted = inner(inline="always")  # called in one place; else each caller would optimise it again


@inlined
def _dot(a: np.ndarray, b: np.ndarray) -> float:
    products = zeros(a, TILE)
    for i in range(0, len(a), TILE):
        products = products + load(a, i, TILE) * load(b, i, TILE)
    return total(products)


@inlined
def _add(target: np.ndarray, factor: float, source: np.ndarray) -> None:
    for i in range(0, source.size, TILE):
        store(target, i, load(target, i, TILE) + factor * load(source, i, TILE))


@inlined
def _logits(Z: np.ndarray, block: int, v: np.ndarray) -> Any:
    z = zeros(Z, ROWS)
    for j in range(Z.shape[1]):
        z = z + v[j] * load(Z, (block * Z.shape[1] + j) * ROWS, ROWS)
    return z


@inlined
def _margins(Z: np.ndarray, block: int, v: np.ndarray) -> tuple:
    """A block's logits z, and exp(−|z|) to 7 digits, or to 13 in double precision."""
    z, precise = _logits(Z, block, v), Z.itemsize == 8
    x, floor = if_less(z, 0 - z, z, 0 - z), -200.0 if precise else -45.0
    power, r = split_power(if_less(x, floor, floor, x) * 1.4426950408889634)
    r = r * 0.6931471805599453
    tail = zeros(Z, ROWS) + 1 / 720
    if precise:
        tail = tail + r * (1 / 5040 + r * (1 / 40320 + r * (1 / 362880 + r * (1 / 3628800))))
    return z, power * (
        1 + r * (1 + r * (0.5 + r * (1 / 6 + r * (1 / 24 + r * (1 / 120 + r * tail)))))
    )


@inner
def _evaluate(
    Z: np.ndarray,
    norms: np.ndarray,
    blocks: np.ndarray,
    border: int,
    penalty: np.ndarray,
    v: np.ndarray,
    gradient: np.ndarray,
    curvature: np.ndarray,
    scratch: np.ndarray,
) -> float:
    """Return the objective, and fill in its gradient and each row's curvature."""
    columns = Z.shape[1]
    rounded = scratch[(columns + 1) * ROWS :]
    for j in range(columns):
        rounded[j] = v[j]
        store(scratch, j * ROWS, zeros(Z, ROWS))
    objective = 0.0
    for start in range(0, len(blocks), 30):  # so that the product below stays under 2^1000
        excess = growth = zeros(Z, ROWS)
        for i in range(start, min(start + 30, len(blocks))):
            block, sign = blocks[i], 1 if i < border else -1
            z, e = _margins(Z, block, rounded)
            e = if_less(
                0, widen(load(norms, block * ROWS, ROWS), Z), e, 0
            )  # padding counts nothing
            margin, larger = sign * z, 1 / (1 + e)
            excess = excess - if_less(margin, 0, margin, 0)
            growth = growth + e * (1 + growth)  # Π(1 + e) − 1: one logarithm serves many rows
            store(curvature, i * ROWS, e * larger * larger)
            residual = if_less(margin, 0, 1, e) * larger * -sign
            for j in range(columns):
                column = load(Z, (block * columns + j) * ROWS, ROWS)
                store(scratch, j * ROWS, load(scratch, j * ROWS, ROWS) + residual * column)
        store(scratch, columns * ROWS, growth)
        combined = 0.0
        for lane in range(columns * ROWS, (columns + 1) * ROWS):
            combined = combined * (1.0 + scratch[lane]) + scratch[lane]
        objective += total(excess) + np.log1p(combined)
    for j in range(columns):
        pull = _dot(penalty[j], v)
        objective += 0.5 * pull * v[j]
        gradient[j] = pull + total(load(scratch, j * ROWS, ROWS))
    return objective


@pasted
def _add_gram(S: np.ndarray, count: int, columns: int, H: np.ndarray) -> None:
    """Add SᵀS to the upper triangle of H, in tiles that fit the vector registers."""
    width = len(H)
    for j in range(0, columns, 4):
        for k in range(j - j % TILE, width, TILE):
            a = b = c = d = zeros(S, TILE)
            for i in range(count):
                x, at = load(S, i * width + k, TILE), np.uint64(j)
                a, b = a + S[i, at] * x, b + S[i, at + np.uint64(1)] * x
                c, d = c + S[i, at + np.uint64(2)] * x, d + S[i, at + np.uint64(3)] * x
            for line, tile in enumerate((a, b, c, d)):
                place = (j + line) * width + k
                store(H, place, load(H, place, TILE) + widen(tile, H))


@pasted
def _add_curvature(
    by_row: np.ndarray,
    columns: int,
    norms: np.ndarray,
    lots: np.ndarray,
    blocks: np.ndarray,
    curvature: np.ndarray,
    budget: float,
    H: np.ndarray,
) -> float:
    """Add the rows' part of the Hessian to H, and return their total curvature.

    About `budget` rows are sampled by their influence, against each row's fixed lot. The gradient
    is exact, so this changes the path to the optimum but not the optimum.
    """
    influence = summed = zeros(by_row, ROWS)
    for i in range(len(blocks)):
        weights = load(curvature, i * ROWS, ROWS)
        influence = influence + weights * widen(load(norms, blocks[i] * ROWS, ROWS), by_row)
        summed = summed + weights
    rate, width, count = budget / total(influence), len(H), 0
    S = np.empty((128, width), by_row.dtype)
    for i in range(len(blocks)):
        lot = widen(load(lots, blocks[i] * ROWS, ROWS), by_row)
        chosen = less_bits(lot, load(curvature, i * ROWS, ROWS) * rate)
        while chosen:
            lane, chosen = lowest_bit(chosen), chosen & (chosen - 1)
            row = blocks[i] * ROWS + lane
            scale = np.sqrt(max(curvature[i * ROWS + lane], 1 / (norms[row] * rate)))
            for k in range(0, width, TILE):
                store(S, count * width + k, scale * load(by_row, row * width + k, TILE))
            count += 1
        if count > len(S) - ROWS or i == len(blocks) - 1:
            _add_gram(S, count, columns, H)
            count = 0
    return total(summed)


@inner
def _cholesky(H: np.ndarray, columns: int, floor: float) -> tuple[np.ndarray, np.ndarray]:
    """Factor H = UᵀU in place. Return U without its diagonal, and 1 over that diagonal.

    A pivot that rounding has eaten is raised to `floor` times its entry.
    """
    width, inverses = len(H), np.empty(columns)
    for j in range(columns):
        least = floor * abs(H[j, j]) + 1e-300
        for k in range(j - j % TILE, width, TILE):
            tile = load(H, j * width + k, TILE)
            for i in range(j):
                tile = tile - H[i, j] * load(H, i * width + k, TILE)
            store(H, j * width + k, tile)
        inverses[j] = 1 / np.sqrt(max(H[j, j], least))
        inverse = inverses[j] if H[j, j] > least else 0.0
        for k in range(j - j % TILE, width, TILE):
            store(H, j * width + k, inverse * load(H, j * width + k, TILE))
        for k in range(j - j % TILE, j + 1):
            H[j, k] = 0
    return H, inverses


@inner
def _substitute(factor: tuple, columns: int, x: np.ndarray) -> None:
    """Replace x by (UᵀU)⁻¹·x."""
    (U, inverses), width = factor, len(x)
    for j in range(columns):
        value = x[j] * inverses[j]
        for k in range(j - j % TILE, width, TILE):
            store(x, k, load(x, k, TILE) - value * load(U, j * width + k, TILE))
        x[j] = value
    for j in range(columns - 1, -1, -1):
        products = zeros(x, TILE)
        for k in range(j - j % TILE, width, TILE):
            products = products + load(x, k, TILE) * load(U, j * width + k, TILE)
        x[j] = (x[j] - total(products)) * inverses[j]


@pasted
def _direction(
    factor: tuple, columns: int, gradient: np.ndarray, moves: np.ndarray, changes: np.ndarray
) -> np.ndarray:
    """The Newton step, corrected as in L-BFGS by the moves made since the Hessian was factored."""
    step, shares = np.zeros(len(gradient)), np.empty(len(moves))
    _add(step, -1.0, gradient)
    for i in range(len(moves) - 1, -1, -1):
        shares[i] = _dot(moves[i], step) / _dot(moves[i], changes[i])
        _add(step, -shares[i], changes[i])
    _substitute(factor, columns, step)
    for i in range(len(moves)):
        _add(step, shares[i] - _dot(changes[i], step) / _dot(moves[i], changes[i]), moves[i])
    return step


@pasted
def _is_small(step: np.ndarray, Z: np.ndarray, checked: np.ndarray, reach: float) -> bool:
    """Whether the step changes no logit of the `checked` blocks by more than the tolerance."""
    if Z.itemsize == 4:
        return np.sqrt(_dot(step, step)) * reach < TOLERANCE  # a bound that reads no row
    for block in checked:
        change = _logits(Z, block, step)
        if not largest(change * change) < (TOLERANCE / 10) ** 2:
            return False
    return True


@pasted
def _suits_single_precision(v: np.ndarray, pivots: np.ndarray, reach: float) -> bool:
    """Rounding reaches the logits if their terms are huge or the Hessian is nearly singular."""
    least = most = pivots[0]
    for pivot in pivots:
        least, most = min(least, pivot), max(most, pivot)
    return np.sqrt(_dot(v, v)) * reach < 1e4 and most < 200 * least


@pasted
def _minimise(
    Z: np.ndarray,
    by_row: np.ndarray,
    norms: np.ndarray,
    lots: np.ndarray,
    reach: float,
    blocks: np.ndarray,
    border: int,
    checked: np.ndarray,
    penalty: np.ndarray,
    v: np.ndarray,
    steps: int,
) -> bool:
    """Move v to the optimum, and say whether it arrived. No row is longer than `reach`."""
    columns, width, single = Z.shape[1], len(v), Z.itemsize == 4
    epsilon, budget = (1e-7, ROWS_PER_COLUMN * columns) if single else (1e-15, 1e100)
    patience = columns // 8  # a Hessian costs this many gradients
    curvature, scratch = (
        np.empty(len(blocks) * ROWS, Z.dtype),
        np.empty((width + 1) * 2 * ROWS, Z.dtype),
    )
    gradient, new_gradient = np.zeros(width), np.zeros(width)
    moves, changes = np.empty((MEMORY, width)), np.empty((MEMORY, width))
    objective = _evaluate(Z, norms, blocks, border, penalty, v, gradient, curvature, scratch)
    remembered, drift = MEMORY, 0.0
    for _ in range(steps):
        if (
            not single
            or remembered == MEMORY
            or drift > STALE * (1 if remembered >= patience else 4)
        ):
            H = penalty.copy()
            weight = _add_curvature(by_row, columns, norms, lots, blocks, curvature, budget, H)
            factor = _cholesky(H, columns, epsilon)
            remembered, drift, moved = 0, 0.0, np.zeros(width)
        step = _direction(factor, columns, gradient, moves[:remembered], changes[:remembered])
        slope = _dot(gradient, step)
        if _is_small(step, Z, checked, reach):
            if np.sqrt(_dot(moved, moved)) * reach > TRUSTED:
                remembered = MEMORY
                continue
            _add(v, 1.0, step)
            return not single or _suits_single_precision(v, factor[1], reach)

        short, stride, far = 0.0, 1.0, np.inf
        for _ in range(100):
            trial = v.copy()
            _add(trial, stride, step)
            value = _evaluate(
                Z, norms, blocks, border, penalty, trial, new_gradient, curvature, scratch
            )
            remaining = _dot(new_gradient, step) / slope
            # The objective is convex, so it fell if it is still falling, whatever rounding says.
            if not (
                remaining >= 0 or value <= objective * (1 + 30 * epsilon) + 1e-4 * stride * slope
            ):
                far, rise = stride, value - objective - stride * slope
                stride = (short + far) / 2 if short else far * max(0.1, -far * slope / (2 * rise))
            elif remaining > 0.9 and far < np.inf:  # an outlier forms a wall further on: find it
                short, stride = stride, (stride + far) / 2
            else:
                break
        else:
            return False

        for j in range(width):
            moves[remembered, j] = trial[j] - v[j]
            changes[remembered, j] = new_gradient[j] - gradient[j]
            v[j], gradient[j] = trial[j], new_gradient[j]
        remembered = remembered + 1 if remaining < 0.95 else MEMORY
        drift += stride * np.sqrt(abs(slope) / weight)
        objective = value
        _add(moved, stride, step)
    return False


@pasted
def _discriminant(
    sizes: np.ndarray,
    sums: np.ndarray,
    squares: np.ndarray,
    penalty: np.ndarray,
    columns: int,
    classes: np.ndarray,
    first_count: int,
) -> np.ndarray:
    """A start that reads no row: the least-squares fit, stretched into Fisher's discriminant."""
    count = first_rows = 0
    for index, label in enumerate(classes):
        count += sizes[label]
        first_rows += sizes[label] * (index < first_count)
    share = first_rows / count
    spread = share * (1 - share)
    H, target, ones = np.zeros(penalty.shape), np.zeros(len(penalty)), np.zeros(len(penalty))
    _add(H, 4 / spread, penalty)
    for index, label in enumerate(classes):
        _add(H, 1.0, squares[label])
        _add(target, (index < first_count) - share, sums[label])
        _add(ones, 1.0, sums[label])
    factor, direction = _cholesky(H, columns, 1e-12), target.copy()
    _substitute(factor, columns, direction)
    _substitute(factor, columns, ones)  # now the weights that give every row the logit 1
    explained = min(max(_dot(direction, target) / (count * spread), 0.0), 1.0)
    stretch = 1 / (spread * max(1 - explained, 0.45))  # capped: backing off costs more steps
    start = np.zeros(len(H))
    _add(start, stretch, direction)
    _add(start, np.log(share / (1 - share)) - stretch * explained * (0.5 - share), ones)
    return start


@inner
def _blocks(bounds: np.ndarray, classes: np.ndarray, first_count: int) -> tuple[np.ndarray, int]:
    """A node's blocks, and how many of them are the first group's."""
    blocks, used, border = np.empty(bounds[-1], np.int64), 0, 0
    for index, label in enumerate(classes):
        for block in range(bounds[label], bounds[label + 1]):
            blocks[used], used = block, used + 1
        border = used if index < first_count else border
    return blocks[:used], border


@pasted
def _fitted(
    Z: np.ndarray,
    bounds: np.ndarray,
    sizes: np.ndarray,
    classes: np.ndarray,
    blocks: int,
    weights: np.ndarray,
) -> np.ndarray:
    fitted, filled = np.empty(blocks * ROWS), 0
    for label in classes:
        for block in range(bounds[label], bounds[label + 1]):
            z, e = _margins(Z, block, weights)
            store(fitted, filled + (block - bounds[label]) * ROWS, if_less(z, 0, e, 1) / (1 + e))
        filled += sizes[label]
    return fitted[:filled]


class NewtonProblem(NamedTuple):
    """One training set, as the two kernels below read it."""

    double: tuple[np.ndarray, np.ndarray]  # Z, and the same values row by row
    single: tuple[np.ndarray, np.ndarray]  # the same, whitened
    norms: np.ndarray  # the whitened rows' squared lengths, 0 for padding
    lots: np.ndarray  # decide which rows are sampled for a Hessian
    reach: float  # the longest whitened row
    bounds: np.ndarray  # class c has the blocks bounds[c] to bounds[c + 1]
    sizes: np.ndarray
    sums: np.ndarray  # of each class's whitened rows
    squares: np.ndarray  # of their outer products
    penalty: np.ndarray
    to_weights: np.ndarray  # undoes the whitening


@kernel
def solve(
    problem: NewtonProblem, classes: np.ndarray, first_count: int, steps: int
) -> tuple[np.ndarray, np.ndarray, bool]:
    """The weights, the probabilities of the node's rows, and whether single precision sufficed."""
    p, Z = problem, problem.double[0]
    blocks, border = _blocks(p.bounds, classes, first_count)
    v = _discriminant(p.sizes, p.sums, p.squares, p.penalty, Z.shape[1], classes, first_count)
    whitened, by_row = p.single
    converged = steps > 0 and _minimise(
        whitened, by_row, p.norms, p.lots, p.reach, blocks, border, blocks, p.penalty, v, steps
    )
    weights = np.empty(len(v))
    for j in range(len(v)):
        weights[j] = _dot(p.to_weights[j], v)
    if not converged:
        return weights, weights, False
    return weights, _fitted(Z, p.bounds, p.sizes, classes, len(blocks), weights), True


@kernel
def refine(
    problem: NewtonProblem,
    classes: np.ndarray,
    first_count: int,
    watched: np.ndarray,
    identity: np.ndarray,
    weights: np.ndarray,
    steps: int,
) -> tuple[np.ndarray, bool]:
    """Move `weights` on in double precision, until the logits of the `watched` classes settle.

    It is a kernel of its own because most data never needs it compiled.
    """
    p, (Z, by_row) = problem, problem.double
    blocks, border = _blocks(p.bounds, classes, first_count)
    checked = _blocks(p.bounds, watched, first_count)[0]
    converged = _minimise(
        Z, by_row, p.norms, p.lots, p.reach, blocks, border, checked, identity, weights, steps
    )
    return _fitted(Z, p.bounds, p.sizes, classes, len(blocks), weights), converged
