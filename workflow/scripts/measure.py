"""Calls `params.function` on the prepared dataset, with `params.arguments`.

It returns the rows of the one output, or those of each output by its name.
"""

from pkgutil import resolve_name

from dichotomies.datasets.dataset import Dataset
from dichotomies.files import write_rows
from dichotomies.pipeline.jobs import job

with job(snakemake):
    measure = resolve_name(snakemake.params.function)
    rows = measure(Dataset.load(snakemake.input[0]), **snakemake.params.arguments)
    for name, table in rows.items() if isinstance(rows, dict) else [(0, rows)]:
        write_rows(snakemake.output[name], table)
