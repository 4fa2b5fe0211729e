"""The RAMs of all discriminators, as one sparse table of counters."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from dichotomies.drasiw.encoding import MAX_LEVELS, TrainingSet
from dichotomies.errors import InputError
from dichotomies.kernels import ram
from dichotomies.validation.parameters import check_count

MAX_BITS = 1024
MAX_COUNTERS = 2**28  # of 20 bytes each


def ram_widths(bits: int | Sequence[int]) -> list[int]:
    """The numbers of bits that the RAMs have in turn."""
    widths: list = [*np.array(bits, object)] if np.ndim(bits) == 1 and np.size(bits) else [bits]
    for width in widths:
        check_count("bits", width, MAX_BITS)
    return [int(width) for width in widths]


@dataclass(frozen=True)
class Memory:
    sizes: np.ndarray  # training rows per class
    wires: np.ndarray  # RAMs × bits × (feature, step of its thermometer)
    offsets: np.ndarray  # per RAM: its first bucket, which is also its first counter
    starts: np.ndarray  # per bucket: its first counter
    counters: np.ndarray  # pairs: the address, and the class × 2³² + the count

    @classmethod
    def train(
        cls, rows: TrainingSet, permutation: np.ndarray, bits: int | Sequence[int]
    ) -> "Memory":
        """Cut the permutation into RAMs, of which the last wraps round, and count addresses."""
        widths = ram_widths(bits)
        rams = -(-len(permutation) // max(widths))
        wiring = np.resize(permutation.astype(np.int32), (rams, max(widths)))
        wires = np.stack(np.divmod(wiring, rows.thermometer.levels), axis=2)
        for turn, width in enumerate(widths):  # a narrower RAM's spare bits are never on
            wires[turn :: len(widths), width:, 1] = MAX_LEVELS
        # Room for the worst case costs nothing: pages that are never written take no memory.
        room = min(rams * rows.codes.shape[1], MAX_COUNTERS)
        offsets = np.empty(rams + 1, np.int64)
        starts, counters = np.empty(room + 1, np.uint32), np.empty((room, 2), np.uint64)
        if not ram.train(rows.codes, rows.sizes, wires, offsets, starts, counters):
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
        tables = [np.require(array, requirements=("C", "W")) for array in stored]
        tiles = -(-len(self.wires) // ram.TILE)
        width = ram.TILE * (tiles | 1)  # an odd stride spreads over the cache
        # A small block stays in the cache, but every block reads the whole table again.
        block_size = min(max(32 * len(self.counters), 2**19), 2**23)
        step = min(max(block_size // (len(self.sizes) * width), 1), ram.CHUNK, codes.shape[1])
        buffer = np.empty((step, len(self.sizes), width), np.int32)
        for first in range(0, codes.shape[1], step):
            block = codes[:, first : first + step].copy()
            found = buffer[: block.shape[1]]
            ram.look_up(block, *tables, found)
            yield found
