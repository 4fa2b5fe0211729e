from pathlib import Path

from dichotomies.pipeline.jobs import job
from dichotomies.studies.drawing import draw_study

with job(snakemake):
    results = Path(snakemake.input[0]).parents[1]
    published = Path(snakemake.input.published[0]).parent
    draw_study(snakemake.params.study, results, snakemake.params.config, published)
