"""Making Snakemake rerun a job whose record does not hold, with an ordinary input function.

The function gives nothing while the record holds, and otherwise a file newer than all results.
"""

import os
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from dichotomies.pipeline import records

_KEPT_SECONDS = 30 * 86400  # another command's jobs may still be waiting for its marker


class Planner:
    """`is_active` is false in a cluster's job, which reads the Snakefile only to run one rule."""

    def __init__(self, rules: Any, scripts: Path, is_active: bool) -> None:
        self._rules, self._scripts, self._is_active = rules, scripts, is_active
        self.logs: set[str] = set()  # of the jobs that the targets lead to

    def stale(self, name: str) -> Callable[[Any], list[str]]:
        """The last input of the rule with this name, under the key `stale`."""

        def marker_if_stale(wildcards: Any) -> list[str]:
            if not self._is_active:
                return []
            rule = getattr(self._rules, name)
            (log,), outputs = (list(_files(each, wildcards)) for each in (rule.log, rule.output))
            self.logs.add(log)
            if not any(map(os.path.exists, outputs)):
                return []
            inputs = list(_files(rule.input[:-1], wildcards))
            params = {key: p(wildcards) if callable(p) else p for key, p in rule.params.items()}
            if records.holds(log, params, inputs, outputs, self._scripts):
                return []
            return [self._marker_newer_than(outputs)]

        return marker_if_stale

    @cached_property
    def _marker(self) -> Path:
        """Its name is new, so that Snakemake has no checksum by which to call it unchanged."""
        records.MARKERS.mkdir(parents=True, exist_ok=True)
        for old in records.MARKERS.iterdir():
            with suppress(OSError):
                if old.stat().st_mtime < time.time() - _KEPT_SECONDS:
                    old.unlink()
        (marker := records.MARKERS / uuid.uuid4().hex).touch()
        return marker

    def _marker_newer_than(self, outputs: list[str]) -> str:
        earlier = self._marker.stat().st_mtime - 2  # some file systems count whole seconds
        for output in filter(Path.exists, map(Path, outputs)):
            if output.is_file() and output.stat().st_mtime > earlier:
                os.utime(output, (earlier, earlier))
        return self._marker.as_posix()


def _files(entries: Any, wildcards: Any) -> Iterator[str]:
    for entry in entries:
        if callable(entry):
            given = entry(wildcards)
            yield from [str(given)] if isinstance(given, str | Path) else map(str, given)
        else:
            yield str(entry).format(**wildcards)
