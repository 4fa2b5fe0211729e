import sys
from pathlib import Path

from dichotomies.pipeline import config as settings
from dichotomies.pipeline import progress
from dichotomies.studies.best_of_k import batches
from dichotomies.pipeline.code_hash import code_hash, learner_hash
from dichotomies.errors import InputError
from dichotomies.report.outputs import list_benchmarks

PROJECT = Path(workflow.basedir)
try:
    config.update(settings.checked(config, PROJECT))
except InputError as error:
    raise SystemExit(error) from None

RESULTS = f"results/{config['run']}"
LOGS = f"logs/{config['run']}"
BENCHMARKS = f"{RESULTS}/benchmarks"
PREPARED = f"data/prepared/{config['run']}/{{dataset}}.npz"
OWN = settings.own_datasets(config)
# Snakemake tells a Snakefile nothing about its targets, hence the command line.
STUDIES = settings.studies(config, sys.argv, RESULTS)


wildcard_constraints:
    dataset=r"(builtin|openml|keel|own)/[^/]+",
    learner="cart|logistic",
    methods=r"(Bo[1-9]\d*|RPND)(\+(Bo[1-9]\d*|RPND))*",
    seeds=batches.SPAN,
    folds=batches.SPAN,


def growing(first_request):
    """A resource request that doubles with each retry."""
    return lambda wildcards, attempt: first_request * 2 ** (attempt - 1)
