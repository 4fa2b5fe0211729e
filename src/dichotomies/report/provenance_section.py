"""Where a run's time went and what measured its results, from the facts of provenance.json."""

from dataclasses import asdict
from typing import Any

import pandas as pd

from dichotomies.report.model import Panel
from dichotomies.report.pages import Block, Section
from dichotomies.report.text import counted, in_words, listing, number

Facts = dict[str, Any]
_TITLE = "Time and provenance"


def closing_section(facts: Facts) -> Section:
    rows = {
        step: {
            "code": _code(made),
            "date": made["date"],
            "hardware": "{processor}, {cores} cores, {memory_gib} GiB".format(**made["hardware"]),
        }
        for step, made in (_origins(facts) | {"this report": facts}).items()
    }
    made = pd.DataFrame.from_dict(rows, orient="index").rename_axis("step")
    caption = "The code and the machine at the time when each study's results were collected."
    versions = listing(f"{name} {version}" for name, version in facts["packages"].items())
    text = (
        f"This report was drawn with {versions}. The results' provenance.json has the versions "
        "that measured them, the config and the datasets' hashes."
    )
    blocks = [_table(caption, made, 4), *_time(facts), {"kind": "paragraph", "text": text}]
    return Section.of("provenance", _TITLE, blocks)


def measured_by(facts: Facts) -> str:
    """As "commit 1a2b3c4d5e6f on 2026-01-31", naming the studies where they differ in that."""
    steps: dict[str, list[str]] = {}
    for study, made in facts["studies"].items():
        steps.setdefault(f"{_code(made)} on {made['date']}", []).append(study)
    text = in_words(
        f"{code} ({listing(names)})" if len(steps) > 1 else code for code, names in steps.items()
    )
    apart = len(_origins(facts)) - len(facts["studies"])
    return f"{text}, but for {counted(apart, 'table')} listed under “{_TITLE}”" if apart else text


def _origins(facts: Facts) -> dict[str, Facts]:
    """Each study's origin, then those of its tables that were published apart from it."""
    origins = {}
    for study, made in facts["studies"].items():
        origins[study] = made
        origins |= {f"{study}/{name}": own for name, own in made.get("tables", {}).items()}
    return origins


def _code(made: Facts) -> str:
    if not made["commit"]:
        return f"version {made['packages']['dichotomies']} (commit unknown)"
    return f"commit {made['commit'][:12]}" + " (modified)" * made["modified"]


def _table(caption: str, cells: pd.DataFrame, text_columns: int = 1) -> Block:
    panel = asdict(Panel.of(cells)) | {"text_columns": text_columns}
    texts = {"label": "", "caption": caption, "marking": ""}
    return {"kind": "table", **texts, "panels": [panel], "folded": True}


def _time(facts: Facts) -> list[Block]:
    if not facts["rules"]:
        return []
    rules = pd.DataFrame.from_dict(facts["rules"], orient="index").rename_axis("rule")
    cells = rules.map("{:,.0f}".format)
    cells.columns = ["jobs", "wall seconds", "CPU seconds", "longest job (s)", "peak MiB"]
    shares = rules["seconds"] / rules["seconds"].sum()
    cells["share of wall time"] = shares.map(lambda share: number(share, ".1%"))
    caption = (
        f"Where the time went, from the rules' benchmarks: {rules['seconds'].sum() / 60:,.1f} "
        f"minutes summed over jobs, and {facts['cpu_seconds'] / 60:,.1f} CPU-minutes. "
        "Memory is sampled, so a short peak can be missed."
    )
    return [_table(caption, cells)]
