from pathlib import Path

from dichotomies.pipeline.jobs import job
from dichotomies.pipeline.origin import record_origin

with job(snakemake):
    record_origin(snakemake.output[0], project=Path(snakemake.scriptdir).resolve().parents[1])
