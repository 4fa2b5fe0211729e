from dichotomies.datasets.dataset import Dataset
from dichotomies.files import write_rows
from dichotomies.pipeline.jobs import job
from dichotomies.studies.beyond.drasiw_variants import run_beyond

with job(snakemake):
    dataset, params = Dataset.load(snakemake.input.dataset), snakemake.params
    rows = run_beyond(dataset, snakemake.input.scores, params.grid, params.f1, params.group)
    write_rows(snakemake.output[0], rows)
