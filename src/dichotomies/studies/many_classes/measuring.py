"""One job of the study of many classes."""

from collections.abc import Sequence

from dichotomies.datasets.dataset import Dataset
from dichotomies.files import Row
from dichotomies.studies.many_classes import problems
from dichotomies.studies.many_classes.experiment import compare
from dichotomies.studies.many_classes.methods import is_ours


def measure(
    *prepared: Dataset,
    name: str,
    method: str,
    seeds: int,
    files: Sequence[str],
    pins: Sequence[str],
    fold_count: int | None = None,
) -> dict[str, list[Row]] | list[Row]:
    """On one prepared dataset, or else on the downloads `files`, whose SHA-256 is in `pins`."""
    folds = (
        problems.of_dataset(*prepared)
        if prepared
        else problems.load(f"many-classes/{name}", files, pins)
    )
    tables = compare(name, folds[:fold_count], method, seeds)
    return tables if is_ours(method) else tables["scores"]
