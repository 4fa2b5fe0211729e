from dichotomies.datasets.downloading import download
from dichotomies.jobs import job

with job(snakemake):
    download(snakemake.params.catalogue, snakemake.output[0], snakemake.config["mirror"])
