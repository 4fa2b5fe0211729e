from pathlib import Path

from dichotomies.pipeline.jobs import logged
from dichotomies.pipeline.publishing import publish

with logged(snakemake.log[0]):
    params = snakemake.params
    results = Path("results", params.config["run"])
    publish(results, params.config, params.parts, params.measuring, jobs=snakemake.threads)
