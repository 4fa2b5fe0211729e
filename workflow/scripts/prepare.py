from dichotomies.datasets.prepare import prepare
from dichotomies.pipeline.jobs import job

name, params = snakemake.wildcards.dataset, snakemake.params
with job(snakemake, pinned=[] if name.startswith("own/") else ["tables"]):
    path = snakemake.input[0] if snakemake.input else None
    prepare(name, params.recipe, path, params.folds).save(snakemake.output[0])
