"""From a finished full run: estimate wall time by cores."""

from pathlib import Path

import numpy as np

from dichotomies.pipeline.provenance import read_benchmarks

ALONE = "best_of_k_times"
PAPERS = [ALONE, "best_of_k_cells", "best_of_k_density", "mental_study"]


def makespan(seconds: np.ndarray, cores: int) -> float:
    """The longest job goes to the first free core, and so on."""
    busy = np.zeros(cores)
    for job in np.sort(seconds)[::-1]:
        busy[busy.argmin()] += job
    return busy.max()


jobs = read_benchmarks(Path("results/papers")).reset_index()
print(jobs.groupby("rule")[["s", "max_rss"]].max())

papers = jobs[jobs["rule"].isin(PAPERS)]
timed, others = (
    papers["cpu_time"][(papers["rule"] == ALONE) == wanted] for wanted in (True, False)
)
for cores in (2, 16, 64):
    minutes = makespan(others.to_numpy(), cores) / 60
    print(
        f"{cores} cores: {minutes:.0f} min, and {timed.sum() / 60:.0f} min for Table 3 on one node"
    )
