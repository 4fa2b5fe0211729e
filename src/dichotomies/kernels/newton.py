"""Newton's method for penalised logistic regression, on rows sorted by class.

The objective is Σ log(1 + exp(−sign · z·v)) + ½ v·penalty·v, where the sign is +1 in the first
group of classes. `Z[block, column]` holds ROWS rows of one class; `blocks` lists a node's blocks,
the first group's before `border`. Vectors and matrices over the columns are padded to TILE.

Most nodes are solved in single precision on whitened columns. The rest are solved in double
precision on the raw columns, where whitening cannot smear an outlier over the other columns.

Every user waits for this file to compile. So it works on pointers into arrays that Python has
allocated, and uses conditions in place of `min` and `max`, each of which numba would compile.
"""

from typing import Any, NamedTuple

import numpy as np

from dichotomies.kernels.algebra import TILE, add, assign, cholesky, dot, substitute
from dichotomies.kernels.jit import inner, kernel
from dichotomies.kernels.simd import (
    Pointer,
    as_written,
    at,
    decay,
    if_less,
    is_single,
    largest,
    less_bits,
    load,
    lowest_bit,
    prefetch,
    store,
    total,
    widen,
    zeros,
)

ROWS = 32
TOLERANCE = 1e-2  # on the last step's largest possible change of a logit; that step is still taken
ROWS_PER_COLUMN = 40  # sampled for a Hessian in single precision
GATHERED = 128  # sampled rows that are multiplied at a time
STALE = 0.5  # the typical change of a logit that calls for a new Hessian
TRUSTED = 6.0  # after a larger change of any logit, an old Hessian cannot vouch for convergence
MEMORY = 30  # secant corrections to one Hessian
SINGLE_PRECISION_STEPS = 80

whole: Any = np.int64  # numba takes a literal for a type, and would compile each callee twice
pasted = inner(inline="always")  # called in one place; else each caller would optimise it again


class Prepared(NamedTuple):
    """One training set, as the kernels read it."""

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


class Node(NamedTuple):
    """One node's rows in one precision, and room to work in."""

    Z: Pointer
    by_row: Pointer
    norms: Pointer
    lots: Pointer
    penalty: Pointer
    columns: int
    width: int  # the columns with their padding
    blocks: Pointer
    used: int  # of `blocks`
    border: int
    sampled: Pointer  # the rows that are gathered for a Hessian
    curvature: Pointer  # of each row
    scratch: Pointer


@inner(forceinline=True)
def _logits(Z: Pointer, columns: int, block: int, v: Pointer) -> Any:
    z = zeros(Z, ROWS)
    for j in range(columns):
        z = z + v[j] * load(Z, (block * columns + j) * ROWS, ROWS)
    return z


@inner
def _evaluate(node: Node, v: Pointer, gradient: Pointer) -> float:
    """Return the objective, and fill in its gradient and each row's curvature."""
    Z, columns, scratch = node.Z, node.columns, node.scratch
    rounded = at(scratch, (columns + 1) * ROWS)
    for j in range(columns):
        rounded[j] = v[j]
        store(scratch, j * ROWS, zeros(Z, ROWS))
    objective = 0.0
    for start in range(0, node.used, 30):  # so that the product below stays under 2^1000
        excess = growth = zeros(Z, ROWS)
        for i in range(start, start + 30 if start + 30 < node.used else node.used):
            block, sign = node.blocks[i], 1 if i < node.border else -1
            z = _logits(Z, columns, block, rounded)
            norms = widen(load(node.norms, block * ROWS, ROWS), Z)
            e = if_less(0, norms, decay(z, Z), 0)  # padding counts nothing
            margin, larger = sign * z, 1 / (1 + e)
            excess = excess - if_less(margin, 0, margin, 0)
            growth = growth + e * (1 + growth)  # Π(1 + e) − 1: one logarithm serves many rows
            store(node.curvature, i * ROWS, e * larger * larger)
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
        pull = dot(at(node.penalty, j * node.width), v, node.width)
        objective += 0.5 * pull * v[j]
        gradient[j] = pull + total(load(scratch, j * ROWS, ROWS))
    return objective


