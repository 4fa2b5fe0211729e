"""DRASiW's options against the paper's two systems and a random forest, on one dataset."""

from collections.abc import Iterator, Mapping
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from sklearn.ensemble import RandomForestClassifier

from dichotomies.datasets.dataset import Dataset, Split
from dichotomies.drasiw.encoding import ENCODINGS, MAX_ROW_BITS
from dichotomies.files import read_rows
from dichotomies.seeds import seed_for
from dichotomies.studies.mental_images.experiment import Row, outer_splits, permutation_seed
from dichotomies.studies.mental_images.grid import EncodedSplit, f1_score, inner_splits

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
    split: Split, grid: Mapping[str, Any], seed: int, average: str
) -> Iterator[tuple[str, float, Options]]:
    """Each variant, with the test F1 of the options that did best inside the training rows."""
    rows, features = split.X_train.shape
    levels = min(max(grid["levels"]), MAX_ROW_BITS // (2 * features))
    rams = max(min(RAMS, int(grid["max_lookups"]) // rows), max(map(len, BITS)))
    inner = [
        _score_options(each, levels, rams, seed, average)
        for each in inner_splits(split.X_train, split.y_train, grid)
    ]
    outer = _score_options(split, levels, rams, seed, average)
    for variant, encodings in VARIANTS.items():
        allowed = [options for options in outer if options.encoding in encodings]
        best = max(allowed, key=lambda options: sum(scores[options] for scores in inner))
        yield variant, outer[best], best


def run_beyond(
    dataset: Dataset, study_scores: str | Path, grid: Mapping[str, Any], average: str, group: str
) -> list[Row]:
    """All variants' scores. Those of the paper's systems are the study's nested ones."""
    results = [
        (r["system"], int(r["fold"]), float(r["f1"]), f"bits={r['bits']}, levels={r['levels']}")
        for r in read_rows(study_scores)
        if r["selection"] == "nested"
    ]
    for fold, split in outer_splits(dataset):
        for variant, f1, options in nested_options(split, grid, permutation_seed(dataset), average):
            choice = ", ".join(f"{name}={value}" for name, value in options._asdict().items())
            results.append((variant, fold, f1, choice))
        forest = RandomForestClassifier(random_state=seed_for(dataset.name, "forest"))
        predicted = forest.fit(split.X_train, split.y_train).predict(split.X_test)
        results.append(("random forest", fold, f1_score(split.y_test, predicted, average), ""))
    columns = ("variant", "fold", "f1", "choice")
    return [
        {"dataset": dataset.name, "group": group, **dict(zip(columns, result, strict=True))}
        for result in results
    ]
