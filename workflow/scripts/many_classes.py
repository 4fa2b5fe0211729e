from dichotomies.files import write_rows
from dichotomies.pipeline.jobs import job
from dichotomies.studies.many_classes.experiment import compare
from dichotomies.studies.many_classes.problems import load

with job(snakemake):
    names = snakemake.wildcards
    problem = load(names.dataset, snakemake.input, snakemake.params.pins)
    tables = compare(names.dataset.split("/")[1], problem, names.method, snakemake.params.seeds)
    for table, rows in tables.items():
        write_rows(snakemake.output[table], rows)
