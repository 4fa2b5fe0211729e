"""Where a run's time went and what measured its results, from the facts of provenance.json."""

from typing import Any

import pandas as pd

from dichotomies.report.model import Block, Panel, Paragraph, Table
from dichotomies.report.pages import Section
from dichotomies.report.tables import Column, column_table
from dichotomies.report.text import counted, in_words, listing

Facts = dict[str, Any]
_TITLE = "Time and provenance"


def closing_section(facts: Facts) -> Section:
    machine = "{processor}, {cores} cores, {memory_gib} GiB"
    rows = [
        [step, _code(made), made["date"], machine.format(**made["hardware"])]
        for step, made in (_origins(facts) | {"this report": facts}).items()
    ]
    panel = Panel("", ["step", "code", "date", "hardware"], rows, text_columns=4)
    caption = "The code and the machine at the time when each study's results were collected."
    versions = listing(f"{name} {version}" for name, version in facts["packages"].items())
    text = (
        f"This report was drawn with {versions}. The results' provenance.json has the versions "
        "that measured them, the config and the datasets' hashes."
    )
    origins = Table("origins", caption, pd.DataFrame(), [panel], folded=True)
    return Section("provenance", _TITLE, [origins, *_time(facts), Paragraph(text)])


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


def _time(facts: Facts) -> list[Block]:
    if not facts["rules"]:
        return []
    rules = pd.DataFrame.from_dict(facts["rules"], orient="index").rename_axis("rule")
    headings = ["jobs", "wall seconds", "CPU seconds", "longest job (s)", "peak MiB"]
    columns = [Column(*pair, "{:,.0f}".format) for pair in zip(headings, rules, strict=True)]
    rules["share"] = rules["seconds"] / rules["seconds"].sum()
    caption = (
        f"Where the time went, from the rules' benchmarks: {rules['seconds'].sum() / 60:,.1f} "
        f"minutes summed over jobs, and {facts['cpu_seconds'] / 60:,.1f} CPU-minutes. "
        "Older runs only sampled the memory, and may have missed a short peak."
    )
    return [
        column_table(
            "time", caption, rules, [*columns, Column("share of wall time", "share", ".1%")]
        )
    ]
