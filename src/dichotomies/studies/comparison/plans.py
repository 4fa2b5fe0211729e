"""Which methods the studies `beyond` and `own` run on which data. Light enough for a Snakefile."""

from collections.abc import Iterator
from typing import Any

Config = dict[str, Any]
KEEL_FOLDS = 5


def _papers_methods(config: Config) -> Config:
    second = config["mental_images"]
    options = {"bleaching": second["readings"]["bleaching"]}
    drasiw = {"learners": ["drasiw"], "grid": second["grid"], "options": options, "seeds": 1}
    return {
        **{f"Bo{k}": {"model": "best_of_k", "options": {"k": k}} for k in config["best_of_k"]["k"]},
        "RPND": {"model": "tree", "options": {"structure": "random_pair"}},
        "rDAB_r": {"model": "flat", **drasiw},
        "H_rDAB_r": {"model": "hierarchical", **drasiw},
    }


def _datasets(config: Config, study: str) -> Iterator[tuple[str, str, int]]:
    """Each dataset with its group and its number of folds."""
    first, beyond = config["best_of_k"], config["beyond"]
    own = [f"own/{name}" for name in config["own"]["datasets"]]
    for dataset in own:
        yield dataset, "own", config["own"]["folds"]
    if study == "beyond":
        for dataset in [d for d in first["datasets"] if d not in own]:
            yield (
                dataset,
                "development" if dataset in beyond["development"] else "held_out",
                first["folds"],
            )
        for dataset in [d for d in beyond["confirmation"] if d not in first["datasets"] + own]:
            yield dataset, "confirmation", KEEL_FOLDS


def plans(config: Config, study: str) -> dict[tuple[str, str], Config]:
    """The settings of each job, by dataset and learner."""
    methods = config["beyond"]["methods"] if study == "beyond" else _papers_methods(config)
    found: dict[tuple[str, str], Config] = {}
    for dataset, group, folds in _datasets(config, study):
        for name, method in methods.items():
            if method and (
                group != "confirmation" or name in config["beyond"]["confirmation_methods"]
            ):
                for learner in method.get("learners", config["best_of_k"]["learners"]):
                    plan = {
                        "group": group,
                        "folds": folds,
                        "seeds": config[study]["seeds"],
                        "methods": {},
                    }
                    found.setdefault((dataset, learner), plan)["methods"][name] = method
    return found
