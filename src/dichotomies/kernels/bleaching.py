"""DRASiW's bleaching, row by row. docs/drasiw.md states the rules."""

import numpy as np
from numpy import int32, uint32

from dichotomies.kernels.jit import inner, kernel

BLEACHINGS = ("rdab", "dab", "classic", "vote")
_RDAB, _DAB, _CLASSIC, _VOTE = range(4)
_RESPONSE_PARTS = 100  # a response decides when it leads by one part in so many: ε = 0.01
_FREQUENCY_PARTS = 10  # φ = 0.1


@inner
def _lead(values: np.ndarray, parts: int) -> tuple[int, bool]:
    """The first of the largest values, and whether it is far enough ahead to decide."""
    best, second = 0, 0.0
    for k in range(1, len(values)):
        second = max(second, min(values[k], values[best]))
        if values[k] > values[best]:
            best = k
    return best, parts * (values[best] - second) >= values[best]


@inner
def _weigh(values: np.ndarray, best: int, evidence: np.ndarray) -> int:
    """Record each class's value as a part of the best one."""
    for k in range(len(values)):
        evidence[k] = values[k] / values[best]
    return best


@inner
def _vote(found: np.ndarray, sizes: np.ndarray, votes: np.ndarray) -> None:
    """Each RAM shares one vote among the classes, by the part of their rows that it counted."""
    classes, rams = found.shape
    totals = np.empty(rams)
    for ram in range(rams):
        totals[ram] = 1e-300  # a RAM that counted nothing adds 0, not 0/0
    for k in range(classes):
        per_row = 1 / sizes[k]
        for ram in range(rams):
            totals[ram] += found[k, ram] * per_row
    for k in range(classes):
        vote = 0.0
        for ram in range(rams):
            vote += found[k, ram] / totals[ram]
        votes[k] = vote / sizes[k]


@inner
def _bleach(
    found: np.ndarray, sizes: np.ndarray, rule: int, scratch: np.ndarray, evidence: np.ndarray
) -> int:
    classes, rams = found.shape
    responses, frequencies = scratch[0], scratch[1]
    leader, threshold = -1, int32(1)
    while True:
        for k in range(classes):
            response = int32(0)
            for ram in range(rams):
                response = int32(response + (found[k, ram] >= threshold))
            responses[k] = response
        best, decided = _lead(responses, _RESPONSE_PARTS)
        if responses[best] == 0:
            return leader if leader >= 0 else _weigh(sizes, _lead(sizes, 1)[0], evidence)
        if rule == _VOTE:
            _vote(found, sizes, frequencies)
            return _weigh(frequencies, _lead(frequencies, 1)[0], evidence)
        if decided or leader < 0 or rule != _CLASSIC:
            leader = _weigh(responses, best, evidence)
        if decided:
            return leader
        if rule == _RDAB:
            for k in range(classes):
                total = 0
                for ram in range(rams):
                    total += found[k, ram] * (found[k, ram] >= threshold)
                frequencies[k] = total / sizes[k]
            most, decided = _lead(frequencies, _FREQUENCY_PARTS)
            if decided:
                return _weigh(frequencies, most, evidence)
        # Classic bleaching skips the thresholds at which no response would change.
        rise = uint32(2**31 if rule == _CLASSIC else 0)
        for k in range(classes):
            tied = _RESPONSE_PARTS * (responses[best] - responses[k]) < responses[best]
            if tied or (rule == _CLASSIC and responses[k] > 0):
                gap = uint32(2**31)
                for ram in range(rams):  # a counter below the threshold wraps round to a huge gap
                    gap = min(gap, uint32(found[k, ram] - threshold))
                rise = min(rise, gap) if rule == _CLASSIC else max(rise, gap)
        threshold = int32(threshold + rise + 1)


@kernel
def decide(
    found: np.ndarray,
    sizes: np.ndarray,
    rule: int,
    sides: np.ndarray,
    children: np.ndarray,
    answers: np.ndarray,
    evidence: np.ndarray,
) -> None:
    """Decide among all classes at once if there are no `children`, or else down their tree."""
    rows, classes, rams = found.shape
    scratch, pair_scratch = np.empty((2, classes)), np.empty((2, 2))
    pair, pair_sizes, pair_evidence = np.empty((2, rams), int32), np.empty(2), np.empty(2)
    for row in range(rows):
        if len(children) == 0:
            answers[row] = _bleach(found[row], sizes, rule, scratch, evidence[row])
            continue
        node = classes + len(children) - 1
        while node >= classes:
            for side in range(2):
                pair_sizes[side] = 0
                for ram in range(rams):
                    pair[side, ram] = 0
                for k in range(classes):
                    if sides[children[node - classes, side], k]:
                        pair_sizes[side] += sizes[k]
                        for ram in range(rams):
                            pair[side, ram] += found[row, k, ram]
            side = _bleach(pair, pair_sizes, rule, pair_scratch, pair_evidence)
            node = children[node - classes, side]
        answers[row] = node
