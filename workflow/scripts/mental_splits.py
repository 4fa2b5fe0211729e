from dichotomies.datasets.dataset import Dataset
from dichotomies.files import write_rows
from dichotomies.pipeline.jobs import job
from dichotomies.studies.mental_images.examples import scored_splits

with job(snakemake):
    dataset, params = Dataset.load(snakemake.input[0]), snakemake.params
    write_rows(snakemake.output[0], scored_splits(dataset, params.levels, params.readings))
