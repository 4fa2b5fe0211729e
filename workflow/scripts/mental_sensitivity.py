from dichotomies.datasets.dataset import Dataset
from dichotomies.experiments.mental_study import run_sensitivity
from dichotomies.files import write_rows
from dichotomies.jobs import job

with job(snakemake):
    dataset, params = Dataset.load(snakemake.input[0]), snakemake.params
    rows = run_sensitivity(dataset, params.grid, params.readings, params.variants)
    write_rows(snakemake.output[0], rows)
