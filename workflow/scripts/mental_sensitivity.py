from dichotomies.datasets.dataset import Dataset
from dichotomies.files import write_rows
from dichotomies.pipeline.jobs import job
from dichotomies.studies.mental_images.experiment import run_sensitivity

with job(snakemake):
    dataset, params = Dataset.load(snakemake.input[0]), snakemake.params
    rows = run_sensitivity(dataset, params.grid, params.readings, params.variants)
    write_rows(snakemake.output[0], rows)
