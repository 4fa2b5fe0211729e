from dichotomies.files import write_rows
from dichotomies.pipeline.jobs import job
from dichotomies.studies.sensitivity.pairing import pair_with_default

with job(snakemake):
    rows = pair_with_default(snakemake.input.default, snakemake.input.parts, snakemake.params.names)
    write_rows(snakemake.output[0], rows)
