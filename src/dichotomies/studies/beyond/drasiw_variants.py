"""DRASiW's options against the paper's two systems and a random forest, on one dataset."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from dichotomies.datasets.dataset import Dataset, Split
from dichotomies.drasiw.encoding import ENCODINGS, MAX_ROW_BITS
from dichotomies.evaluation.folds import Fold, folds_of
from dichotomies.evaluation.grid import EncodedSplit, Grid, Reading, f1_score, inner_splits
from dichotomies.evaluation.methods import Method
from dichotomies.evaluation.validation import fit
from dichotomies.files import Row
from dichotomies.seeds import seed_for
from dichotomies.studies.mental_images.batches import FOLDS
from dichotomies.studies.mental_images.experiment import nested_points, permutation_seed

RAMS = 1000
BITS = ((8, 16, 32, 64), (16, 32, 64, 128))
BLEACHINGS = ("vote", "rdab")
# The encodings among which each variant may choose.
VARIANTS = {**{f"{name} encoding": (name,) for name in ENCODINGS}, "all options": ENCODINGS}


class Options(NamedTuple):
    """Arguments of `DRASiWClassifier`."""

    encoding: str
    bits: tuple[int, ...]
    bleaching: str
    levels: int
    rams: int


def _score_options(
    split: Split, levels: int, rams: int, seed: int, average: str
) -> dict[Options, float]:
    scores, systems = {}, [(Reading(bleaching, average), None) for bleaching in BLEACHINGS]
    for encoding in ENCODINGS:
        encoded = EncodedSplit(split, levels, encoding)
        for bits in BITS:
            cells = encoded.cells(encoded.rows.permutation(seed, rams * max(bits)), bits, systems)
            for bleaching, cell in zip(BLEACHINGS, cells, strict=True):
                scores[Options(encoding, bits, bleaching, levels, rams)] = cell.f1
    return scores


def nested_options(
    fold: Fold, grid: Grid, seed: int, average: str
) -> Iterator[tuple[str, float, Options]]:
    """Each variant, with the test F1 of the options that did best inside the training rows."""
    rows, features = fold.split.X_train.shape
    levels = min(max(grid["levels"]), MAX_ROW_BITS // (2 * features))
    rams = max(min(RAMS, int(grid["max_lookups"]) // rows), max(map(len, BITS)))
    inner = [_score_options(each, levels, rams, seed, average) for each in inner_splits(fold, grid)]
    outer = _score_options(fold.split, levels, rams, seed, average)
    for variant, encodings in VARIANTS.items():
        allowed = [options for options in outer if options.encoding in encodings]
        best = max(allowed, key=lambda options: sum(scores[options] for scores in inner))
        yield variant, outer[best], best


def run_beyond(
    dataset: Dataset,
    scores: Sequence[str],
    grid: Grid,
    readings: Mapping[str, str],
    group: str,
    has_forest: bool = True,
) -> list[Row]:
    """All variants' scores. Those of the paper's systems are the study's nested ones."""
    rows, forest, average = [], Method("random forest", "forest"), readings["f1"]

    def add(variant: str, fold: int, f1: float, options: Row) -> None:
        choice = ", ".join(f"{name}={value}" for name, value in options.items())
        about = {"dataset": dataset.name, "group": group, "variant": variant}
        rows.append(about | {"fold": fold, "f1": f1, "choice": choice})

    for row in nested_points(dataset, scores):
        point = {key: row[key] for key in ("bits", "levels")}
        add(row["system"], int(row["fold"]), float(row["f1"]), point)
    for fold in folds_of(dataset, FOLDS):
        for variant, f1, options in nested_options(fold, grid, permutation_seed(dataset), average):
            add(variant, fold.number, f1, options._asdict())
        if has_forest:
            model = fit(forest, fold, seed_for(dataset.name, "forest")).model
            f1 = f1_score(fold.split.y_test, model.predict(fold.split.X_test), average)
            add(forest.name, fold.number, f1, {})
    return rows
