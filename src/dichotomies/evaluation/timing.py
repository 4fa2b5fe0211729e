"""Timing one call, or several kinds of work so that a busy machine slows them alike."""

import time
from collections.abc import Callable, Mapping
from typing import TypeVar

from threadpoolctl import threadpool_limits

from dichotomies.files import Row

Result = TypeVar("Result")


def timed(function: Callable[..., Result], *arguments: object) -> tuple[Result, float]:
    """The call's result, and its seconds of CPU time."""
    start = time.process_time()
    return function(*arguments), time.process_time() - start


def time_in_turns(work: Callable[[str, int], object], pools: Mapping[str, int]) -> list[Row]:
    """Time `work(kind, number)` on one thread, as often as `pools` says for each kind.

    Each kind's calls are spread evenly over the whole span.
    """
    rows: list[Row] = [{"kind": kind, "tree": n} for kind in pools for n in range(pools[kind])]
    with threadpool_limits(1):
        for row in sorted(rows, key=lambda row: (row["tree"] + 0.5) / pools[row["kind"]]):
            wall, cpu = time.perf_counter(), time.process_time()
            work(row["kind"], row["tree"])
            row |= {"seconds": time.perf_counter() - wall, "cpu_seconds": time.process_time() - cpu}
    return rows
