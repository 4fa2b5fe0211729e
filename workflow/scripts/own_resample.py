from dichotomies.datasets.dataset import Dataset
from dichotomies.files import write_rows
from dichotomies.pipeline.jobs import job
from dichotomies.studies.own.stability import resampled_trees
from dichotomies.studies.own.winner import read_scores

with job(snakemake):
    dataset, scores = Dataset.load(snakemake.input.dataset), read_scores(snakemake.input.scores)
    write_rows(snakemake.output[0], resampled_trees(dataset, scores, **snakemake.params))
