"""Both DRASiW systems on the test folds, at every grid point under several permutations."""

from collections.abc import Mapping
from typing import Any

from dichotomies.datasets.dataset import Dataset
from dichotomies.evaluation.grid import EncodedSplit, Reading, f1_score, grid_points
from dichotomies.studies.mental_images.experiment import outer_folds, permutation_seed


def score_permutations(
    dataset: Dataset, grid: Mapping[str, Any], readings: Mapping[str, str], permutations: int
) -> list[dict[str, Any]]:
    """Permutation 0 is Table 3's. Codes and trees do not depend on it, so all of them share one."""
    reading, rows = Reading.from_config(readings), []
    for outer in outer_folds(dataset):
        fold, split = outer.number, outer.split
        points = grid_points(split.X_train, grid)
        for levels in sorted({levels for _, levels in points}):
            encoded = EncodedSplit(split, levels)
            tree = encoded.trees([reading.score])[reading.score]
            systems = {
                "f1_flat": (reading.bleaching, None),
                "f1_hierarchical": (reading.bleaching, tree),
            }
            for number in range(permutations):
                permutation = encoded.rows.permutation(permutation_seed(dataset, number))
                for bits in (bits for bits, other in points if other == levels):
                    predicted = encoded.predict(permutation, bits, systems.values())
                    cell = {"fold": fold, "bits": bits, "levels": levels, "permutation": number}
                    f1 = {
                        name: f1_score(split.y_test, predicted[system], reading.f1)
                        for name, system in systems.items()
                    }
                    rows.append({"dataset": dataset.name} | cell | f1)
    return rows
