"""What every workflow script does around its one call: the log, and the job's record."""

import json
import logging
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pkgutil import resolve_name

from threadpoolctl import threadpool_limits

from dichotomies.errors import InputError
from dichotomies.files import write_text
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
def logged(path: str) -> Iterator[None]:
    """Write the rule's log. Each warning reaches the terminal once."""
    terminal = logging.StreamHandler()
    terminal.setLevel(logging.WARNING)
    terminal.addFilter(_OnlyOnce())
    file = logging.FileHandler(path, "w", encoding="utf-8")
    logging.basicConfig(format="%(levelname)s: %(message)s", handlers=[file, terminal], force=True)
    logging.captureWarnings(True)
    log = logging.getLogger("dichotomies")
    log.setLevel(logging.INFO)
    try:
        yield
    except Exception as error:
        log.error("%s", error, exc_info=not isinstance(error, InputError))
        sys.exit(1)
    log.info("Finished after %.2f CPU-seconds", time.process_time())


def run(job: records.Job, started_ns: int) -> None:
    """Do the job, and write its record and benchmark. `started_ns` is by the files' clock."""
    start = time.monotonic()
    record, function = records.opening(job), resolve_name(job.function)
    with threadpool_limits(1):
        function(**job.arguments)
    plugins = sys.modules.get("dichotomies.evaluation.plugins")
    packages = {"dichotomies", *(plugins.named_packages if plugins else ())}
    skipped = tuple(f"dichotomies/{folder}/" for folder in job.pinned)
    used = sorted(plugins.named_objects if plugins else ())
    modules = loaded_code.loaded_modules(packages, started_ns, used)
    record |= records.written(job) | {
        "modules": {name: code for name, code in modules.items() if not name.startswith(skipped)},
        "used": used,
    }
    usage = f"{time.monotonic() - start:.2f}\t{time.process_time():.2f}\t{_peak_mib():.2f}"
    write_text(records.benchmark_path(job.log), f"s\tcpu_time\tmax_rss\n{usage}\n")
    write_text(records.record_path(job.log), json.dumps(record, indent=1))


def _peak_mib() -> float:
    """Snakemake's own benchmarks only sample it, and would not see a fork of the job server."""
    if sys.platform == "win32":
        return float("nan")
    import resource

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / 2**20 if sys.platform == "darwin" else peak / 2**10