@pasted
def _add_gram(S: Pointer, count: int, columns: int, width: int, H: Pointer) -> None:
    """Add SᵀS to the upper triangle of H, in tiles that fit the vector registers."""
    for j in range(0, columns, 8):
        for k in range(j - j % TILE, width, TILE):
            a = b = c = d = e = f = g = h = zeros(S, TILE)
            for i in range(count):
                x, row = load(S, i * width + k, TILE), at(S, i * width + j)
                a, b, c, d = a + row[0] * x, b + row[1] * x, c + row[2] * x, d + row[3] * x
                e, f, g, h = e + row[4] * x, f + row[5] * x, g + row[6] * x, h + row[7] * x
            for line, tile in enumerate((a, b, c, d, e, f, g, h)):
                place = (j + line) * width + k
                store(H, place, load(H, place, TILE) + widen(tile, H))


@inner
def _hessian(node: Node, budget: float, H: Pointer) -> float:
    """Fill in the Hessian's upper triangle, and return the rows' total curvature.

    About `budget` rows are sampled by their influence, against each row's fixed lot. The gradient
    is exact, so this changes the path to the optimum but not the optimum.
    """
    as_written()
    S, width, curvature = node.scratch, node.width, node.curvature
    assign(H, 1.0, node.penalty, width * width)
    influence = summed = zeros(S, ROWS)
    for i in range(node.used):
        weights = load(curvature, i * ROWS, ROWS)
        influence = influence + weights * widen(load(node.norms, node.blocks[i] * ROWS, ROWS), S)
        summed = summed + weights
    rate, count, sampled = budget / total(influence), 0, node.sampled
    for i in range(node.used):
        lot = widen(load(node.lots, node.blocks[i] * ROWS, ROWS), S)
        chosen = less_bits(lot, load(curvature, i * ROWS, ROWS) * rate)
        while chosen:
            lane, chosen = lowest_bit(chosen), chosen & (chosen - 1)
            sampled[count], count = i * ROWS + lane, count + 1
            prefetch(node.by_row, (node.blocks[i] * ROWS + lane) * width)
        if count > GATHERED - ROWS or i == node.used - 1:
            for k in range(count):
                row = node.blocks[sampled[k] // ROWS] * ROWS + sampled[k] % ROWS
                own, least = curvature[sampled[k]], 1 / (node.norms[row] * rate)
                scale = np.sqrt(least if least > own else own)
                assign(at(S, k * width), scale, at(node.by_row, row * width), width)
            _add_gram(S, count, node.columns, width, H)
            count = 0
    return total(summed)


@inner
def _precondition(
    H: Pointer, columns: int, width: int, secants: Pointer, remembered: int, step: Pointer
) -> None:
    """Multiply by the inverse Hessian, corrected as in L-BFGS by the moves since its factoring.

    `secants` holds each move and its change of the gradient, and then has room for their shares.
    """
    as_written()
    shares = at(secants, 2 * MEMORY * width)
    for i in range(remembered - 1, -1, -1):
        move, change = at(secants, 2 * i * width), at(secants, (2 * i + 1) * width)
        shares[i] = dot(move, step, width) / dot(move, change, width)
        add(step, -shares[i], change, width)
    substitute(H, columns, width, step)
    for i in range(remembered):
        move, change = at(secants, 2 * i * width), at(secants, (2 * i + 1) * width)
        add(step, shares[i] - dot(change, step, width) / dot(move, change, width), move, width)


@inner(forceinline=True)
def _is_short(node: Node, step: Pointer, reach: float) -> bool:
    """A bound on the step's change of any logit, which reads no row."""
    return np.sqrt(dot(step, step, node.width)) * reach < TOLERANCE


@inner
def _moves_no_logit(node: Node, step: Pointer, blocks: np.ndarray) -> bool:
    for block in blocks:
        change = _logits(node.Z, node.columns, block, step)
        if not largest(change * change) < (TOLERANCE / 10) ** 2:
            return False
    return True


@pasted
def _suits_single_precision(node: Node, v: Pointer, H: Pointer, reach: float) -> bool:
    """Rounding reaches the logits if their terms are huge or the Hessian is nearly singular."""
    pivots = at(H, node.width * node.width)
    least = most = pivots[0]
    for j in range(node.columns):
        least = pivots[j] if pivots[j] < least else least
        most = pivots[j] if pivots[j] > most else most
    return np.sqrt(dot(v, v, node.width)) * reach < 1e4 and most < 200 * least


@pasted
def _minimise(
    node: Node, reach: float, is_last: Any, given: Any, v: Pointer, steps: int, room: Pointer
) -> bool:
    """Move v to the optimum, and say whether it arrived. No row is longer than `reach`.

    It has arrived when `is_last(node, step, given)`.
    """
    as_written()
    columns, width, single = node.columns, node.width, is_single(node.Z)
    epsilon, budget = (1e-7, 1.0 * ROWS_PER_COLUMN * columns) if single else (1e-15, 1e100)
    patience = columns // 8  # a Hessian costs this many gradients
    gradient, new_gradient, step = room, at(room, width), at(room, 2 * width)
    trial, moved = at(room, 3 * width), at(room, 4 * width)
    H, secants = at(room, 5 * width), at(room, (6 + width) * width)
    assign(room, 0.0, node.penalty, 2 * width)  # the gradients' padding
    objective, remembered, drift = _evaluate(node, v, gradient), whole(MEMORY), 0.0
    for _ in range(steps):
        is_stale = drift > STALE * (1 if remembered >= patience else 4)
        if not single or remembered == MEMORY or is_stale:
            weight = _hessian(node, budget, H)
            cholesky(H, columns, width, epsilon)
            assign(moved, 0.0, node.penalty, width)
            remembered, drift = whole(0), 0.0
        assign(step, -1.0, gradient, width)
        _precondition(H, columns, width, secants, remembered, step)
        slope = dot(gradient, step, width)
        if is_last(node, step, given):
            if np.sqrt(dot(moved, moved, width)) * reach > TRUSTED:
                remembered = MEMORY
                continue
            add(v, 1.0, step, width)
            return not single or _suits_single_precision(node, v, H, reach)

        short, stride, far = 0.0, 1.0, np.inf
        for _ in range(100):
            assign(trial, 1.0, v, width)
            add(trial, stride, step, width)
            value = _evaluate(node, trial, new_gradient)
            remaining = dot(new_gradient, step, width) / slope
            has_fallen = value <= objective * (1 + 30 * epsilon) + 1e-4 * stride * slope
            # The objective is convex, so it fell if it is still falling, whatever rounding says.
            if not (remaining >= 0 or has_fallen):
                far, part = stride, -stride * slope / (2 * (value - objective - stride * slope))
                stride = (short + far) / 2 if short else far * (part if part > 0.1 else 0.1)
            elif remaining > 0.9 and far < np.inf:  # an outlier forms a wall further on: find it
                short, stride = stride, (stride + far) / 2
            else:
                break
        else:
            return False

        move = at(secants, 2 * remembered * width)
        for j in range(0, width, TILE):
            store(move, j, load(trial, j, TILE) - load(v, j, TILE))
            store(move, width + j, load(new_gradient, j, TILE) - load(gradient, j, TILE))
        assign(v, 1.0, trial, width)
        objective, gradient, new_gradient = value, new_gradient, gradient
        remembered = remembered + 1 if remaining < 0.95 else MEMORY
        drift += stride * np.sqrt(abs(slope) / weight)
        add(moved, stride, step, width)
    return False


@pasted
def _discriminant(
    p: Prepared, classes: np.ndarray, first_count: int, start: Pointer, room: Pointer
) -> None:
    """A start that reads no row: the least-squares fit, stretched into Fisher's discriminant."""
    columns, width, sizes = p.double[0].shape[1], len(p.penalty), at(p.sizes, 0)
    labels, penalty = at(classes, 0), at(p.penalty, 0)
    sums, squares = at(p.sums, 0), at(p.squares, 0)
    count = first_rows = 0
    for index in range(len(classes)):
        count += sizes[labels[index]]
        first_rows += sizes[labels[index]] * (index < first_count)
    share = first_rows / count
    spread = share * (1 - share)
    target, ones, H = room, at(room, width), at(room, 2 * width)
    assign(room, 0.0, penalty, 2 * width)
    assign(H, 4 / spread, penalty, width * width)
    for index in range(len(classes)):
        own_sums = at(sums, labels[index] * width)
        add(H, 1.0, at(squares, labels[index] * width * width), width * width)
        add(target, (index < first_count) - share, own_sums, width)
        add(ones, 1.0, own_sums, width)
    cholesky(H, columns, width, 1e-12)
    assign(start, 1.0, target, width)
    substitute(H, columns, width, start)
    substitute(H, columns, width, ones)  # now the weights that give every row the logit 1
    explained = dot(start, target, width) / (count * spread)
    explained = 0.0 if explained < 0 else 1.0 if explained > 1 else explained
    left = 1 - explained if 1 - explained > 0.45 else 0.45  # capped: backing off costs more steps
    stretch = 1 / (spread * left)
    assign(start, stretch, start, width)
    add(start, np.log(share / (1 - share)) - stretch * explained * (0.5 - share), ones, width)


@pasted
def _list_blocks(bounds: Pointer, classes: Pointer, count: int, blocks: Pointer) -> int:
    used = whole(0)
    for index in range(count):
        for block in range(bounds[classes[index]], bounds[classes[index] + 1]):
            blocks[used], used = block, used + 1
    return used


class Room(NamedTuple):
    """What the kernels write to."""

    blocks: np.ndarray
    sampled: np.ndarray
    vectors: np.ndarray  # v, then the vectors, the Hessian and the secants of `_minimise`
    curvature: np.ndarray
    scratch: np.ndarray

    @classmethod
    def for_rows(cls, p: Prepared, precision: type) -> "Room":
        width, rows = len(p.penalty), len(p.norms)
        return cls(
            np.empty(2 * rows // ROWS, np.int64),
            np.empty(GATHERED, np.int64),
            np.empty((7 + width + 2 * MEMORY) * width + MEMORY),
            np.empty(rows, precision),
            np.empty(GATHERED * width, precision),
        )


@pasted
def _node(
    p: Prepared, layouts: tuple, penalty: Pointer, classes: np.ndarray, first: int, room: Room
) -> Node:
    bounds, labels, blocks = at(p.bounds, 0), at(classes, 0), at(room.blocks, 0)
    border = _list_blocks(bounds, labels, first, blocks)
    used = _list_blocks(bounds, labels, len(classes), blocks)
    Z, by_row, columns = at(layouts[0], 0), at(layouts[1], 0), layouts[0].shape[1]
    norms, lots, width = at(p.norms, 0), at(p.lots, 0), len(p.penalty)
    written = at(room.sampled, 0), at(room.curvature, 0), at(room.scratch, 0)
    return Node(Z, by_row, norms, lots, penalty, columns, width, blocks, used, border, *written)


@kernel(allocates=False)
def solve(
    p: Prepared,
    classes: np.ndarray,
    first_count: int,
    is_started: bool,
    weights: np.ndarray,
    steps: int,
    room: Room,
) -> bool:
    """Fill in `weights`, and say whether single precision sufficed.

    If `is_started`, they hold a whitened start.
    """
    as_written()
    node = _node(p, p.single, at(p.penalty, 0), classes, first_count, room)
    w, v, rest = at(weights, 0), at(room.vectors, 0), at(room.vectors, node.width)
    if is_started:
        assign(v, 1.0, w, node.width)
    else:
        _discriminant(p, classes, first_count, v, rest)
    converged = steps > 0 and _minimise(node, p.reach, _is_short, p.reach, v, steps, rest)
    for j in range(node.width):
        w[j] = dot(at(p.to_weights, j * node.width), v, node.width)
    return converged


@kernel(allocates=False)
def refine(
    p: Prepared,
    classes: np.ndarray,
    first_count: int,
    watched: np.ndarray,
    identity: np.ndarray,
    weights: np.ndarray,
    steps: int,
    room: Room,
) -> bool:
    """Move `weights` on in double precision, until the logits of the `watched` classes settle.

    It is a kernel of its own because most data never needs it compiled.
    """
    as_written()
    node, w = _node(p, p.double, at(identity, 0), classes, first_count, room), at(weights, 0)
    count = _list_blocks(at(p.bounds, 0), at(watched, 0), len(watched), at(node.blocks, node.used))
    checked = room.blocks[node.used : node.used + count]
    return _minimise(node, p.reach, _moves_no_logit, checked, w, steps, at(room.vectors, 0))


@kernel(allocates=False)
def objective(
    p: Prepared,
    classes: np.ndarray,
    first_count: int,
    identity: np.ndarray,
    weights: np.ndarray,
    room: Room,
) -> float:
    """In double precision."""
    node = _node(p, p.double, at(identity, 0), classes, first_count, room)
    return _evaluate(node, at(weights, 0), at(room.vectors, 0))


@kernel(allocates=False)
def first_sides(
    Z: np.ndarray,
    bounds: np.ndarray,
    sizes: np.ndarray,
    classes: np.ndarray,
    weights: np.ndarray,
    out: np.ndarray,
) -> int:
    """Fill in the probabilities of the classes' rows, and return their number."""
    as_written()
    rows, filled = at(Z, 0), 0
    for label in classes:
        for block in range(bounds[label], bounds[label + 1]):
            z = _logits(rows, Z.shape[1], block, at(weights, 0))
            e = decay(z, rows)
            store(out, filled + (block - bounds[label]) * ROWS, if_less(z, 0, e, 1) / (1 + e))
        filled += sizes[label]
    return filled
