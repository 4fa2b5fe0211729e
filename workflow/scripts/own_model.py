from dichotomies.datasets.dataset import Dataset
from dichotomies.files import write_rows
from dichotomies.own.final_model import conclude, read_scores
from dichotomies.pipeline.jobs import job

with job(snakemake, may_write=[snakemake.params.path]):
    dataset, scores = Dataset.load(snakemake.input.dataset), read_scores(snakemake.input.scores)
    for table, rows in conclude(dataset, scores, **snakemake.params).items():
        write_rows(snakemake.output[table], rows)
