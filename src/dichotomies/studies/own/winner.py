"""The model that a run keeps."""

import logging
from pathlib import Path

import numpy as np
import pandas as pd

from dichotomies.datasets.dataset import Dataset
from dichotomies.errors import InputError
from dichotomies.evaluation.folds import Fold
from dichotomies.evaluation.methods import Method, title_of
from dichotomies.evaluation.metrics import METRICS
from dichotomies.evaluation.ranking import ranking_on_folds
from dichotomies.evaluation.validation import fit
from dichotomies.files import Row, read_rows
from dichotomies.models.saved import save_table_model
from dichotomies.studies.own.experiment import about
from dichotomies.studies.own.methods import named, seed_of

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
    methods: list[Method],
    metric: str,
    wanted: str | None,
) -> Row:
    """Fit the best method, or the `wanted` one, on all rows, save it, and say which it was."""
    if not (ranked := named(wanted, ranking_on_folds(scores, metric).index)):
        raise InputError(
            f"{wanted!r} cannot be saved, since it was left out of the ranking. Name another "
            "method, or follow the advice in own/left_out.csv."
        )
    method = next(method for method in methods if method.key == ranked[0])
    whole = Fold.whole(dataset, sparse=dataset.is_sparse)
    facts = {"method": title_of(*method.key), "file": dataset.facts["file"], "rows": len(dataset.y)}
    model, encoding = (
        fit(method, whole, seed_of(0)).model,
        dataset.encoding(),
    )
    save_table_model(path, model, encoding, dataset.classes, facts, whole.split.X_train[:100])
    return about(dataset, method.key)
