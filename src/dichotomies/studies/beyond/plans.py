"""Which methods the study `beyond` runs on which data. Light enough for a Snakefile."""

from collections.abc import Iterator
from typing import Any

from dichotomies.evaluation import plugins

Config = dict[str, Any]
KEEL_FOLDS = 5
DRASIW_OPTIONS = "DRASiW options"  # in `beyond.only`, the half that builds on the second paper
HEURISTIC_OPTION = {"tree": "structure", "ensemble": "heuristic"}


def heuristic_of(method: Config) -> str | None:
    given = method.get("options", {}).get(HEURISTIC_OPTION.get(method["model"]))
    return given if isinstance(given, str) else None


def methods_of(config: Config) -> Config:
    """All that `beyond` offers: its list, and a tree for each heuristic that the user defines."""
    listed = {name: method for name, method in config["beyond"]["methods"].items() if method}
    trees = {n: {"model": "tree", "options": {"structure": n}} for n in config["heuristics"]}
    return listed | trees


def drasiw_datasets(config: Config) -> list[str]:
    only = config["beyond"]["only"]
    return config["mental_images"]["datasets"] if not only or DRASIW_OPTIONS in only else []


def _datasets(config: Config) -> Iterator[tuple[str, str, int]]:
    """Each dataset with its group and its number of folds."""
    first, beyond = config["best_of_k"], config["beyond"]
    own = [f"own/{name}" for name in config["own"]["datasets"]]
    for dataset in own:
        yield dataset, "own", config["own"]["folds"]
    for dataset in [d for d in first["datasets"] if d not in own]:
        group = "development" if dataset in beyond["development"] else "held_out"
        yield dataset, group, first["folds"]
    for dataset in [d for d in beyond["confirmation"] if d not in first["datasets"] + own]:
        yield dataset, "confirmation", KEEL_FOLDS


def plans(config: Config) -> dict[tuple[str, str], Config]:
    """The settings of each job, by dataset and by learner or `learner+heuristic`.

    A user's heuristic has jobs of its own, so that adding or editing it trains nothing else.
    """
    beyond = config["beyond"]
    methods = methods_of(config)
    if beyond["only"]:
        methods = {name: method for name, method in methods.items() if name in beyond["only"]}
    confirmed = [*beyond["confirmation_methods"], *config["heuristics"]]
    found: dict[tuple[str, str], Config] = {}
    for dataset, group, folds in _datasets(config):
        for name, method in methods.items():
            if group == "confirmation" and name not in confirmed:
                continue
            theirs = [h for h in config["heuristics"] if h == heuristic_of(method)]
            for learner in method.get("learners", config["best_of_k"]["learners"]):
                plan = {"group": group, "folds": folds, "seeds": beyond["seeds"]}
                plan |= {"defined": plugins.definitions(config, [learner], theirs), "methods": {}}
                job = (dataset, "+".join([learner, *theirs]))
                found.setdefault(job, plan)["methods"][name] = method
    return found
