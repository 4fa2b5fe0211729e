"""Sums over the pixels of groups of mental images, for the scores of splits."""

import numpy as np

from dichotomies.kernels.jit import REORDER, inner, kernel

INTERSECTION, UNION, DISTANCE, MEAN_DISTANCE, HAMMING = range(5)
_ROUNDING = 1e-12  # normalised images that sum to an exact tie must not count as a majority
_BLOCK = 256  # pixels at a time, to stay in the CPU's cache


@inner(fastmath=REORDER)
def _measure(
    stack: np.ndarray, members: int, total: np.ndarray, weights: np.ndarray, measure: int
) -> float:
    """Add up a block of pixels, where `stack[members]` is the group's combined image."""
    result = 0.0
    if measure <= UNION:
        for i in range(len(weights)):
            result += weights[i] * stack[members, i]
    elif measure == HAMMING:
        for i in range(len(weights)):
            own, other = stack[members, i], total[i] - stack[members, i]
            result += weights[i] * ((own > _ROUNDING) != (other > _ROUNDING))
    else:
        a, b = 1.0, 1.0
        if measure == MEAN_DISTANCE:
            a, b = 1 / members, 1 / (len(stack) - members)
        for i in range(len(weights)):
            result += weights[i] * abs(a * stack[members, i] - b * (total[i] - stack[members, i]))
    return result


@kernel
def sweep(
    sides: np.ndarray, images: np.ndarray, weights: np.ndarray, measure: int, results: np.ndarray
) -> None:
    """Add to `results` each side's intersection, union, or distance from the other classes.

    A side combines its images one by one, and reuses the start it shares with the side before.
    """
    classes, pixels = images.shape
    stack, total = np.empty((classes, _BLOCK)), np.empty(_BLOCK)
    for start in range(0, pixels, _BLOCK):
        block = weights[start : start + _BLOCK]
        width, first = len(block), np.uint64(start)
        for i in range(width):
            stack[0, i], total[i] = np.inf if measure == INTERSECTION else 0.0, 0.0
            for k in range(classes):
                total[i] += images[k, start + i]
        for s in range(len(sides)):
            members, shared = 0, s > 0
            for k in range(classes):
                shared = shared and sides[s, k] == sides[s - 1, k]
                if sides[s, k] and not shared:
                    for i in range(width):
                        a, b = stack[members, i], images[k, first + np.uint64(i)]
                        if measure > UNION:
                            stack[members + 1, i] = a + b
                        else:
                            stack[members + 1, i] = a if (a > b) == (measure == UNION) else b
                members += sides[s, k]
            results[s] += _measure(stack, members, total, block, measure)
