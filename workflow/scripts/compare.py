from dichotomies.datasets.dataset import Dataset
from dichotomies.files import write_rows
from dichotomies.pipeline.jobs import job
from dichotomies.studies.comparison.experiment import compare

with job(snakemake):
    dataset = Dataset.load(snakemake.input[0])
    for name, rows in compare(dataset, snakemake.wildcards.learner, snakemake.params.plan).items():
        write_rows(snakemake.output[name], rows)
