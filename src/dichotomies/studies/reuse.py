"""Taking cells from a stored run in place of training them, and retraining a sample as a check."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from dichotomies.datasets.dataset import Dataset
from dichotomies.datasets.fingerprints import fingerprint
from dichotomies.errors import InputError
from dichotomies.evaluation.grid import FOLDS
from dichotomies.evaluation.plugins import Defined
from dichotomies.files import Row
from dichotomies.report.stored import read_table, stored_file
from dichotomies.seeds import seed_for
from dichotomies.studies.best_of_k import retraining as first_paper
from dichotomies.studies.best_of_k.cells import score_cells
from dichotomies.studies.best_of_k.density import score_random_trees
from dichotomies.studies.mental_images import retraining as second_paper
from dichotomies.studies.mental_images.experiment import run_study

_CHECKED_TREES = 5


def _stored(folder: str, study: str, table: str, dataset: Dataset) -> pd.DataFrame:
    rows = read_table(stored_file(Path(folder), f"{study}/{table}"), exact=True)
    return rows[rows["dataset"] == dataset.name]


def _has_these_folds(folder: str, study: str, dataset: Dataset, count: int) -> bool:
    listed = _stored(folder, study, "datasets", dataset)
    return fingerprint(dataset, dataset.folds(count)) in {*listed["folds_sha256"]}


def _checked(outcomes: Iterable[tuple[str, bool]]) -> int:
    found = [*outcomes]
    if differing := [cell for cell, is_equal in found if not is_equal]:
        raise InputError(
            f"A stored cell comes out differently here, so none is reused: {differing[0]}. Either "
            "the stored run was altered, or the code or a library has changed since. Remove "
            "`reuse` to train everything."
        )
    return len(found)


def _as_rows(table: pd.DataFrame) -> list[Row]:
    return table.astype(object).where(table.notna(), "").to_dict("records")


def table2(
    dataset: Dataset,
    folder: str,
    held: dict[str, list[str]],
    settings: dict[str, Any],
    defined: Defined,
) -> dict[str, list[Row]]:
    """The cells of each learner's `held` methods. Those that the stored run lacks are trained."""
    stored = _stored(folder, "best-of-k", "scores", dataset)
    if not _has_these_folds(folder, "best-of-k", dataset, count := settings["folds"]):
        stored = stored[:0]
    rng, scores, notes = np.random.default_rng(seed_for(dataset.name, "reuse")), [], []
    for learner, methods in held.items():
        cells = stored[(stored["learner"] == learner) & stored["method"].isin(methods)]
        sizes = cells.groupby("seed").size()
        whole = [
            seed for seed in range(settings["seeds"]) if sizes.get(seed) == len(methods) * count
        ]
        cells = cells[cells["seed"].isin(whole)]
        if whole:
            sample = cells[
                (cells["seed"] == rng.choice(whole)) & (cells["fold"] == rng.integers(count))
            ]
            checked = _checked(first_paper.retrained(dataset, sample, settings, defined))
            about = {
                "dataset": dataset.name,
                "table": "Table 2",
                "learner": learner,
                "methods": " ".join(methods),
            }
            notes.append(about | {"cells": len(cells), "checked": checked})
        scores += _as_rows(cells)
        if rest := [seed for seed in range(settings["seeds"]) if seed not in whole]:
            scores += score_cells(
                dataset, learner, methods, rest, range(count), count, settings["readings"], defined
            )
    return {"scores": scores, "reused": notes}


def figure2(
    dataset: Dataset, folder: str, learners: list[str], count: int, readings: dict[str, str]
) -> dict[str, list[Row]]:
    stored, rows = _stored(folder, "best-of-k", "density", dataset), []
    notes: list[Row] = []
    listed = _stored(folder, "best-of-k", "datasets", dataset)
    # The split goes by the rows' order, which only the same file is sure to have.
    is_same = dataset.facts["sha256"] in {*listed["sha256"].fillna("")} or listed.empty
    for learner in learners:
        cells = stored[(stored["learner"] == learner) & (stored["tree"] < count)]
        if len(cells) < count or not is_same:
            rows += score_random_trees(dataset, learner, count, readings)
            continue
        again = score_random_trees(dataset, learner, min(count, _CHECKED_TREES), readings)
        # Another processor may move a test row or two across a logistic border.
        slack = 1e-12 if learner == "cart" else 7 / len(dataset.y)
        checked = _checked(
            (
                f"{dataset.name}, {learner}, random tree {now['tree']}",
                abs(now["accuracy"] - then) < slack,
            )
            for now, then in zip(again, cells["accuracy"], strict=False)
        )
        about = {"dataset": dataset.name, "table": "Figure 2", "learner": learner, "methods": ""}
        rows, notes = rows + _as_rows(cells), [*notes, about | {"cells": count, "checked": checked}]
    return {"density": rows, "reused": notes}


def table3(dataset: Dataset, folder: str, settings: dict[str, Any]) -> dict[str, list[Row]]:
    """The second paper's tables for one dataset. The scores of the whole grid are not stored."""
    if not _has_these_folds(folder, "mental-images", dataset, FOLDS):
        return run_study(dataset, **settings) | {"reused": []}
    tables = {
        t: _stored(folder, "mental-images", t, dataset) for t in ("scores", "permutations", "trees")
    }
    scores = tables["scores"].loc[
        lambda rows: rows["system"].isin(["flat", "hierarchical"]), :"structure"
    ]
    tables["scores"] = scores = scores.astype({"bits": int, "levels": int})
    fold = seed_for(dataset.name, "reuse") % FOLDS
    sample = scores[(scores["selection"] == "nested") & (scores["fold"] == fold)]
    checked = _checked(second_paper.retrained(dataset, sample, settings))
    about = {
        "dataset": dataset.name,
        "table": "Table 3",
        "learner": "",
        "methods": "rDAB_r H_rDAB_r",
    }
    note = about | {"cells": len(scores), "checked": checked}
    return {name: _as_rows(table) for name, table in tables.items()} | {
        "grid": [],
        "reused": [note],
    }
