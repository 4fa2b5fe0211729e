import sys
from pathlib import Path

from dichotomies.pipeline.jobs import logged, run

with logged(snakemake):
    # Snakemake has just written this copy of the script, so its date is the job's start.
    run(snakemake.params.job, Path(sys.argv[0]).stat().st_mtime_ns)
