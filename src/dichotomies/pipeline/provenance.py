"""Where a run's results came from, and where its time went."""

import json
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path
from typing import Any

import pandas as pd

from dichotomies.datasets.dataset import Dataset
from dichotomies.datasets.fingerprints import matrix_hash
from dichotomies.evaluation import plugins
from dichotomies.files import FORMAT_VERSION
from dichotomies.pipeline.loaded_code import entry_hash
from dichotomies.pipeline.origin import origin
from dichotomies.pipeline.records import BENCHMARKS
from dichotomies.pipeline.report_settings import without_paths
from dichotomies.report.stored import read_bytes, read_table, stored_file
from dichotomies.studies.registry import STUDIES

PROVENANCE = "provenance.json"
_HASHES = ["source", "fingerprint", "sha256", "folds", "folds_sha256"]


def time_per_rule(folder: Path, names: Iterable[str]) -> dict[str, dict[str, float]]:
    """Of the jobs with these names, as far as they have a benchmark."""
    found = {
        (name.partition("/")[0], name): pd.read_csv(file, sep="\t")
        for name in names
        if (file := folder / BENCHMARKS / f"{name}.tsv").exists()
    }
    if not found:
        return {}
    jobs = pd.concat(found)
    totals = jobs.groupby(level=0).agg(
        jobs=("s", "size"),
        seconds=("s", "sum"),
        cpu_seconds=("cpu_time", "sum"),
        longest_seconds=("s", "max"),
        peak_mib=("max_rss", "max"),
    )
    return totals.fillna(0).round(1).sort_values("seconds", ascending=False).to_dict("index")


def checksums(folder: Path, studies: Iterable[str]) -> dict[str, str]:
    """Of each stored table that is there, whether or not it is compressed."""
    names = [f"{study}/{table}" for study in studies for table in STUDIES[study].inputs]
    files = {name: stored_file(folder, name) for name in names}
    return {name: sha256(read_bytes(f)).hexdigest() for name, f in files.items() if f.exists()}


def dataset_hashes(folder: Path, studies: Iterable[str]) -> dict[str, Any]:
    return {
        study: read_table(path).set_index("dataset")[_HASHES].fillna("").to_dict("index")
        for study in studies
        if (path := folder / study / "datasets.csv").exists()
    }


def _matrices(folder: Path, jobs: Iterable[str]) -> dict[str, str]:
    """Of a user's prepared datasets, by which `reuse` knows them again."""
    names = [job.removeprefix("prepare/") for job in jobs if job.startswith("prepare/own/")]
    return {name: matrix_hash(Dataset.load(folder / f"prepared/{name}.npz")) for name in names}


def code_hashes(config: dict[str, Any]) -> dict[str, str]:
    """Of each of the user's definitions, by its import path."""
    plugins.look_in_working_folder()
    given = [each for kind in plugins.NONE for each in plugins.variants(config, kind).values()]
    return {
        path: entry_hash(path)
        for path in sorted(each.get("build") or each["estimator"] for each in given)
    }


def provenance(folder: Path, config: dict[str, Any], studies: list[str], jobs: list[str]) -> Any:
    """The top level describes the making of the report; `studies`, that of each one's results."""
    rules = time_per_rule(folder, jobs)
    return {
        "format_version": FORMAT_VERSION,
        **origin(),
        "studies": {s: json.loads((folder / s / "origin.json").read_bytes()) for s in studies},
        "config": without_paths(config),
        "code": code_hashes(config),
        "checksums": checksums(folder, studies),
        "datasets": dataset_hashes(folder, studies),
        "matrices": _matrices(folder, jobs),
        "cpu_seconds": round(sum(rule["cpu_seconds"] for rule in rules.values()), 1),
        "rules": rules,
    }
