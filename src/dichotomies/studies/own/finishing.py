"""What follows the ranking: the model to keep, and the best tree's resamples."""

import logging
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from dichotomies.datasets.dataset import Dataset
from dichotomies.files import read_rows
from dichotomies.models.saved import save_table_model
from dichotomies.studies.own import costs
from dichotomies.studies.own.fitting import all_rows, fit, groups_of, seed_of, tree_of
from dichotomies.studies.own.methods import Config, title
from dichotomies.studies.own.ranking import METRICS, MODEL, chosen, ranking
from dichotomies.studies.own.stability import resample
from dichotomies.tables.encoding import learn_encoding

RESAMPLES, FEWEST_RESAMPLES = 30, 10
log = logging.getLogger(__name__)


def read_scores(paths: list[str]) -> pd.DataFrame:
    """The scores of one dataset's jobs. A job whose methods were all left out has none."""
    rows = [row for path in paths for row in read_rows(path)]
    scores = pd.DataFrame(rows).replace("", np.nan)
    return scores.astype(dict.fromkeys([*METRICS, "fit_seconds"], float))


def keep_model(
    dataset: Dataset,
    scores: pd.DataFrame,
    path: str | Path,
    methods: Config,
    metric: str,
    wanted: str | None,
) -> dict[str, str]:
    """Fit the best method, or the `wanted` one, on all rows, save it, and say which it was."""
    warnings.filterwarnings("ignore", "The number of unique classes")
    learner, name = chosen(ranking(scores, metric), wanted)
    X, y = all_rows(dataset), dataset.y
    model = fit(methods[learner][name], seed_of(0), X, y, dataset.groups)
    facts = {"method": title(learner, name), "file": dataset.facts["file"], "rows": len(y)}
    encoding = learn_encoding(dataset, dataset.is_sparse)
    save_table_model(path, model, encoding, dataset.classes, facts, X[:100])
    log.info("Saved %s, fitted on all %d rows, as %s.", facts["method"], len(y), path)
    return {"dataset": dataset.name, "learner": learner, "method": name}


def resampled_trees(
    dataset: Dataset, scores: pd.DataFrame, methods: Config, metric: str, max_minutes: int
) -> list[dict[str, Any]]:
    """The trees that the best method with one tree builds from resampled rows and new seeds.

    Best-of-K is passed over: its candidates are random, so its splits could hardly recur.
    """
    warnings.filterwarnings("ignore", "The number of unique classes")
    with_tree = set(scores.dropna(subset="structure").groupby(MODEL).groups)
    ranked = [
        (learner, name)
        for learner, name in ranking(scores, metric).index
        if (learner, name) in with_tree and methods[learner][name]["model"] != "best_of_k"
    ]
    if not ranked or len(dataset.classes) < 3:
        return []
    learner, name = ranked[0]
    method = methods[learner][name]
    affordable = int(
        costs.REPEATS_SHARE * 60 * max_minutes / costs.fit_seconds(method, costs.Size.of(dataset))
    )
    count = min(max(affordable, FEWEST_RESAMPLES), RESAMPLES)
    X, y = all_rows(dataset), dataset.y
    found = []
    for number in range(count):
        seed = seed_of("resample", number)
        rows = resample(y, dataset.groups, np.random.default_rng(seed))
        # The copies of a row are a group, so that an inner selection does not test on them.
        groups = groups_of(dataset, rows) if len(dataset.groups) else rows
        if tree := tree_of(fit(method, seed, X[rows], y[rows], groups), dataset):
            cell = {"dataset": dataset.name, "learner": learner, "method": name}
            found.append(cell | {"resample": number, "structure": tree.to_newick()})
        log.info("%s, resample %d: %.0f%% done", name, number, 100 * (number + 1) / count)
    return found
