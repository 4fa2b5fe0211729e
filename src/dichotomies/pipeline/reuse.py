"""The job that takes a batch's cells from a stored run, and trains a sample again as a check."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from dichotomies.datasets.dataset import Dataset
from dichotomies.errors import InputError
from dichotomies.files import Row, write_rows
from dichotomies.pipeline.measuring import rows_by_table
from dichotomies.pipeline.retraining import StoredRun
from dichotomies.pipeline.reusable import REUSED
from dichotomies.studies.registry import STEPS
from dichotomies.studies.sampling import Draw
from dichotomies.studies.study import Batch, Step


def take(
    step: str,
    batch: Mapping[str, Any],
    provenance: str,
    prepared: Sequence[str],
    outputs: Mapping[str, str],
) -> None:
    """If the stored run had other data under this name, the cells are trained."""
    stored = StoredRun(Path(provenance).parent, json.loads(Path(provenance).read_bytes()))
    (study, rule), wanted, dataset = STEPS[step], Batch(**batch), Dataset.load(*prepared)
    if stored.had(rule, wanted.datasets[0], dataset, strictly=True):
        tables = _taken(stored, rule, wanted, dataset)
    else:
        tables = rows_by_table(study.path_of(rule.function), [dataset], wanted.keywords, [*outputs])
    for table, file in outputs.items():
        write_rows(file, tables.get(table, []))


def _taken(stored: StoredRun, step: Step, batch: Batch, dataset: Dataset) -> dict[str, list[Row]]:
    study = STEPS[step.name][0]
    samples = (
        [Draw(0, None).one_cell(batch)] if batch.sizes else step.sample([batch], Draw(0, None))
    )
    outcomes = [found for sample in samples for found in stored.retrained(step, sample, [dataset])]
    if differing := [outcome.cell for outcome in outcomes if not outcome.is_equal]:
        raise InputError(
            f"A stored cell comes out differently here, so none is reused: {differing[0]}. Either "
            "the stored run was altered, or the code or a library has changed since. Remove "
            "`reuse` to train everything."
        )
    tables: dict[str, list[Row]] = {}
    for table in [table for table in study.tables_of(step) if table.is_kept]:
        cells = {key: {*map(str, batch.cells[key])} for key in table.keys if key in batch.cells}
        tables[table.name] = [
            {column: value for column, value in row.items() if column in table.keys + table.values}
            for row in stored.rows(study, table).values()
            if all(row[key] in values for key, values in cells.items())
        ]
    first = next(iter(tables))
    note = {
        "dataset": dataset.name,
        "table": next(each.title for each in reversed(study.printed) if first in each.reads),
        "learner": batch.arguments.get("learner", ""),
        "methods": " ".join(batch.cells.get("method", [])),
        "cells": len(tables[first]),
        "checked": sum(outcome.table == f"{study.name}/{first}" for outcome in outcomes),
    }
    return tables | {REUSED: [note]}
