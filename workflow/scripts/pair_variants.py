from dichotomies.experiments.sensitivity import pair_with_default
from dichotomies.files import write_rows
from dichotomies.jobs import job

with job(snakemake):
    rows = pair_with_default(snakemake.input.default, snakemake.input.parts, snakemake.params.names)
    write_rows(snakemake.output[0], rows)
