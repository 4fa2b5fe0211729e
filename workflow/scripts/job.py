import gc
import sys
from pathlib import Path

from dichotomies.pipeline.jobs import logged, run

gc.set_threshold(20_000)  # the collector would walk numba's and pandas' objects again and again
with logged(snakemake):
    # Snakemake has just written this copy of the script, so its date is the job's start.
    run(snakemake.params.job, Path(sys.argv[0]).stat().st_mtime_ns)
gc.freeze()  # and once more on the way out
