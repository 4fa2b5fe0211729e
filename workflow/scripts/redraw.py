from pathlib import Path

from dichotomies.pipeline.jobs import job
from dichotomies.pipeline.redrawing import redraw
from dichotomies.pipeline.report_settings import REDRAWN

with job(snakemake):
    params, project = snakemake.params, Path(snakemake.scriptdir).resolve().parents[1]
    redraw(
        Path(params.stored).expanduser(), Path(REDRAWN), params.style, project, snakemake.threads
    )
