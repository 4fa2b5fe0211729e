from dichotomies.datasets.dataset import Dataset
from dichotomies.experiments.mental_examples import image_intensities
from dichotomies.files import write_rows
from dichotomies.jobs import job

with job(snakemake):
    dataset, params = Dataset.load(snakemake.input[0]), snakemake.params
    write_rows(snakemake.output[0], image_intensities(dataset, params.levels, params.classes))
