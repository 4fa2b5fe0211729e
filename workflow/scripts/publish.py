from pathlib import Path

from dichotomies.pipeline.jobs import job
from dichotomies.pipeline.publishing import publish

with job(snakemake):
    results = Path(snakemake.input[0]).parent
    publish(results, snakemake.params.config, snakemake.params.studies, Path("docs/replication"))
