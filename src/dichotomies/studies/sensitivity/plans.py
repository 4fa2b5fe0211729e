"""The jobs that explain the printed RPND column. Light enough for a Snakefile."""

from typing import Any

from dichotomies.studies.protocol import PROTOCOL

Config = dict[str, Any]
SMALL_POOL = {"random_trees": 10, "rpnd_trees": 5}


def papers_learners(config: Config) -> list[str]:
    """The printed column has no other."""
    printed = PROTOCOL["best_of_k"]["learners"]
    return [name for name in config["best_of_k"]["learners"] if name in printed]


def chain_jobs(config: Config) -> list[dict[str, str]]:
    """The wildcards of each job. liblinear is a solver of logistic regression only."""
    return [
        {"dataset": dataset, "learner": learner, "solver": solver}
        for dataset in config["best_of_k"]["datasets"]
        for learner in papers_learners(config)
        for solver in ("default", "liblinear")
        if solver == "default"
        or (learner == "logistic" and dataset in config["sensitivity"]["chain"]["liblinear"])
    ]


def timing_pool(config: Config) -> dict[str, int]:
    return {key: min(most, config["best_of_k"]["timing"][key]) for key, most in SMALL_POOL.items()}
