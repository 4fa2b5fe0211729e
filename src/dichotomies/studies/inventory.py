"""The stored table `datasets`, which says what data and folds a study had."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

from dichotomies.datasets.catalogue import Catalogue
from dichotomies.studies.protocol import name_of
from dichotomies.studies.study import PROJECT, Batch, Config, Step, StoredTable

_BYTES_A_ROW, _USUAL_SHAPE = 200, {"rows": 1000, "features": 20, "classes": 5}


@cache
def catalogue() -> Catalogue:
    return Catalogue(PROJECT / "config/datasets.yaml")


def shape_of(dataset: str, config: Config) -> dict[str, int]:
    """Its rows, features and classes. Of a user's file, a guess from its size."""
    if dataset in catalogue().datasets:
        return catalogue().datasets[dataset]["shape"]
    file = Path(config["own"]["datasets"].get(name_of(dataset), {}).get("path", "")).expanduser()
    return _USUAL_SHAPE | {"rows": file.stat().st_size // _BYTES_A_ROW if file.is_file() else 10**4}


def inventory(target: str, listed: Callable[[Config], tuple[list[str], int]]) -> StoredTable:
    """`listed` gives the study's datasets, and how many folds it cuts them into."""

    def batches(config: Config) -> list[Batch]:
        datasets, folds = listed(config)
        arguments = {"fold_count": folds, "references": catalogue().reference_folds(datasets)}
        return [Batch("all", datasets, arguments)]

    function = "dichotomies.datasets.fingerprints.inventory"
    step = Step(f"{target}_datasets", function, batches, is_single=True)
    values = ("classes", "columns_with_class", "instances", "fingerprint")
    return StoredTable("datasets", ("dataset",), values, (step,))
