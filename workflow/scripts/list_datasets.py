from dichotomies.datasets.fingerprints import inventory
from dichotomies.files import write_rows
from dichotomies.pipeline.jobs import job

with job(snakemake):
    rows = inventory(snakemake.input, snakemake.params.folds, snakemake.params.references)
    write_rows(snakemake.output[0], rows)
