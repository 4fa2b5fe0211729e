"""What every workflow script does around its one call."""

import json
import logging
import sys
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from dichotomies.errors import InputError
from dichotomies.files import atomic
from dichotomies.pipeline import loaded_code, records


class _OnlyOnce(logging.Filter):
    """A solver may give the same warning at each of hundreds of nodes."""

    def __init__(self) -> None:
        self.seen: set[str] = set()

    def filter(self, record: logging.LogRecord) -> bool:
        is_new = record.getMessage() not in self.seen
        self.seen.add(record.getMessage())
        return is_new


@contextmanager
def job(
    snakemake: Any, pinned: Collection[str] = (), may_write: Collection[str] = ()
) -> Iterator[None]:
    """Keep to the rule's threads, and write its log and its record.

    Warnings and errors reach the terminal too, each once. `pinned` names folders of the package
    whose work the job checks against a fingerprint, so that an edit there need not rerun it.
    `may_write` names files that not every such job makes, and that are therefore no outputs.
    """
    terminal = logging.StreamHandler()
    terminal.setLevel(logging.WARNING)
    terminal.addFilter(_OnlyOnce())
    file = logging.FileHandler(snakemake.log[0], "w", encoding="utf-8")
    logging.basicConfig(format="%(levelname)s: %(message)s", handlers=[file, terminal], force=True)
    logging.captureWarnings(True)
    log = logging.getLogger("dichotomies")
    log.setLevel(logging.INFO)
    if snakemake.input and Path(snakemake.input[-1]).parent == records.MARKERS:
        snakemake.input.pop()
    script = Path(sys.modules["__main__"].__file__ or "")
    record = records.opening(dict(snakemake.params.items()), snakemake.input, script)
    try:
        with threadpool_limits(snakemake.threads):
            yield
    except Exception as error:
        log.error("%s", error, exc_info=not isinstance(error, InputError))
        sys.exit(1)
    if snakemake.output and snakemake.rule not in records.UNRECORDED_RULES:
        _finish(record, snakemake, pinned, [*snakemake.output, *may_write])
    log.info("Finished after %.2f CPU-seconds", time.process_time())


def _finish(
    record: records.Record, snakemake: Any, pinned: Collection[str], outputs: list[str]
) -> None:
    # Snakemake has just written this copy of the script, so its date is the job's start by the
    # file system's clock.
    started_ns = Path(sys.argv[0]).stat().st_mtime_ns
    plugins = sys.modules.get("dichotomies.evaluation.plugins")
    packages = {"dichotomies", *(plugins.named_packages if plugins else ())}
    skipped = tuple(f"dichotomies/{folder}/" for folder in pinned)
    used = sorted(plugins.named_objects if plugins else ())
    modules = loaded_code.loaded_modules(packages, started_ns, used)
    record |= {
        "modules": {name: code for name, code in modules.items() if not name.startswith(skipped)},
        "used": used,
        "libraries": {} if pinned else loaded_code.loaded_libraries(),
        "outputs": {file: records.content_hash(file) for file in outputs},
        "cpu_seconds": round(time.process_time(), 2),  # Snakemake samples it only twice a minute
    }
    with atomic(records.record_path(snakemake.log[0])) as scratch:
        scratch.write_text(json.dumps(record, indent=1), encoding="utf-8")
