"""The check on reading: a stored table must hold just the rows that its run's config plans."""

from collections.abc import Iterable, Iterator
from copy import deepcopy
from itertools import product
from pathlib import Path

from dichotomies.evaluation.methods import NO_LEARNER
from dichotomies.evaluation.models import MODELS
from dichotomies.evaluation.plugins import BUNDLED_HEURISTICS
from dichotomies.files import read_rows
from dichotomies.report.stored import stored_file
from dichotomies.studies.protocol import PROTOCOL, name_of
from dichotomies.studies.registry import STUDIES
from dichotomies.studies.study import Config, StoredTable

Rows = list[dict[str, str]]


def unplanned(
    folder: Path, config: Config, names: Iterable[str], older: Iterable[str] = ()
) -> Iterator[str]:
    """A sentence on each of the tables, named as "best-of-k/scores", whose rows are other ones.

    `older` are the studies that another version measured. Beyond the papers it may have planned
    other methods, so only the datasets are compared there.
    """
    older = {name for name in older if STUDIES[name].target not in PROTOCOL}
    for name in names:
        study, _, stem = name.partition("/")
        table = next((table for table in STUDIES[study].tables if table.name == stem), None)
        if table and (file := stored_file(folder, name)).exists():
            keys = [key for key in table.keys if key == "dataset" or study not in older]
            if fault := _fault(table, keys, read_rows(file), config):
                yield f"{name}.csv {fault}"


def _without_imports(config: Config, rows: Rows) -> Config:
    """Planning would import a user's method to see whether it takes a learner."""
    flat = {
        row.get("method") or row.get("kind") for row in rows if row.get("learner") == NO_LEARNER
    }
    stems = {name.partition("[")[0] for name in flat if name}
    methods = {n: m | {"takes_a_learner": n not in stems} for n, m in config["methods"].items()}
    return config | {"methods": methods}


def _fault(table: StoredTable, keys: list[str], rows: Rows, config: Config) -> str:
    needed: dict[tuple[str, ...], set[tuple[str, ...]]] = {}
    allowed: dict[tuple[str, ...], set[tuple[str, ...]]] = {}
    config = _without_imports(config, rows)
    for batch in (batch for step in table.steps for batch in step.batches(config)):
        for block in batch.blocks or [batch.cells]:
            columns = tuple(key for key in keys if key in block)
            cells = {*product(*(map(str, block[key]) for key in columns))}
            allowed.setdefault(columns, set()).update(cells)
            if columns and not (batch.is_skipped or table.is_partial):
                needed.setdefault(columns, set()).update(cells)
    strays, missing = rows, []
    for columns, cells in allowed.items():
        found = [tuple(row.get(key, "") for key in columns) for row in rows]
        absent = sorted(needed.get(columns, set()) - {*found})
        missing += [dict(zip(columns, cell, strict=True)) for cell in absent]
        if columns and columns == table.keys and len({*found}) < len(found):
            return "has a row twice"
        strays = [row for row in strays if tuple(row.get(k, "") for k in columns) not in cells]
    faults = {"lacks rows that the config plans": missing, "has rows that it should not": strays}
    return " and ".join(
        f"{text} ({len(found):,}, such as {_named(found[0], keys)})"
        for text, found in faults.items()
        if found
    )


def _named(row: dict[str, str], keys: list[str]) -> str:
    return ", ".join(f"{key} {row[key]:.40}" for key in keys if key in row)


def as_stored(folder: Path, config: Config) -> Config:
    """The config with the papers' datasets, learners, columns, seeds and folds of the rows."""
    config = deepcopy(config)
    for study in (STUDIES["best-of-k"], STUDIES["mental-images"]):
        file = stored_file(folder, f"{study.name}/scores")
        if not (rows := read_rows(file) if file.exists() else []):
            continue
        found = {key: [*dict.fromkeys(row[key] for row in rows)] for key in study.tables[0].keys}
        listed = read_rows(stored_file(folder, f"{study.name}/datasets"))
        ids = {name_of(d): d for d in PROTOCOL[study.target]["datasets"]}
        ids |= {row["dataset"]: f"{row['source']}/{row['dataset']}" for row in listed}
        settings = config[study.target]
        settings["datasets"] = [ids.get(name, f"own/{name}") for name in found["dataset"]]
        if "seed" in found:
            stems = dict.fromkeys(name.partition("[")[0] for name in found["method"])
            settings |= {
                "learners": [name for name in found["learner"] if name != NO_LEARNER],
                "k": [int(m[2:]) for m in found["method"] if m[:2] == "Bo" and m[2:].isdecimal()],
                "seeds": len(found["seed"]),
                "folds": len(found["fold"]),
                "heuristics": [
                    n for n in stems if n in [*config["heuristics"], *BUNDLED_HEURISTICS]
                ],
                "methods": [n for n in stems if n in [*config["methods"], *MODELS]],
            }
    return config
