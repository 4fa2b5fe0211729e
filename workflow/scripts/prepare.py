from dichotomies.datasets.prepare import prepare
from dichotomies.pipeline.jobs import job

with job(snakemake):
    path = snakemake.input[0] if snakemake.input else None
    folds = snakemake.config["own"].get("folds", 5)
    dataset = prepare(snakemake.wildcards.dataset, snakemake.params.recipe, path, folds)
    dataset.save(snakemake.output[0])
