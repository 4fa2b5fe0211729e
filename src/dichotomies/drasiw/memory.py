"""The RAMs of all discriminators, as one sparse table of counters.

No bit matrix is built: addresses come straight from the levels, for many rows at once. A RAM
with m counters has m hash buckets, and a bucket's counters lie side by side.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy import int16, uint16, uint32, uint64

from dichotomies.drasiw.encoding import TrainingSet, check_count
from dichotomies.jit import inner, kernel
from dichotomies.jobs import InputError

MAX_BITS = 1024
MAX_COUNTERS = 2**28  # of 20 bytes each
_BLOCK_COUNTERS = 2**21  # looked up at a time
_ODD = uint64(0x9E3779B97F4A7C15)  # multiplying by it spreads addresses and merges none
_HALF = uint64(32)


@inner
def _address(
    codes: np.ndarray, wires: np.ndarray, ram: int, word: np.ndarray, keys: np.ndarray
) -> None:
    """Set `keys` to the rows' scrambled addresses. Beyond 64 bits they are hashes."""
    rows, bits = codes.shape[1], wires.shape[1]
    for row in range(rows):
        keys[row] = 0
    for first in range(0, bits, 16):  # narrow words, so that one instruction serves many rows
        for row in range(rows):
            word[row] = 0
        for bit in range(first, min(first + 16, bits)):
            feature, step = uint32(wires[ram, bit, 0]), int16(wires[ram, bit, 1])
            for row in range(rows):
                word[row] = uint16(word[row] + word[row]) + uint16(codes[feature, row] > step)
        shift = uint64(first % 64)
        for row in range(rows):
            keys[row] ^= uint64(word[row]) << shift
        if shift == 48 or first + 16 >= bits:
            for row in range(rows):
                key = keys[row] * _ODD
                keys[row] = (key ^ (key >> _HALF)) * _ODD


@inner
def _bucket(key: uint64, buckets: uint64) -> uint64:
    return ((key >> _HALF) * buckets) >> _HALF


@kernel
def _train(
    codes: np.ndarray,
    sizes: np.ndarray,
    wires: np.ndarray,
    offsets: np.ndarray,
    starts: np.ndarray,
    counters: np.ndarray,
) -> bool:
    """Fill the last three arrays, and say whether they were large enough."""
    rows, one = codes.shape[1], uint64(1)
    word, keys = np.empty(rows, uint16), np.empty(rows, uint64)
    seen, tallies = np.empty(rows + 1, uint64), np.empty(rows + 1, uint64)
    largest = 0
    for size in sizes:
        largest = max(largest, size)
    slots = uint64(min(16 * largest, 2 * largest + 8192))
    # Counters are numbered throughout, so a slot below the class's first number is free,
    # and the table never needs clearing.
    table = np.empty(slots, uint32)
    for slot in range(len(table)):
        table[slot] = 0
    offsets[0] = 0
    for ram in range(len(wires)):
        _address(codes, wires, ram, word, keys)
        base, used, row = uint64(offsets[ram]), one, uint64(0)
        for label in range(len(sizes)):
            first, empty = base + used, uint64(label) << _HALF
            for _ in range(sizes[label]):
                key = keys[row]
                row += one
                place = _bucket(key, slots)
                while table[place] >= first and seen[table[place] - base] != key:
                    place = place + one if place + one < slots else uint64(0)
                if table[place] >= first:
                    tallies[table[place] - base] += one
                else:
                    table[place], seen[used], tallies[used] = base + used, key, empty + one
                    used += one
        count = used - one
        if base + count > len(counters):
            return False
        offsets[ram + 1] = base + count
        # A counting sort by bucket.
        for i in range(count):
            starts[base + uint64(i)] = 0
        for i in range(count):
            starts[base + _bucket(seen[uint64(i) + one], count)] += 1
        end = base
        for i in range(count):
            end += starts[base + uint64(i)]
            starts[base + uint64(i)] = end
        starts[base + count] = end
        for i in range(count):
            key = seen[uint64(i) + one]
            bucket = base + _bucket(key, count)
            place = starts[bucket] - one
            starts[bucket] = place
            counters[place, 0], counters[place, 1] = key, tallies[uint64(i) + one]
    return True


@kernel
def _look_up(
    codes: np.ndarray,
    wires: np.ndarray,
    offsets: np.ndarray,
    starts: np.ndarray,
    counters: np.ndarray,
    found: np.ndarray,
) -> None:
    rows = codes.shape[1]
    word, keys = np.empty(rows, uint16), np.empty(rows, uint64)
    for ram in range(len(wires)):
        _address(codes, wires, ram, word, keys)
        base, count = uint64(offsets[ram]), uint64(offsets[ram + 1] - offsets[ram])
        for row in range(rows):
            key = keys[row]
            bucket = base + _bucket(key, count)
            for place in range(starts[bucket], starts[bucket + uint64(1)]):
                if counters[uint64(place), 0] == key:
                    tally = counters[uint64(place), 1]
                    found[row, tally >> _HALF, ram] = uint32(tally)


@dataclass(frozen=True)
class Memory:
    sizes: np.ndarray  # training rows per class
    wires: np.ndarray  # RAMs × bits × (feature, step of its thermometer)
    offsets: np.ndarray  # per RAM: its first bucket, which is also its first counter
    starts: np.ndarray  # per bucket: its first counter
    counters: np.ndarray  # pairs: the address, and the class × 2³² + the count

    @classmethod
    def train(cls, rows: TrainingSet, permutation: np.ndarray, bits: int) -> "Memory":
        """Cut the permutation into RAMs, of which the last wraps round, and count addresses."""
        check_count("bits", bits, MAX_BITS)
        rams = -(-len(permutation) // int(bits))
        wiring = np.resize(permutation.astype(np.int32), (rams, int(bits)))
        wires = np.stack(np.divmod(wiring, rows.thermometer.levels), axis=2)
        # Room for the worst case costs nothing: pages that are never written take no memory.
        room = min(rams * rows.codes.shape[1], MAX_COUNTERS)
        offsets = np.empty(rams + 1, np.int64)
        starts, counters = np.empty(room + 1, uint32), np.empty((room, 2), uint64)
        if not _train(rows.codes, rows.sizes, wires, offsets, starts, counters):
            raise InputError(
                f"The RAMs would hold more than {MAX_COUNTERS:,} counters. Use fewer levels."
            )
        return cls(rows.sizes, wires, offsets, starts[: offsets[-1] + 1], counters[: offsets[-1]])

    def look_up(self, codes: np.ndarray) -> Iterator[np.ndarray]:
        """The counters that the rows address, in blocks of rows × classes × RAMs.

        Each block overwrites the last. A few empty RAMs pad it, which no decision notices.
        """
        # Read-only arrays, as from a memory map, would be a second signature for the kernel.
        stored = (self.wires, self.offsets, self.starts, self.counters)
        tables = [np.require(array, requirements="CW") for array in stored]
        width = 16 * (-(-len(self.wires) // 16) | 1)  # an odd stride spreads over the CPU's cache
        step = min(max(_BLOCK_COUNTERS // (len(self.sizes) * width), 1), 512, codes.shape[1])
        buffer = np.empty((step, len(self.sizes), width), np.int32)
        for first in range(0, codes.shape[1], step):
            block = codes[:, first : first + step].copy()
            found = buffer[: block.shape[1]]
            found.fill(0)
            _look_up(block, *tables, found)
            yield found
