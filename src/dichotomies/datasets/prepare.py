"""From a dataset's file to a checked `Dataset`."""

import logging
from dataclasses import replace
from pathlib import Path

import numpy as np

from dichotomies.datasets.assembling import assemble
from dichotomies.datasets.builtin import load_builtin
from dichotomies.datasets.catalogue import Entry
from dichotomies.datasets.dataset import Dataset
from dichotomies.datasets.fingerprints import file_hash, fingerprint, with_folds
from dichotomies.datasets.own import prepare_own
from dichotomies.errors import InputError
from dichotomies.tables.table import read_table

log = logging.getLogger(__name__)


def prepare(dataset: str, recipe: Entry, path: str | Path | None = None) -> Dataset:
    """Prepare `source/name` by its catalogue entry or, if it is the user's own, by its settings."""
    source, name = dataset.split("/")
    if source == "own" and path:
        return prepare_own(name, recipe, path)
    try:
        return prepare_pinned(dataset, recipe, path)
    except InputError as error:
        advice = " Delete the file to have it fetched again, or replace it." if path else ""
        raise InputError(f"Refused {dataset}: {error}{advice}") from None


def prepare_pinned(dataset: str, entry: Entry, path: str | Path | None) -> Dataset:
    """Prepare a dataset of the catalogue, and refuse any content but the pinned one."""
    source, name = dataset.split("/")
    if path:
        table = read_table(path)
        X, y, folds = table.X, table.y, table.folds
    else:
        X, y, folds = *load_builtin(name), np.empty(0, np.int64)
    prepared = assemble(name, X, y, folds)
    shape = {"rows": len(y), "features": X.shape[1], "classes": len(prepared.classes)}
    if (found := fingerprint(prepared)) != entry["fingerprint"]:
        raise InputError(
            f"{path or name}: wrong content. It has {_described(shape)} and the fingerprint "
            f"{found}, but should have {_described(entry['shape'])} and {entry['fingerprint']}."
        )
    log.info("%s has %s, and the pinned fingerprint.", dataset, _described(shape))
    facts = {"source": source, "sha256": file_hash(path) if path else "", "fingerprint": found}
    one_hot = np.isin(np.arange(X.shape[1]) + 1, entry.get("one_hot", []))
    prepared = replace(prepared, one_hot=one_hot, facts=facts)
    if "folds" in entry and not len(folds):
        log.info("The file has no folds, so it gets those of the reference results.")
        return with_folds(prepared, entry["folds"])
    return prepared


def _described(shape: dict[str, int]) -> str:
    return ", ".join(f"{count} {what}" for what, count in shape.items())
