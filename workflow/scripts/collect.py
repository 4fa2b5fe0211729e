from dichotomies.files import concatenate
from dichotomies.pipeline.jobs import job

with job(snakemake):
    concatenate(snakemake.output[0], snakemake.input)
