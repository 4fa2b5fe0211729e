"""The table of a study's datasets, with the hashes that identify them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from dichotomies.datasets.dataset import Dataset
from dichotomies.datasets.fingerprints import fingerprint


def inventory(
    paths: Sequence[str | Path], fold_count: int, references: Sequence[str]
) -> list[dict[str, Any]]:
    """One row for each prepared dataset. `references` are the catalogue's hashes of their folds."""
    rows = []
    for path, reference in zip(paths, references, strict=True):
        dataset = Dataset.load(path)
        folds = dataset.folds(fold_count)
        rows.append(
            {
                "dataset": dataset.name,
                "source": dataset.facts["source"],
                "classes": len(dataset.classes),
                "columns_with_class": dataset.values.shape[1] + 1,
                "instances": len(dataset.y),
                "fingerprint": dataset.facts["fingerprint"],
                "sha256": dataset.facts["sha256"],
                "folds": "given" if folds is dataset.given_folds else "stratified",
                "folds_sha256": fingerprint(dataset, folds),
                "reference_folds_sha256": reference,
            }
        )
    return rows
