"""Coda et al.'s two illustrations, each made from all rows of a dataset."""

import json
from collections.abc import Mapping, Sequence

from dichotomies.datasets.dataset import Dataset
from dichotomies.drasiw.encoding import TrainingSet
from dichotomies.drasiw.splits import SplitSearch
from dichotomies.errors import InputError
from dichotomies.evaluation.folds import Fold
from dichotomies.evaluation.grid import Reading
from dichotomies.files import Row


def _encode(dataset: Dataset, levels: int) -> TrainingSet:
    whole = Fold.whole(dataset).split
    return TrainingSet.encode(whole.X_train, whole.y_train, levels)


def scored_splits(dataset: Dataset, levels: int, readings: Mapping[str, str]) -> list[Row]:
    """Every split that the search scores (the paper's Tables 1 and 2)."""
    rows = _encode(dataset, levels)
    search = SplitSearch(rows.mental_images(), rows.sizes, Reading.from_config(readings).score)
    return [
        {
            "dataset": dataset.name,
            "levels": levels,
            **split._asdict(),
            "first": json.dumps(split.first, ensure_ascii=False),
            "second": json.dumps(split.second, ensure_ascii=False),
            "chosen": int(split.chosen),
        }
        for split in search.candidates([dataset.classes[code] for code in rows.classes])
    ]


def image_intensities(dataset: Dataset, levels: int, classes: Sequence[str]) -> list[Row]:
    """Per class and feature, the share of the thermometer's bits that are on (Figure 1)."""
    rows = _encode(dataset, levels)
    labels = [dataset.classes[code] for code in rows.classes]
    if unknown := [label for label in classes if label not in labels]:
        raise InputError(
            f"mental_images.figure names the classes {unknown}, but {dataset.name} has {labels}."
        )
    shares = rows.mental_images().mean(axis=2) / rows.sizes[:, None]
    return [
        {"dataset": dataset.name, "class": label, "feature": feature, "intensity": intensity}
        for label in classes
        for feature, intensity in enumerate(shares[labels.index(label)].tolist())
    ]
