"""The studies of the report and their files. Rule files import this, so it stays light."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from dichotomies.files import atomic

ANALYSIS = "analysis"  # a study's folder for all that the papers do not have
SECTION = f"{ANALYSIS}/section.json"
CURRENT_JOBS = "jobs.txt"
FORMATS = {"table": ("csv", "md", "tex"), "figure": ("pdf", "png")}


class Study(NamedTuple):
    title: str
    reads: str  # its stored results, without ".csv"
    numbered: str = ""  # the paper's own tables and figures

    def stored(self, folder: str) -> list[str]:
        return [f"{folder}/{name}.csv" for name in self.reads.split()]

    def drawn(self) -> list[str]:
        return [
            f"{name}.{suffix}"
            for name in self.numbered.split()
            for suffix in FORMATS["table" if name.startswith("table") else "figure"]
        ]


REPORTED = {
    "best-of-k": Study(
        "Best-of-K against random pairs (Melnikov and Hüllermeier)",
        "scores times density datasets",
        "figure1_example figure2_density figure3_accuracy_difference figure4_time_ratio "
        "table1_datasets table2_accuracy table3_seconds",
    ),
    "mental-images": Study(
        "Hierarchies from mental images (Coda et al.)",
        "scores permutations trees splits images datasets",
        "figure1_mental_images table1_root_splits table2_splits table3_f1",
    ),
    "own": Study("Your data", "scores confusion trees datasets"),
    "sensitivity": Study("Sensitivity to the readings", "best_of_k mental_images"),
    "beyond": Study("Beyond the papers", "scores drasiw"),
}


def list_benchmarks(folder: str, files: Iterable[str | None]) -> None:
    """Note which benchmarks belong to this config; the folder also keeps those of earlier ones."""
    names = [Path(os.path.relpath(file, folder)).as_posix() for file in files if file]
    with atomic(Path(folder, CURRENT_JOBS)) as scratch:
        scratch.write_text("\n".join(sorted(names)), encoding="utf-8")
