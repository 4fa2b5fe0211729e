"""How often each tree is drawn, and how long a draw takes."""

import time
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from dichotomies.seeds import seed_for
from dichotomies.tree import Dichotomy, sample_dichotomy

DRAWS = 20_000  # 21 for each of the 945 trees over six classes
COUNTED_CLASSES = (4, 5, 6)
TIMED_CLASSES = (32, 128, 512, 2048, 8192)
TIMINGS = 5


def split_at_random(classes: Sequence[int], rng: np.random.Generator) -> Dichotomy:
    """The naive sampler: at each node, every split in two is equally likely."""

    def split(group: list[int]) -> list[int]:
        chosen = int(rng.integers(1, 2 ** (len(group) - 1)))
        return [label for place, label in enumerate(group) if chosen >> place & 1]

    return Dichotomy.from_splitter(classes, split)


SAMPLERS: dict[str, Any] = {"uniform": sample_dichotomy, "random_splits": split_at_random}


def count_trees(draws: int = DRAWS, sizes: Sequence[int] = COUNTED_CLASSES) -> list[dict[str, Any]]:
    """One row for each tree that a sampler drew."""
    rows = []
    for name, sample in SAMPLERS.items():
        for classes in sizes:
            rng = np.random.default_rng(seed_for("sampler", name, classes))
            counts = Counter(sample(range(classes), rng) for _ in range(draws))
            rows += [
                {"sampler": name, "classes": classes, "structure": tree.to_newick(), "draws": count}
                for tree, count in counts.items()
            ]
    return rows


def time_sampler(sizes: Sequence[int] = TIMED_CLASSES) -> list[dict[str, Any]]:
    """CPU seconds for one tree. Small trees are timed in batches, to outlast the clock's ticks."""
    rng, rows = np.random.default_rng(seed_for("sampler", "timing")), []
    for repeat in range(TIMINGS):
        for classes in sizes:
            trees, start = max(sizes) // classes, time.process_time()
            for _ in range(trees):
                sample_dichotomy(range(classes), rng)
            seconds = (time.process_time() - start) / trees
            rows.append({"classes": classes, "repeat": repeat, "cpu_seconds": seconds})
    return rows
