"""Where a run's results came from, and where its time went."""

import json
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path
from typing import Any

import pandas as pd

from dichotomies.evaluation import plugins
from dichotomies.files import FORMAT_VERSION
from dichotomies.pipeline.loaded_code import entry_hash
from dichotomies.pipeline.origin import origin
from dichotomies.pipeline.records import RECORDS
from dichotomies.report.outputs import CURRENT_JOBS
from dichotomies.report.stored import read_bytes, read_table, stored_file
from dichotomies.studies.registry import STUDIES

PROVENANCE = "provenance.json"
_PATHS = ("path", "test", "alzheimer", "file", "reuse", "stored")
_HASHES = ["source", "fingerprint", "sha256", "folds", "folds_sha256"]


def without_paths(config: dict[str, Any]) -> dict[str, Any]:
    """The config without the mirror, and with only the names of a user's files."""

    def clean(key: str, value: Any) -> Any:
        if isinstance(value, dict):
            return {name: clean(name, inner) for name, inner in value.items()}
        return Path(value).name if key in _PATHS and value and isinstance(value, str) else value

    return {
        key: clean(key, value) for key, value in config.items() if key not in ("mirror", "command")
    }


def _benchmark(file: Path, record: Path) -> pd.DataFrame:
    """A job's benchmark, with the exact CPU time from its record if it has one."""
    row = pd.read_csv(file, sep="\t", na_values="-").tail(1)
    if not record.exists():
        return row
    return row.assign(cpu_time=json.loads(record.read_bytes())["cpu_seconds"])


def read_benchmarks(folder: Path) -> pd.DataFrame:
    """One row per job of the current config or, where they are not listed, per job on disk."""
    benchmarks, records = folder / "benchmarks", folder / RECORDS
    names = sorted(file.relative_to(benchmarks) for file in benchmarks.glob("*/**/*.tsv"))
    if (listed := benchmarks / CURRENT_JOBS).exists():
        current = set(listed.read_text(encoding="utf-8").splitlines())
        names = [name for name in names if name.as_posix() in current]
    jobs = [_benchmark(benchmarks / name, records / name.with_suffix(".json")) for name in names]
    keys = [(name.parts[0], name.with_suffix("").as_posix()) for name in names]
    return pd.concat(jobs, keys=keys, names=["rule", "job"]) if jobs else pd.DataFrame()


def time_per_rule(folder: Path) -> dict[str, dict[str, float]]:
    jobs = read_benchmarks(folder)
    if jobs.empty:
        return {}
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


def code_hashes(config: dict[str, Any]) -> dict[str, str]:
    """Of each of the user's definitions, by its import path."""
    plugins.look_in_working_folder()
    given = [each for kind in plugins.NONE for each in plugins.variants(config, kind).values()]
    return {
        path: entry_hash(path)
        for path in sorted(each.get("build") or each["estimator"] for each in given)
    }


def provenance(folder: Path, config: dict[str, Any], studies: list[str], project: Path) -> Any:
    """The top level describes the making of the report; `studies`, that of each one's results."""
    rules = time_per_rule(folder)
    return {
        "format_version": FORMAT_VERSION,
        **origin(project),
        "studies": {s: json.loads((folder / s / "origin.json").read_bytes()) for s in studies},
        "config": without_paths(config),
        "code": code_hashes(config),
        "checksums": checksums(folder, studies),
        "datasets": dataset_hashes(folder, studies),
        "cpu_seconds": round(sum(rule["cpu_seconds"] for rule in rules.values()), 1),
        "rules": rules,
    }
