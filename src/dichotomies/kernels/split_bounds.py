"""Lower bounds for all splits of all sets of classes, as the search for the best tree keeps them.

Sets are bit masks. The split (A, B) has the place `digits[A] + 2 * digits[B]` in `floors`, where
`digits` reads a mask in base three. `least[S]` bounds the loss of any tree over S.
"""

import numpy as np

from dichotomies.kernels.jit import kernel


@kernel
def raise_floors(
    floors: np.ndarray, digits: np.ndarray, first: int, second: int, absent: int, floor: float
) -> None:
    """Lift a split to `floor`, with all that add `absent` classes to its sides.

    A split that is already as high has no lower one above it, so the walk turns back there.
    """
    rounded = np.float32(floor * (1 - 1e-6))  # never upwards
    a, b = digits[first], digits[second]
    pending = [(a + 2 * b, absent), (b + 2 * a, absent)]
    while pending:
        place, free = pending.pop()
        if floors[place] < rounded:
            floors[place], earlier = rounded, absent & 0
            while free:
                added = free & -free
                pending.append((place + digits[added], earlier))
                pending.append((place + 2 * digits[added], earlier))
                free, earlier = free ^ added, earlier | added


@kernel(allocates=False)
def scan(
    floors: np.ndarray,
    digits: np.ndarray,
    least: np.ndarray,
    group: int,
    budget: float,
    sides: np.ndarray,
    bounds: np.ndarray,
) -> tuple[int, float]:
    """List the group's splits whose trees may cost less than `budget`.

    Return their number, and the lowest bound among the others.
    """
    rest = second = group & (group - 1)
    count, others = 0, np.inf
    while second:
        first = group ^ second
        bound = least[first] + least[second]
        if bound < others:
            bound += floors[digits[first] + 2 * digits[second]]
        if bound < budget:
            sides[count], bounds[count], count = first, bound, count + 1
        elif bound < others:
            others = bound
        second = (second - 1) & rest
    return count, others


@kernel(allocates=False)
def tighten(floors: np.ndarray, digits: np.ndarray, least: np.ndarray) -> None:
    """Raise each set's bound to what its splits' bounds now imply."""
    for group in range(len(least)):
        rest = second = group & (group - 1)
        lowest = np.inf if rest else 0.0
        while second and lowest > least[group]:
            first = group ^ second
            bound = least[first] + least[second]
            if bound < lowest:
                bound += floors[digits[first] + 2 * digits[second]]
                lowest = bound if bound < lowest else lowest
            second = (second - 1) & rest
        least[group] = lowest if lowest > least[group] else least[group]
