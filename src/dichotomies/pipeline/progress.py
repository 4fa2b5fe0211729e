"""A line that says how far a run is and how long it may still take."""

import re
import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from dichotomies.files import read_rows
from dichotomies.studies.own import costs

SECONDS_BETWEEN_LINES = 30
UNMEASURED_SECONDS = 3.0  # about what a job's start costs


def expected_work(jobs: Sequence[Any], measured: Path) -> list[float]:
    """Core-seconds per job in the full run. Only their proportions matter."""
    seconds = {(r["rule"], r["dataset"], r["learner"]): r["seconds"] for r in read_rows(measured)}

    def work(job: Any) -> float:
        named = job.wildcards
        key = (job.name, named.get("dataset", ""), named.get("learner", named.get("method", "")))
        return float(seconds.get(key, UNMEASURED_SECONDS)) * job.threads

    return [work(job) for job in jobs]


def _on_own_data(job: Any) -> float:
    """The seconds that the size of a user's data adds, once it has been prepared."""
    if job.name != "own_compare" or not Path(job.input[0]).exists():
        return 0
    return costs.job_seconds(job.params.arguments["plan"], job.input[0])


def share_done(log: Path, since: float) -> float:
    """What a running job has last said of itself. An earlier run's log says nothing."""
    if not log.exists() or log.stat().st_mtime < since:
        return 0
    shares = re.findall(r"(\d+)% done$", log.read_text("utf-8", "replace"), re.MULTILINE)
    return min(int(shares[-1]), 99) / 100 if shares else 0


def describe(work: Sequence[float], done: Sequence[float], elapsed: float) -> str:
    """`done` is each job's finished share."""
    share = sum(w * part for w, part in zip(work, done, strict=True)) / sum(work)
    line = f"Progress: {done.count(1)} of {len(work)} jobs, {share:.0%} of the work"
    return f"{line}, about {max(elapsed * (1 / share - 1) / 60, 1):.0f} min left" if share else line


def watch(
    jobs: Sequence[Any], finished: Callable[[Any], bool], measured: Path, say: Callable[[str], None]
) -> None:
    """Report in the background until Snakemake exits."""
    known, start = expected_work(jobs, measured), time.time()
    logs = [Path(job.log[0]) if job.log else None for job in jobs]

    def report() -> None:
        while jobs:
            time.sleep(SECONDS_BETWEEN_LINES)
            work = [w + _on_own_data(job) for w, job in zip(known, jobs, strict=True)]
            done = [
                1 if finished(job) else share_done(log, start) if log else 0
                for job, log in zip(jobs, logs, strict=True)
            ]
            say(describe(work, done, time.time() - start))

    threading.Thread(target=report, daemon=True).start()
