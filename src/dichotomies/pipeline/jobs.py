"""What every workflow script does around its one call."""

import logging
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from threadpoolctl import threadpool_limits

from dichotomies.errors import InputError


@contextmanager
def job(snakemake: Any) -> Iterator[None]:
    """Keep to the rule's threads and write its log. Warnings and errors reach the terminal too."""
    terminal = logging.StreamHandler()
    terminal.setLevel(logging.WARNING)
    file = logging.FileHandler(snakemake.log[0], "w", encoding="utf-8")
    logging.basicConfig(format="%(levelname)s: %(message)s", handlers=[file, terminal], force=True)
    logging.captureWarnings(True)
    log = logging.getLogger("dichotomies")
    log.setLevel(logging.INFO)
    try:
        with threadpool_limits(snakemake.threads):
            yield
    except Exception as error:
        log.error("%s", error, exc_info=not isinstance(error, InputError))
        sys.exit(1)
    # Snakemake's benchmarks sample CPU time only twice a minute, so the report reads this line.
    log.info("Finished after %.2f CPU-seconds", time.process_time())
