from dichotomies.datasets.prepare import prepare
from dichotomies.pipeline.jobs import job

name, params = snakemake.wildcards.dataset, snakemake.params
with job(snakemake, pinned=[] if name.startswith("own/") else ["tables"]):
    path = snakemake.input[0] if snakemake.input else None
    if params.folds:  # the methods are to be ranked on it
        from dichotomies.own.dependence_checks import examined

        dataset = examined(name.removeprefix("own/"), params.recipe, path, params.folds)
    else:
        dataset = prepare(name, params.recipe, path)
    dataset.save(snakemake.output[0])
