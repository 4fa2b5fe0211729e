"""Training cells of a stored run again, to see whether they come out the same."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from math import isclose
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NamedTuple

from dichotomies.datasets.dataset import Dataset
from dichotomies.datasets.fingerprints import fingerprint, matrix_hash
from dichotomies.files import Row, read_rows
from dichotomies.pipeline.measuring import rows_by_table
from dichotomies.pipeline.report_settings import with_defaults
from dichotomies.report.stored import stored_file
from dichotomies.studies.registry import STEPS
from dichotomies.studies.study import Batch, Config, Step, StoredTable, Study

_NAMING = ("study", "variant", "system", "form", "solver", "sampler", "method", "learner")


class Outcome(NamedTuple):
    table: str  # as "best-of-k/scores"
    method: str
    cell: str
    is_equal: bool


def method_of(table: StoredTable, row: Row) -> str:
    """What the row measures, in words."""
    return " ".join(str(row[key]) for key in _NAMING if key in table.keys)


def _is_equal(then: str | None, now: object) -> bool:
    if isinstance(now, float) and then:
        return isclose(float(then), now, rel_tol=1e-9) or then == str(now)
    return (then or "") == str("" if now is None else now)


class StoredRun:
    def __init__(self, folder: Path, facts: dict[str, Any]) -> None:
        self.folder, self.facts = folder, facts
        self._rows: dict[Path, dict[tuple[str, ...], Row]] = {}

    @cached_property
    def config(self) -> Config:
        return with_defaults(self.facts["config"])

    def rows(self, study: Study, table: StoredTable) -> dict[tuple[str, ...], Row]:
        """By their keys."""
        if (file := stored_file(self.folder, f"{study.name}/{table.name}")) not in self._rows:
            rows = read_rows(file) if file.exists() else []
            self._rows[file] = {tuple(row[key] for key in table.keys): row for row in rows}
        return self._rows[file]

    def had(self, step: Step, name: str, dataset: Dataset, strictly: bool = False) -> bool:
        """Whether the stored run had these rows, in these folds, under the id `name`.

        The catalogue pins the rest of a public dataset. Of a user's own, a run of version 0.3
        did not record how it was encoded, so `strictly` it did not have it.
        """
        if name.startswith("own/") and (strictly or name in self.facts.get("matrices", {})):
            return self.facts.get("matrices", {}).get(name) == matrix_hash(dataset)
        study = STEPS[step.name][0]
        for table in [table for table in study.tables if table.name == "datasets"]:
            (listed,) = table.steps[0].batches(self.config)
            if row := self.rows(study, table).get((dataset.name,)):
                folds = dataset.folds(listed.arguments["fold_count"])
                return name not in listed.datasets or row["folds_sha256"] == fingerprint(
                    dataset, folds
                )
        return True

    def retrained(self, step: Step, batch: Batch, datasets: Sequence[Dataset]) -> Iterator[Outcome]:
        study, keywords = STEPS[step.name][0], batch.keywords
        for argument, source in batch.needs.items():
            other, _, name = source.partition("/")
            file = stored_file(self.folder, f"{STEPS[other][0].name}/{name}")
            keywords[argument] = [str(file)] * file.exists()
        tables, function = study.tables_of(step), study.path_of(step.function)
        excuse = resolve_name(study.path_of(step.excuse)) if step.excuse else lambda *_: False
        fresh = rows_by_table(function, datasets, keywords, [table.name for table in tables])
        for table in [table for table in tables if table.is_kept and table.values]:
            for now in fresh[table.name]:
                key = tuple(str(now[column]) for column in table.keys)
                then = self.rows(study, table).get(key, {})
                differing = [c for c in table.values if not _is_equal(then.get(c), now.get(c))]
                is_equal = bool(then) and (not differing or excuse(*datasets, batch, then, now))
                cell = ", ".join(f"{c} {value}" for c, value in zip(table.keys, key, strict=True))
                values = "; ".join(
                    f"stored {c} {then.get(c, 'nothing')!s:.80}, now {now.get(c)!s:.80}"
                    for c in differing
                )
                name = f"{study.name}/{table.name}"
                yield Outcome(name, method_of(table, now), f"{cell}: {values}", is_equal)
