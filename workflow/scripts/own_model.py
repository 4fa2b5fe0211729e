from dichotomies.datasets.dataset import Dataset
from dichotomies.files import write_rows
from dichotomies.pipeline.jobs import job
from dichotomies.studies.own.winner import keep_model, read_scores

with job(snakemake):
    dataset, scores = Dataset.load(snakemake.input.dataset), read_scores(snakemake.input.scores)
    saved = keep_model(dataset, scores, snakemake.output.model, **snakemake.params)
    write_rows(snakemake.output.table, [saved])
