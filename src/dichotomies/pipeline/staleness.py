"""Making Snakemake repeat a job whose record does not hold, through one more input.

That input is a marker file which is newer than the job's outputs.
"""

import os
import time
import uuid
from contextlib import suppress
from functools import cache
from pathlib import Path

from dichotomies.pipeline.records import Job

MARKERS = Path(".snakemake/dichotomies/stale")
_KEPT_SECONDS = 30 * 86400  # another command's jobs may still be waiting for its marker


def inputs_of(job: Job, is_stale: bool) -> list[str]:
    """A download is named only while it is missing, so that its date and life are its own."""
    missing = [file for file in job.downloads if not Path(file).exists()]
    outputs = [*filter(Path.exists, map(Path, job.outputs))]
    return [*job.inputs, *missing, *([_marker_newer_than(outputs)] if outputs and is_stale else [])]


@cache
def _marker() -> Path:
    """Its name is new, so that Snakemake has no checksum by which to call it unchanged."""
    MARKERS.mkdir(parents=True, exist_ok=True)
    for old in MARKERS.iterdir():
        with suppress(OSError):
            if old.stat().st_mtime < time.time() - _KEPT_SECONDS:
                old.unlink()
    (marker := MARKERS / uuid.uuid4().hex).touch()
    return marker


def _marker_newer_than(outputs: list[Path]) -> str:
    earlier = _marker().stat().st_mtime - 2  # some file systems count whole seconds
    for output in outputs:
        if output.is_file() and output.stat().st_mtime > earlier:
            os.utime(output, (earlier, earlier))
    return _marker().as_posix()
