from dichotomies.datasets.dataset import Dataset
from dichotomies.files import write_rows
from dichotomies.pipeline.jobs import job
from dichotomies.studies.mental_images.experiment import run_study

with job(snakemake):
    dataset, params = Dataset.load(snakemake.input[0]), snakemake.params
    tables = run_study(
        dataset, params.grid, params.readings, params.permutations, params.sampled_trees
    )
    for name, rows in tables.items():
        write_rows(snakemake.output[name], rows)
