from dichotomies.datasets.dataset import Dataset
from dichotomies.files import write_rows
from dichotomies.pipeline.jobs import job
from dichotomies.studies.best_of_k.timing import time_trees

with job(snakemake):
    dataset, params = Dataset.load(snakemake.input[0]), snakemake.params
    rows = time_trees(
        dataset, snakemake.wildcards.learner, params.folds, params.one_hot, params.pool
    )
    write_rows(snakemake.output[0], rows)
