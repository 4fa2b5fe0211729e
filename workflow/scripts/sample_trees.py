from dichotomies.files import write_rows
from dichotomies.pipeline.jobs import job
from dichotomies.studies.sensitivity.sampler import count_trees, time_sampler

with job(snakemake):
    write_rows(snakemake.output.times, time_sampler())
    write_rows(snakemake.output.counts, count_trees())
