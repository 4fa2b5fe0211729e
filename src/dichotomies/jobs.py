"""What every workflow script does around its one call."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from threadpoolctl import threadpool_limits


class InputError(ValueError):
    """The user can mend this, so it is shown as one message, without a traceback."""


@contextmanager
def job(snakemake: Any) -> Iterator[None]:
    """Keep to the rule's threads and write its log. Warnings and errors reach the terminal too."""
    terminal = logging.StreamHandler()
    terminal.setLevel(logging.WARNING)
    handlers = [logging.FileHandler(snakemake.log[0], "w", encoding="utf-8"), terminal]
    logging.basicConfig(format="%(levelname)s: %(message)s", handlers=handlers, force=True)
    logging.captureWarnings(True)
    log = logging.getLogger("dichotomies")
    log.setLevel(logging.INFO)
    try:
        with threadpool_limits(snakemake.threads):
            yield
    except Exception as error:
        log.error("%s", error, exc_info=not isinstance(error, InputError))
        sys.exit(1)
    log.info("Finished %s %s", snakemake.rule, dict(snakemake.wildcards.items()))
