import gc
import sys
from pathlib import Path

from dichotomies.pipeline import job_server

gc.set_threshold(50_000)  # or collecting takes a sixth of the imports' time
# Snakemake has just written this copy of the script, so its date is the job's start.
job_server.run(snakemake.params.job, Path(sys.argv[0]).stat().st_mtime_ns)
gc.freeze()  # so that the exit does not go through every object once more
