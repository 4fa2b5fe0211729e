from dichotomies.datasets.downloading import download
from dichotomies.pipeline.jobs import job

with job(snakemake):
    download(snakemake.params.catalogue, snakemake.output[0], snakemake.params.mirror)
