from pathlib import Path

from dichotomies.pipeline.jobs import job
from dichotomies.pipeline.publishing import publish

with job(snakemake):
    params, project = snakemake.params, Path(snakemake.scriptdir).resolve().parents[1]
    results = Path(params.results)
    publish(results, params.config, params.parts, params.timed, project, jobs=snakemake.threads)
