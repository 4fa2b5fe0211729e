from pathlib import Path

from dichotomies.pipeline.bundle import write_bundle
from dichotomies.pipeline.jobs import logged

with logged(snakemake.log[0]):
    results, params = Path(snakemake.input[0]).parent, snakemake.params
    write_bundle(results, params.config, params.jobs, results / "bundle.zip")
    print(f"The bundle is {(results / 'bundle.zip').absolute()}")
