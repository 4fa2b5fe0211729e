from dichotomies.files import write_rows
from dichotomies.pipeline.jobs import job
from dichotomies.studies.many_classes.problems import domains

with job(snakemake):
    write_rows(snakemake.output[0], domains(snakemake.input, snakemake.params.pins))
