from functools import partial

from dichotomies.pipeline.jobs import logged
from dichotomies.pipeline.verification import verify

with logged(snakemake.log[0]):
    params = snakemake.params
    verify(params.stored, params.mirror, params.seed, partial(print, flush=True), params.trust)
