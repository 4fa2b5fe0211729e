"""From a finished run of both papers: its wall time on more cores, by its jobs' CPU times.

A job starts when its inputs and a core are there, the longest first. Downloads are left out.
"""

import heapq
import json
from pathlib import Path

import pandas as pd

from dichotomies.pipeline.records import record_path

STARTING = 0.1  # seconds in which Snakemake starts one job and no other
RUN = "papers"


def timed(record: Path) -> dict:
    benchmark = Path(str(record).replace("/records/", "/benchmarks/")).with_suffix(".tsv")
    seconds = pd.read_csv(benchmark, sep="\t")["cpu_time"].item()
    return json.loads(record.read_bytes()) | {"cpu_seconds": seconds}


last = timed(record_path(f"logs/{RUN}/report_page.log"))
records = [*map(timed, Path(f"results/{RUN}/records").rglob("*.json"))]
maker = {file: record for record in records for file in record["outputs"]}
jobs, queue = {}, [last]
for record in queue:
    if id(record) not in jobs:
        jobs[id(record)] = record
        queue += [maker[file] for file in record["inputs"]]


def minutes(cores: int) -> float:
    waiting = sorted(jobs.values(), key=lambda job: (bool(job["inputs"]), -job["cpu_seconds"]))
    now, made, running = 0.0, set(), []
    while waiting or running:
        ready = next((job for job in waiting if made >= job["inputs"].keys()), None)
        if ready and len(running) < cores:
            waiting.remove(ready)
            now += STARTING
            heapq.heappush(running, (now + ready["cpu_seconds"], id(ready)))
        else:
            end, done = heapq.heappop(running)
            now, made = max(now, end), made | jobs[done]["outputs"].keys()
    return now / 60


seconds = [job["cpu_seconds"] for job in jobs.values()]
print(f"{len(jobs)} jobs, {sum(seconds) / 60:.1f} CPU-minutes, the longest {max(seconds):.0f} s")
for cores in (2, 16, 64):
    print(f"{cores} cores: {minutes(cores):.1f} minutes")
