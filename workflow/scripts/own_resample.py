from dichotomies.datasets.dataset import Dataset
from dichotomies.files import write_rows
from dichotomies.own.final_model import read_scores
from dichotomies.own.stability import resampled_trees
from dichotomies.pipeline.jobs import job

with job(snakemake):
    dataset, scores = Dataset.load(snakemake.input.dataset), read_scores(snakemake.input.scores)
    for table, rows in resampled_trees(dataset, scores, **snakemake.params).items():
        write_rows(snakemake.output[table], rows)
