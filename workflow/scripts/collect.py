from dichotomies.files import concatenate
from dichotomies.pipeline.jobs import job

with job(snakemake):
    for name, table in [*snakemake.output.items()] or [(None, snakemake.output[0])]:
        concatenate(table, snakemake.input[name] if name else snakemake.input)
