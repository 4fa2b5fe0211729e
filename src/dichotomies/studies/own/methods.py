"""The methods that are ranked on a user's data. Light enough for a Snakefile."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from dichotomies.errors import InputError
from dichotomies.evaluation import plugins
from dichotomies.evaluation.methods import Method, title_of
from dichotomies.seeds import seed_for
from dichotomies.studies.study import Config

MODELS = "models"  # the folder of saved models in a run's results
SCALED = "logistic-scaled"
MAJORITY = Method("majority class", "majority")

_LOCAL_SEARCH = Method("local search", "tree", options={"structure": "local_search"})
# The best of the comparison beyond the papers. Local search is not offered to other learners:
# it judges them on held-out rows, which know nothing of groups.
_BEYOND_THE_PAPERS = {
    "cart": [
        _LOCAL_SEARCH,
        Method("best 10 of 20", "ensemble", options={"heuristic": "uniform", "k": 20}),
    ],
    SCALED: [
        _LOCAL_SEARCH,
        Method("10 k-means", "ensemble", options={"heuristic": "kmeans"}),
        Method("30 best splits", "ensemble", options={"heuristic": "best_split", "n_trees": 30}),
    ],
    "logistic": [],
}
_FOR_OTHER_LEARNERS = [Method("10 RPND", "ensemble", options={"heuristic": "random_pair"})]


class Plan(NamedTuple):
    methods: list[Method]
    folds: int
    max_minutes: int
    max_memory_gb: int


def seed_of(*number: object) -> int:
    """The same for every dataset, so that renaming a file changes nothing."""
    return seed_for("own", *number)


def _trees(config: Config) -> Iterator[Method]:
    first = config["best_of_k"]
    papers = [Method(f"Bo{k}", "best_of_k", options={"k": k}) for k in first["k"]]
    papers += [Method("RPND", "tree", options={"structure": "random_pair"})]
    names = dict.fromkeys([*first["heuristics"], *config["heuristics"]])
    further = [Method(name, "tree", options={"structure": name}) for name in names]
    for label in [*first["learners"], *[SCALED] * ("logistic" in first["learners"])]:
        learner, scaled = ("logistic", True) if label == SCALED else (label, False)
        for method in [*papers, *_BEYOND_THE_PAPERS.get(label, _FOR_OTHER_LEARNERS), *further]:
            defined = plugins.definitions(config, [learner], [method.heuristic])
            yield replace(
                method,
                learner=learner,
                scaled=scaled,
                seeds=config["own"]["seeds"],
                defined=defined,
            )


def methods(config: Config) -> list[Method]:
    second = config["mental_images"]
    bleaching = {"bleaching": second["readings"]["bleaching"]}
    return [
        *_trees(config),
        Method("rDAB_r", "drasiw", "drasiw", bleaching, grid=second["grid"]),
        Method("H_rDAB_r", "hierarchical", "drasiw", bleaching, grid=second["grid"]),
        Method("multinomial", "multinomial", "logistic", scaled=True),
        Method("random forest", "forest", "forest"),
        Method("gradient boosting", "boosting", "boosting"),
        MAJORITY,
    ]


def plans(config: Config) -> dict[str, Plan]:
    """Each job's share. A further heuristic has its own, so that adding one retrains no other."""
    limits = [config["own"][key] for key in Plan._fields[1:]]
    further = {*config["best_of_k"]["heuristics"], *config["heuristics"]}
    found: dict[str, Plan] = {}
    for method in methods(config):
        job = "+".join(method.key) if method.name in further else method.key[0]
        found.setdefault(job, Plan([], *limits)).methods.append(method)
    return found


def named(wanted: str | None, models: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    """A name without its learner stands for that method under any learner."""
    return [
        (learner, name)
        for learner, name in models
        if not wanted or wanted.casefold() in (name.casefold(), f"{name} ({learner})".casefold())
    ]


def check_method(config: Config) -> None:
    """Refuse an unknown `own.method` before anything is trained."""
    known, wanted = [method.key for method in methods(config)], config["own"]["method"]
    if not named(wanted, known):
        names = ", ".join(repr(title_of(*model)) for model in known)
        raise InputError(f"There is no method {wanted!r} to save. Choose from {names}.")
