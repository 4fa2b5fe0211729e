from dichotomies.datasets.dataset import Dataset
from dichotomies.experiments.mental_examples import scored_splits
from dichotomies.files import write_rows
from dichotomies.jobs import job

with job(snakemake):
    dataset, params = Dataset.load(snakemake.input[0]), snakemake.params
    write_rows(snakemake.output[0], scored_splits(dataset, params.levels, params.readings))
