"""Where a run's results came from, and where its time went."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pandas as pd

from dichotomies.files import FORMAT_VERSION
from dichotomies.pipeline.origin import origin
from dichotomies.pipeline.records import RECORDS
from dichotomies.report.model import Panel
from dichotomies.report.outputs import CURRENT_JOBS
from dichotomies.report.stored import read_table
from dichotomies.report.text import listing, number

_HASHES = ["source", "fingerprint", "sha256", "folds", "folds_sha256"]


def without_paths(config: dict[str, Any]) -> dict[str, Any]:
    """The config without the mirror, and with only the names of a user's files."""

    def clean(key: str, value: Any) -> Any:
        if isinstance(value, dict):
            return {name: clean(name, inner) for name, inner in value.items()}
        return Path(value).name if key in ("path", "alzheimer") and value else value

    return {key: clean(key, value) for key, value in config.items() if key != "mirror"}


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


def provenance(folder: Path, config: dict[str, Any], studies: list[str], project: Path) -> Any:
    """The top level describes the making of the report; `studies`, that of each one's results."""
    rules = time_per_rule(folder)
    return {
        "format_version": FORMAT_VERSION,
        **origin(project),
        "studies": {s: json.loads((folder / s / "origin.json").read_bytes()) for s in studies},
        "config": without_paths(config),
        "datasets": {
            study: read_table(path).set_index("dataset")[_HASHES].fillna("").to_dict("index")
            for study in studies
            if (path := folder / study / "datasets.csv").exists()
        },
        "cpu_seconds": round(sum(rule["cpu_seconds"] for rule in rules.values()), 1),
        "rules": rules,
    }


def _table(caption: str, cells: pd.DataFrame, text_columns: int = 1) -> dict[str, Any]:
    panel = asdict(Panel.of(cells)) | {"text_columns": text_columns}
    return {"kind": "table", "label": "", "caption": caption, "marking": "", "panels": [panel]}


def closing_blocks(facts: dict[str, Any]) -> list[dict[str, Any]]:
    """The report's last section."""
    blocks = []
    if facts["rules"]:
        rules = pd.DataFrame.from_dict(facts["rules"], orient="index").rename_axis("rule")
        cells = rules.map("{:,.0f}".format)
        cells.columns = ["jobs", "wall seconds", "CPU seconds", "longest job (s)", "peak MiB"]
        cells["share of wall time"] = (rules["seconds"] / rules["seconds"].sum()).map(
            lambda share: number(share, ".1%")
        )
        caption = (
            f"Where the time went, from the rules' benchmarks: {rules['seconds'].sum() / 60:,.1f} "
            f"minutes summed over jobs, and {facts['cpu_seconds'] / 60:,.1f} CPU-minutes. "
            "Memory is sampled, so a short peak can be missed."
        )
        blocks.append(_table(caption, cells))
    rows = {
        step: {
            "commit": (made["commit"] or "unknown")[:12] + " (modified)" * made["modified"],
            "date": made["date"],
            "hardware": "{processor}, {cores} cores, {memory_gib} GiB".format(**made["hardware"]),
        }
        for step, made in {**facts["studies"], "this report": facts}.items()
    }
    made = pd.DataFrame.from_dict(rows, orient="index").rename_axis("step")
    versions = listing(f"{name} {version}" for name, version in facts["packages"].items())
    text = f"Made with {versions}. provenance.json adds the config and the datasets' hashes."
    caption = "The code and the machine at the time when each study's results were collected."
    return [*blocks, _table(caption, made, 4), {"kind": "paragraph", "text": text}]
