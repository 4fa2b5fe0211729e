"""Which methods the study `beyond` runs on which data. Light enough for a Snakefile."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from dichotomies.errors import InputError
from dichotomies.evaluation import plugins
from dichotomies.evaluation.methods import NO_LEARNER, Method
from dichotomies.evaluation.models import MODELS
from dichotomies.studies.study import Config, defaults

KEEL_FOLDS = 5
DRASIW_OPTIONS = "DRASiW options"  # in `beyond.only`, the half that builds on the second paper


class Plan(NamedTuple):
    group: str
    folds: int
    methods: list[Method]


def methods_of(config: Config) -> Iterator[Method]:
    """All that `beyond` offers: its list, and a tree for each heuristic that the user defines."""
    most = config["beyond"]["seeds"]
    trees = {n: {"model": "tree", "options": {"structure": n}} for n in config["heuristics"]}
    for name, line in (config["beyond"]["methods"] | trees).items():
        if not line:
            continue
        is_alone = line["model"] in MODELS and MODELS[line["model"]].takes == "nothing"
        usual = [NO_LEARNER] if is_alone else config["best_of_k"]["learners"]
        for learner in line.get("learners", usual):
            seeds = min(line.get("seeds", most), most)
            method = Method(name, line["model"], learner, line.get("options", {}), seeds=seeds)
            yield replace(
                method, defined=plugins.definitions(config, [learner], [method.heuristic])
            )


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


def plans(config: Config) -> dict[tuple[str, str], Plan]:
    """The settings of each job, by dataset and by learner or `learner+heuristic`.

    A user's heuristic has jobs of its own, so that adding or editing it trains nothing else.
    """
    beyond = config["beyond"]
    methods = [m for m in methods_of(config) if not beyond["only"] or m.name in beyond["only"]]
    confirmed = [*beyond["confirmation_methods"], *config["heuristics"]]
    found: dict[tuple[str, str], Plan] = {}
    for dataset, group, folds in _datasets(config):
        for method in methods:
            if group != "confirmation" or method.name in confirmed:
                job = dataset, "+".join([method.learner, *method.defined["heuristics"]])
                found.setdefault(job, Plan(group, folds, [])).methods.append(method)
    return found


def check_methods(config: Config) -> None:
    bundled = [
        (line["model"], line.get("options")) for line in defaults()["beyond"]["methods"].values()
    ]
    for name in config["heuristics"]:
        if config["beyond"]["methods"].get(name):
            raise InputError(
                f"Bad config at heuristics.{name}: beyond.methods has that name. Choose another."
            )
    methods = [*methods_of(config)]
    known = [*dict.fromkeys(method.name for method in methods), DRASIW_OPTIONS]
    for name in config["beyond"]["only"] or []:
        if name not in known:
            raise InputError(
                f"Bad config at beyond.only: no method {name!r}. There are {', '.join(known)}."
            )
    for method in methods:
        place = f"beyond.methods.{method.name}.options"
        if method.heuristic:
            plugins.check_heuristic_name(method.heuristic, config, place)
        # Trying takes scikit-learn, which is slow to import.
        if method.options and (method.model, method.options) not in bundled:
            method.try_out(place)
