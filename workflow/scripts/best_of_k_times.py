from dichotomies.datasets.dataset import Dataset
from dichotomies.experiments.timing import time_trees
from dichotomies.files import write_rows
from dichotomies.jobs import job

with job(snakemake):
    dataset, params = Dataset.load(snakemake.input[0]), snakemake.params
    rows = time_trees(
        dataset, snakemake.wildcards.learner, params.folds, params.one_hot, params.pool
    )
    write_rows(snakemake.output[0], rows)
