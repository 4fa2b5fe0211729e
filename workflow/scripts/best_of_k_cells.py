from dichotomies.datasets.dataset import Dataset
from dichotomies.files import write_rows
from dichotomies.pipeline.jobs import job
from dichotomies.studies.best_of_k.batches import numbers
from dichotomies.studies.best_of_k.cells import score_cells

with job(snakemake):
    names, params = snakemake.wildcards, snakemake.params
    folds = numbers(names.get("folds", f"0-{params.folds - 1}"))
    cells = (names.learner, params.methods, numbers(names.seeds), folds)
    dataset = Dataset.load(snakemake.input[0])
    rows = score_cells(dataset, *cells, params.folds, params.readings, params.defined)
    write_rows(snakemake.output[0], rows)
