from pathlib import Path

from dichotomies.jobs import job
from dichotomies.reporting.origin import record_origin

with job(snakemake):
    record_origin(snakemake.output[0], project=Path(snakemake.scriptdir).resolve().parents[1])
