"""What a run shows while it works: its progress, and a scheduler's refusals."""

import logging
import os
import shutil
import threading
import time
from collections.abc import Callable
from pathlib import Path

from tqdm import tqdm

SECONDS_BETWEEN_LINES = 30
BAR = "{desc}{percentage:3.0f}% |{bar:24}| {n} of {total} jobs, {elapsed} so far"
COUNTS = "DICHOTOMIES_COUNTS"  # names a file for the numbers of jobs that are done and planned
_REFUSALS = "DICHOTOMIES_REFUSALS"


class Progress(logging.Handler):
    """Now and then turns Snakemake's count of finished jobs into a line that --quiet keeps."""

    def __init__(self, say: Callable[[str], None]) -> None:
        super().__init__()
        self._say, self._start = say, time.monotonic()
        self._last = self._start
        self._counts = Path(os.environ.get(COUNTS, os.devnull))
        self._counts.write_text("")

    def emit(self, record: logging.LogRecord) -> None:
        done, total, now = vars(record).get("done"), vars(record).get("total"), time.monotonic()
        if done and total:
            self._counts.write_text(f"{done} {total}")
        if done and total and now - self._last >= SECONDS_BETWEEN_LINES:
            self._last, bar = now, BAR + ", about {remaining} left"
            self._say(
                tqdm.format_meter(
                    done, total, now - self._start, prefix="Progress: ", bar_format=bar, ascii=True
                )
            )


def cancel_timers() -> None:
    """Snakemake's scheduler leaves some behind, and the exit would wait seconds for them."""
    for thread in threading.enumerate():
        if isinstance(thread, threading.Timer):
            thread.cancel()


def note_refusals(wrappers: Path, log: Path) -> None:
    """Snakemake drops sbatch's message for a batch of jobs, so a wrapper copies it to `log`."""
    if sbatch := shutil.which("sbatch"):
        log.parent.mkdir(parents=True, exist_ok=True)
        log.write_text("")
        os.environ.setdefault("DICHOTOMIES_SBATCH", sbatch)
        os.environ[_REFUSALS] = str(log.absolute())
        os.environ["PATH"] = f"{wrappers}{os.pathsep}{os.environ['PATH']}"


def refusals() -> list[str]:
    lines = Path(os.environ.get(_REFUSALS, os.devnull)).read_text(errors="replace").splitlines()
    return [f"SLURM refused a job: {line}" for line in dict.fromkeys(lines) if line]
