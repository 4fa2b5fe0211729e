from pathlib import Path

from dichotomies.pipeline.jobs import logged
from dichotomies.pipeline.redrawing import redraw
from dichotomies.pipeline.report_settings import REDRAWN

with logged(snakemake.log[0]):
    redraw(snakemake.params.stored, Path(REDRAWN), snakemake.params.style, snakemake.threads)
