from dichotomies.datasets.downloading import download
from dichotomies.pipeline.jobs import logged
from dichotomies.studies.inventory import catalogue

with logged(snakemake.log[0]):
    download(catalogue(), snakemake.output[0], snakemake.params.mirror)
