from dichotomies.datasets.dataset import Dataset
from dichotomies.experiments.batches import numbers
from dichotomies.experiments.best_of_k import score_cells
from dichotomies.files import write_rows
from dichotomies.jobs import job

with job(snakemake):
    names, params = snakemake.wildcards, snakemake.params
    folds = numbers(names.get("folds", f"0-{params.folds - 1}"))
    cells = (names.learner, names.methods.split("+"), numbers(names.seeds), folds)
    rows = score_cells(Dataset.load(snakemake.input[0]), *cells, params.folds, params.readings)
    write_rows(snakemake.output[0], rows)
