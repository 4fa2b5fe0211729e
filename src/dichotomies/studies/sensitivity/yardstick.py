"""Both DRASiW systems on the test folds, at every grid point under several permutations."""

from collections.abc import Mapping

from dichotomies.datasets.dataset import Dataset
from dichotomies.evaluation.folds import folds_of
from dichotomies.evaluation.grid import EncodedSplit, Grid, Reading, grid_points
from dichotomies.files import Row
from dichotomies.studies.mental_images.batches import FOLDS
from dichotomies.studies.mental_images.experiment import permutation_seed


def score_permutations(
    dataset: Dataset, grid: Grid, readings: Mapping[str, str], permutations: range
) -> list[Row]:
    """Permutation 0 is Table 3's. Codes and trees do not depend on it, so all of them share one."""
    reading, rows = Reading.from_config(readings), []
    for fold in folds_of(dataset, FOLDS):
        about = {"dataset": dataset.name, "fold": fold.number}
        points = grid_points(fold.split.X_train, grid)
        for levels in sorted({levels for _, levels in points}):
            encoded = EncodedSplit(fold.split, levels)
            systems = encoded.systems(reading)
            for number in permutations:
                permutation = encoded.rows.permutation(permutation_seed(dataset, number))
                for bits in (bits for bits, other in points if other == levels):
                    flat, nested = encoded.cells(permutation, bits, systems)
                    cell = about | {"bits": bits, "levels": levels, "permutation": number}
                    rows.append(cell | {"f1_flat": flat.f1, "f1_hierarchical": nested.f1})
    return rows
