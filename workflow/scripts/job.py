import gc
import sys
from pathlib import Path

from dichotomies.pipeline.jobs import logged, run

gc.set_threshold(50_000)  # or collecting takes a sixth of the imports' time
with logged(snakemake):
    # Snakemake has just written this copy of the script, so its date is the job's start.
    run(snakemake.params.job, Path(sys.argv[0]).stat().st_mtime_ns)
gc.freeze()  # so that the exit does not go through every object once more
