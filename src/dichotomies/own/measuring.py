"""The jobs that follow the ranking."""

from typing import Any

from dichotomies.datasets.dataset import Dataset
from dichotomies.files import Row
from dichotomies.own import final_model, stability


def conclude(dataset: Dataset, scores: list[str], **settings: Any) -> dict[str, list[Row]]:
    return final_model.conclude(dataset, final_model.read_scores(scores), **settings)


def resample(dataset: Dataset, scores: list[str], **settings: Any) -> dict[str, list[Row]]:
    return stability.resampled_trees(dataset, final_model.read_scores(scores), **settings)
