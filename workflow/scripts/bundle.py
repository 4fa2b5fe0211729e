from pathlib import Path

from dichotomies.pipeline.bundle import write_bundle
from dichotomies.pipeline.jobs import job

with job(snakemake):
    results = Path(snakemake.input[0]).parent
    write_bundle(results, snakemake.params.config, results / "bundle.zip")
    print(f"The bundle is {(results / 'bundle.zip').absolute()}")
