import os
from pathlib import Path

from dichotomies.experiments.stamps import code_hash

PROJECT = Path(workflow.basedir)
RESULTS = f"results/{config['run']}"
LOGS = f"logs/{config['run']}"
BENCHMARKS = f"{RESULTS}/benchmarks"
PREPARED = f"data/prepared/{config['run']}/{{dataset}}.npz"

OWN = dict(config["own"]["datasets"])
if config["mental_images"]["alzheimer"]:
    OWN["alzheimer"] = {"path": config["mental_images"]["alzheimer"]}
    config["mental_images"]["datasets"].append("own/alzheimer")
STUDIES = ["best-of-k", "mental-images"]


wildcard_constraints:
    dataset=r"(builtin|openml|keel|own)/[^/]+",
    learner="cart|logistic",


def growing(first_request):
    """A resource request that doubles with each retry."""
    return lambda wildcards, attempt: first_request * 2 ** (attempt - 1)
