"""The workflow's jobs without Snakemake: each one runs whose record does not hold."""

import json
import time
from pathlib import Path

from dichotomies.pipeline import jobs
from dichotomies.pipeline.origin import record_origin
from dichotomies.pipeline.planning import Planner
from dichotomies.pipeline.provenance import PROVENANCE, provenance
from dichotomies.studies.registry import STUDIES

PAPERS = ("best-of-k", "mental-images")


def _tables(planner, studies):
    return [planner.stored(STUDIES[s], table) for s in studies for table in STUDIES[s].inputs]


def stale_jobs(config, studies=PAPERS):
    planner = Planner(config)
    return [job for job in planner.leading_to(_tables(planner, studies)) if not planner.holds(job)]


def run_jobs(config, studies=PAPERS, failing=None):
    """Gives the jobs that ran. `failing` picks the one of them that dies, and ends the run."""
    stale = stale_jobs(config, studies)
    dying = failing(stale) if failing and stale else None
    for job in stale:
        for output in job.outputs:
            Path(output).unlink(missing_ok=True)
        if job is dying:
            break
        jobs.run(job, time.time_ns())
    return stale


def finish(config, studies=PAPERS):
    """The run as `verify`, `reuse` and `redraw` read it."""
    run_jobs(config, studies)
    planner, folder = Planner(config), Path("results", config["run"])
    for study in studies:
        record_origin(folder / study / "origin.json")
    names = [job.name for job in planner.leading_to(_tables(planner, studies))]
    (folder / PROVENANCE).write_text(json.dumps(provenance(folder, config, studies, names)))
    return folder


def stored_tables(config, studies=PAPERS):
    """The text of each one but the times."""
    names = [f"{study}/{table}" for study in studies for table in STUDIES[study].inputs]
    folder = Path("results", config["run"])
    return {name: (folder / f"{name}.csv").read_text() for name in names if "times" not in name}
