from dichotomies.datasets.dataset import Dataset
from dichotomies.files import write_rows
from dichotomies.pipeline.jobs import job
from dichotomies.studies.mental_images.examples import image_intensities

with job(snakemake):
    dataset, params = Dataset.load(snakemake.input[0]), snakemake.params
    write_rows(snakemake.output[0], image_intensities(dataset, params.levels, params.classes))
