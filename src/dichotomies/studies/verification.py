"""Retraining a seeded sample of both papers' stored cells."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from dichotomies.datasets.catalogue import Catalogue
from dichotomies.datasets.dataset import Dataset
from dichotomies.datasets.downloading import at_hand, download
from dichotomies.datasets.fingerprints import fingerprint
from dichotomies.datasets.prepare import prepare
from dichotomies.errors import InputError
from dichotomies.evaluation.grid import FOLDS
from dichotomies.evaluation.plugins import PAPERS_METHOD
from dichotomies.files import FORMAT_VERSION
from dichotomies.report.stored import read_table, stored_file
from dichotomies.seeds import seed_for
from dichotomies.studies.best_of_k import retraining as first_paper
from dichotomies.studies.mental_images import retraining as second_paper
from dichotomies.studies.protocol import PROTOCOL, name_of

SEEDS_OF_LED24 = 2  # in every fold, since it may be the only dataset at hand


def verify(
    folder: Path, catalogue: Catalogue, mirror: str | None, seed: int, say: Callable[[str], None]
) -> None:
    """Each dataset at hand gives one fold: for the first paper, with one seed for each learner."""
    if not (folder / "provenance.json").exists():
        raise InputError(f"{folder} has no provenance.json, so it is no finished run.")
    facts = json.loads((folder / "provenance.json").read_bytes())
    if facts["format_version"] > FORMAT_VERSION:
        raise InputError(f"{folder} has a newer format. Upgrade dichotomies to open it.")
    equal, total, absent = 0, 0, 0
    for paper, retraining in (("best_of_k", first_paper), ("mental_images", second_paper)):
        study, settings = paper.replace("_", "-"), facts["config"][paper]
        known = [name for name in settings["datasets"] if name in catalogue.datasets]
        names = [n for n in known if all(at_hand(f, mirror) for f in catalogue.files(n, {}))]
        absent += len(known) - len(names)
        if not names or not stored_file(folder, f"{study}/scores").exists():
            continue
        scores = read_table(stored_file(folder, f"{study}/scores"))
        listed = read_table(stored_file(folder, f"{study}/datasets")).set_index("dataset")
        for name in names:
            dataset = _prepared(name, catalogue, mirror)
            folds = dataset.folds(settings.get("folds", FOLDS))
            if fingerprint(dataset, folds) != listed["folds_sha256"][dataset.name]:
                say(f"{name}: left out, since its file here has other folds than the stored run's")
                continue
            cells = pd.concat(_sample(scores[scores["dataset"] == name_of(name)], name, seed))
            outcomes = list(retraining.retrained(dataset, cells, settings))
            differing = [cell for cell, is_equal in outcomes if not is_equal]
            say(
                "\n  ".join([f"{name}: {len(outcomes)} cells, {len(differing)} differ", *differing])
            )
            equal, total = equal + len(outcomes) - len(differing), total + len(outcomes)
    if absent:
        say(
            f"{absent} datasets are not on this machine and were left out. "
            "To include them, run the target `datasets` first, or set `mirror`."
        )
    say(f"{equal} of {total} equal")
    if equal < total or not total:
        raise InputError(f"The cells of {folder} were not reproduced.")


def _prepared(name: str, catalogue: Catalogue, mirror: str | None) -> Dataset:
    files = catalogue.files(name, {})
    for file in files:
        download(catalogue, file, mirror)
    return prepare(name, catalogue.recipe(name, {}), files[0] if files else None)


def _sample(scores: pd.DataFrame, dataset: str, seed: int) -> Iterator[pd.DataFrame]:
    rng = np.random.default_rng(seed_for(dataset, "verify", seed))

    def some(cells: pd.DataFrame, column: str, count: int) -> pd.DataFrame:
        return cells[cells[column].isin(rng.permutation(cells[column].unique())[:count])]

    if "selection" in scores:
        yield some(scores[scores["selection"] == "nested"], "fold", 1)
        return
    for learner in PROTOCOL["best_of_k"]["learners"]:
        cells = scores[
            (scores["learner"] == learner) & scores["method"].str.fullmatch(PAPERS_METHOD)
        ]
        if dataset == "builtin/led24":
            yield some(cells, "seed", SEEDS_OF_LED24)
        else:
            yield some(some(cells, "fold", 1), "seed", 1)
