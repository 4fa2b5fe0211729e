from functools import partial

from dichotomies.pipeline.jobs import job
from dichotomies.pipeline.verification import verify

with job(snakemake):
    params, say = snakemake.params, partial(print, flush=True)
    verify(params.folder, params.catalogue, params.mirror, params.seed, say, params.trust)
