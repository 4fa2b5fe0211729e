"""Further columns of Table 3: whole classifiers, and other trees over DRASiW."""

from collections.abc import Sequence

import numpy as np

from dichotomies.datasets.dataset import Dataset
from dichotomies.drasiw.estimators import DRASiWClassifier
from dichotomies.evaluation.folds import folds_of
from dichotomies.evaluation.grid import Cell, EncodedSplit, Reading
from dichotomies.evaluation.methods import Method, title_of
from dichotomies.evaluation.plugins import heuristic
from dichotomies.evaluation.validation import fit
from dichotomies.files import Row
from dichotomies.seeds import seed_for
from dichotomies.structure import heuristics
from dichotomies.studies.best_of_k.cells import nodes_of
from dichotomies.studies.mental_images.batches import FOLDS
from dichotomies.studies.mental_images.experiment import nested_points, permutation_seed


def score_further(
    dataset: Dataset,
    method: Method,
    readings: dict[str, str],
    scores: Sequence[str],
    only: int | None = None,
) -> list[Row]:
    """A heuristic's tree replaces H_rDAB_r's, at the bits and levels in the files `scores`."""
    reading, rows = Reading.from_config(readings), []
    points = {int(row["fold"]): row for row in nested_points(dataset, scores)}
    for fold in folds_of(dataset, FOLDS, only):
        seed, point = seed_for(dataset.name, fold.number), {}
        if method.heuristic:
            bits, levels = (int(points[fold.number][key]) for key in ("bits", "levels"))
            point, wiring = {"bits": bits, "levels": levels}, permutation_seed(dataset)
            learner = DRASiWClassifier(bits, levels, reading.bleaching, wiring)
            build, rng = heuristic(method.heuristic, method.defined), np.random.default_rng(seed)
            tree = heuristics.run(build, nodes_of(fold, learner), rng, method.name)
            encoded = EncodedSplit(fold.split, levels)
            (cell,) = encoded.cells(encoded.rows.permutation(wiring), bits, [(reading, tree)])
        else:
            predicted = fit(method, fold, seed).model.predict(fold.split.X_test)
            cell = Cell.of(fold.split.y_test, predicted, (reading, None))
        rows.append(
            {"dataset": dataset.name, "selection": "nested", "system": title_of(*method.key)}
            | {"fold": fold.number, **point, **cell.row(fold)}
            | {"learner": method.learner, "method": method.name}
        )
    return rows
