from pathlib import Path

from dichotomies.pipeline.jobs import job
from dichotomies.pipeline.redrawing import write_report

with job(snakemake):
    results, project = (
        Path(snakemake.output[0]).parent,
        Path(snakemake.scriptdir).resolve().parents[1],
    )
    write_report(results, snakemake.params.config, snakemake.params.studies, project)
