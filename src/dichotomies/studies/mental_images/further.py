"""Further columns of Table 3: whole classifiers, and other trees over DRASiW."""

from collections.abc import Sequence

import numpy as np

from dichotomies.datasets.dataset import Dataset
from dichotomies.drasiw.estimators import DRASiWClassifier
from dichotomies.evaluation.grid import EncodedSplit, Reading, f1_score
from dichotomies.evaluation.methods import Method, title_of
from dichotomies.evaluation.plugins import heuristic
from dichotomies.evaluation.validation import cross_validate
from dichotomies.files import Row
from dichotomies.nodes import Nodes
from dichotomies.seeds import seed_for
from dichotomies.structure import heuristics
from dichotomies.studies.mental_images.experiment import (
    nested_points,
    outer_folds,
    permutation_seed,
)


def score_further(
    dataset: Dataset,
    method: Method,
    readings: dict[str, str],
    scores: Sequence[str],
    only: int | None = None,
) -> list[Row]:
    """A heuristic's tree replaces H_rDAB_r's, at the bits and levels in the files `scores`."""
    reading, rows = Reading.from_config(readings), []
    points = {
        int(row["fold"]): (int(row["bits"]), int(row["levels"]))
        for row in nested_points(dataset, scores)
    }
    for fold in outer_folds(dataset, only):
        seed, point, structure = seed_for(dataset.name, fold.number), {}, ""
        if method.heuristic:
            bits, levels = points[fold.number]
            encoded, point = EncodedSplit(fold.split, levels), {"bits": bits, "levels": levels}
            learner = DRASiWClassifier(
                bits, levels, bleaching=reading.bleaching, random_state=permutation_seed(dataset)
            )
            nodes = Nodes(
                learner, fold.split.X_train, encoded.rows.classes.searchsorted(fold.split.y_train)
            )
            build = heuristic(method.heuristic, method.defined)
            tree = heuristics.run(build, nodes, np.random.default_rng(seed), method.name)
            wiring, system = (
                encoded.rows.permutation(permutation_seed(dataset)),
                (reading.bleaching, tree),
            )
            predicted = encoded.predict(wiring, bits, [system])[system]
            structure = tree.relabel(encoded.rows.classes).relabel(dataset.classes).to_newick()
        else:
            (trial,) = cross_validate(
                [method], [fold], lambda _, number: seed_for(dataset.name, number)
            )
            predicted = trial.answers.predicted
        truth = fold.split.y_test
        rows.append(
            {
                "dataset": dataset.name,
                "selection": "nested",
                "system": title_of(*method.key),
                "fold": fold.number,
            }
            | point
            | {
                "f1": f1_score(truth, predicted, reading.f1),
                "accuracy": float(np.mean(predicted == truth)),
            }
            | {"structure": structure, "learner": method.learner, "method": method.name}
        )
    return rows
