from dichotomies.datasets.dataset import Dataset
from dichotomies.experiments.comparison import compare
from dichotomies.files import write_rows
from dichotomies.jobs import job

with job(snakemake):
    dataset = Dataset.load(snakemake.input[0])
    for name, rows in compare(dataset, snakemake.wildcards.learner, snakemake.params.plan).items():
        write_rows(snakemake.output[name], rows)
