from dichotomies.datasets.dataset import Dataset
from dichotomies.files import write_rows
from dichotomies.pipeline.jobs import job
from dichotomies.studies.best_of_k.density import score_random_trees

with job(snakemake):
    dataset, params = Dataset.load(snakemake.input[0]), snakemake.params
    rows = score_random_trees(dataset, snakemake.wildcards.learner, params.trees, params.readings)
    write_rows(snakemake.output[0], rows)
