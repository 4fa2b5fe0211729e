"""DRASiW's options against the paper's two systems and a random forest, on one dataset."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

from dichotomies.datasets.dataset import Dataset, Split
from dichotomies.drasiw.encoding import ENCODINGS, MAX_ROW_BITS
from dichotomies.evaluation.folds import Fold, folds_of
from dichotomies.evaluation.grid import EncodedSplit, f1_score, inner_splits
from dichotomies.evaluation.methods import Method
from dichotomies.evaluation.validation import cross_validate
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
    scores = {}
    for encoding in ENCODINGS:
        encoded = EncodedSplit(split, levels, encoding)
        for bits in BITS:
            wiring = encoded.rows.permutation(seed, rams * max(bits))
            predictions = encoded.predict(wiring, bits, product(BLEACHINGS, [None]))
            for bleaching in BLEACHINGS:
                f1 = f1_score(split.y_test, predictions[bleaching, None], average)
                scores[Options(encoding, bits, bleaching, levels, rams)] = f1
    return scores


def nested_options(
    fold: Fold, grid: Mapping[str, Any], seed: int, average: str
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
    grid: Mapping[str, Any],
    average: str,
    group: str,
    has_forest: bool = True,
) -> list[Row]:
    """All variants' scores. Those of the paper's systems are the study's nested ones."""
    results = [
        (r["system"], int(r["fold"]), float(r["f1"]), f"bits={r['bits']}, levels={r['levels']}")
        for r in nested_points(dataset, scores)
    ]
    forest, seed = Method("random forest", "forest"), seed_for(dataset.name, "forest")
    for trial in cross_validate([forest], folds_of(dataset, FOLDS), lambda *numbers: seed):
        fold = trial.fold
        for variant, f1, options in nested_options(fold, grid, permutation_seed(dataset), average):
            choice = ", ".join(f"{name}={value}" for name, value in options._asdict().items())
            results.append((variant, fold.number, f1, choice))
        if has_forest:
            results.append((forest.name, fold.number, f1_score(*trial.answers[:2], average), ""))
    columns = ("variant", "fold", "f1", "choice")
    return [
        {"dataset": dataset.name, "group": group, **dict(zip(columns, result, strict=True))}
        for result in results
    ]
