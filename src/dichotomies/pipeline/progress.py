"""A line that says how far a run is and how long it may still take."""

import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from dichotomies.files import read_rows

SECONDS_BETWEEN_LINES = 30
UNMEASURED_SECONDS = 3.0  # about what a job's start costs


def expected_work(jobs: Sequence[Any], measured: Path) -> list[float]:
    """Core-seconds per job in the full run. Only their proportions matter."""
    seconds = {(r["rule"], r["dataset"], r["learner"]): r["seconds"] for r in read_rows(measured)}
    keys = [
        (job.name, job.wildcards.get("dataset", ""), job.wildcards.get("learner", ""))
        for job in jobs
    ]
    return [
        float(seconds.get(key, UNMEASURED_SECONDS)) * job.threads
        for key, job in zip(keys, jobs, strict=True)
    ]


def describe(work: Sequence[float], finished: Sequence[bool], elapsed: float) -> str:
    share = sum(w for w, done in zip(work, finished, strict=True) if done) / sum(work)
    line = f"Progress: {sum(finished)} of {len(work)} jobs, {share:.0%} of the work"
    return f"{line}, about {max(elapsed * (1 / share - 1) / 60, 1):.0f} min left" if share else line


def watch(
    jobs: Sequence[Any], finished: Callable[[Any], bool], measured: Path, say: Callable[[str], None]
) -> None:
    """Report in the background until Snakemake exits."""
    work, start = expected_work(jobs, measured), time.monotonic()

    def report() -> None:
        while jobs:
            time.sleep(SECONDS_BETWEEN_LINES)
            say(describe(work, list(map(finished, jobs)), time.monotonic() - start))

    threading.Thread(target=report, daemon=True).start()
