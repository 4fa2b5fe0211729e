"""DRASiW's RAMs: counting addresses, and looking them up.

No bit matrix is built: addresses come straight from the levels, for many rows at once. A RAM
with m counters has m hash buckets, and a bucket's counters lie side by side.
"""

import numpy as np
from numpy import int16, int32, uint16, uint32, uint64

from dichotomies.kernels.jit import inner, kernel

CHUNK = 2048  # rows addressed at a time
TILE = 16  # RAMs whose counters fill one line of the CPU's cache
_ODD = uint64(0x9E3779B97F4A7C15)  # multiplying by it spreads addresses and merges none
_HALF = uint64(32)


@inner
def _address(codes: np.ndarray, wires: np.ndarray, ram: int, keys: np.ndarray) -> None:
    """Set `keys` to the rows' scrambled addresses. Beyond 64 bits they are hashes."""
    bits = wires.shape[1]
    word = np.empty(CHUNK, uint16)  # narrow, so that one instruction serves many rows
    for start in range(0, len(keys), CHUNK):
        rows, at = min(CHUNK, len(keys) - start), uint64(start)
        for first in range(0, bits, 16):
            for row in range(rows):
                word[row] = 0
            for bit in range(first, min(first + 16, bits)):
                feature, step = uint32(wires[ram, bit, 0]), int16(wires[ram, bit, 1])
                for row in range(rows):
                    on = codes[feature, at + uint64(row)] > step
                    word[row] = uint16(word[row] + word[row]) + uint16(on)
            for row in range(rows):
                key = keys[at + uint64(row)] if first else uint64(0)
                if first % 64 == 0 and first:
                    key *= _ODD
                    key = (key ^ (key >> _HALF)) * _ODD
                key ^= uint64(word[row]) << uint64(first % 64)
                keys[at + uint64(row)] = key * _ODD if first + 16 >= bits else key


@inner
def _bucket(key: uint64, buckets: uint64) -> uint64:
    return ((key >> _HALF) * buckets) >> _HALF


@kernel
def train(
    codes: np.ndarray,
    sizes: np.ndarray,
    wires: np.ndarray,
    offsets: np.ndarray,
    starts: np.ndarray,
    counters: np.ndarray,
) -> bool:
    """Fill the last three arrays, and say whether they were large enough."""
    rows, one = codes.shape[1], uint64(1)
    keys = np.empty(rows, uint64)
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
        _address(codes, wires, ram, keys)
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
def look_up(
    codes: np.ndarray,
    wires: np.ndarray,
    offsets: np.ndarray,
    starts: np.ndarray,
    counters: np.ndarray,
    found: np.ndarray,
) -> None:
    """Fill `found`. Rows often share an address, so recent addresses are searched for only once."""
    rows, classes, width = found.shape
    keys, memo = np.empty(rows, uint64), np.empty(4 * rows, uint32)
    # The counters of each address met in a tile of RAMs. Entry 0 stands for the padding.
    met, known = np.empty((TILE * rows + 1, classes), int32), np.empty(TILE * rows + 1, uint64)
    entries = np.empty((TILE, rows | 16), uint32)
    for k in range(classes):
        met[0, k] = 0
    for tile in range(0, width, TILE):
        used = uint64(1)
        for slot in range(len(memo)):
            memo[slot] = 0
        for lane in range(TILE):
            ram = tile + lane
            if ram >= len(wires):
                for row in range(rows):
                    entries[lane, row] = 0
                continue
            _address(codes, wires, ram, keys)
            base, count, first = uint64(offsets[ram]), uint64(offsets[ram + 1] - offsets[ram]), used
            # Reading each bucket once, without branches, lets the waits for memory overlap.
            for row in range(rows):
                place = starts[base + _bucket(keys[row], count)]
                entries[lane, row] = counters[min(place, base + count - uint64(1)), 0]
            for row in range(rows):
                key = keys[row]
                recent = _bucket(key, uint64(len(memo)))
                if memo[recent] < first or known[memo[recent]] != key:
                    memo[recent], known[used] = used, key
                    for k in range(classes):
                        met[used, k] = 0
                    bucket = base + _bucket(key, count)
                    for i in range(starts[bucket], starts[bucket + uint64(1)]):
                        address, tally = counters[uint64(i), 0], counters[uint64(i), 1]
                        met[used, tally >> _HALF] += uint32(tally) * (address == key)
                    used += uint64(1)
                entries[lane, row] = memo[recent]
        for row in range(rows):
            for lane in range(TILE):
                entry, column = entries[lane, row], uint64(tile + lane)
                for k in range(classes):
                    found[row, k, column] = met[entry, k]
