"""The methods that are ranked on a user's data. Light enough for a Snakefile."""

from typing import Any

from dichotomies.errors import InputError
from dichotomies.evaluation import plugins

Config = dict[str, Any]
# `model` and, if need be, `options`, `scaled`, `grid` and `seeds`. A tree has its learner's name
# as `base`, and under `defined` the user's definitions that it needs.
Method = dict[str, Any]
MODELS = "models"  # the folder of saved models in a run's results
SCALED = "logistic-scaled"
MAJORITY = ("none", "majority class")
FOREST = ("forest", "random forest")
BOOSTING = ("boosting", "gradient boosting")

_LOCAL_SEARCH = {"model": "tree", "options": {"structure": "local_search"}}
# The best of the comparison beyond the papers. Local search is not offered to other learners:
# it judges them on held-out rows, which know nothing of groups.
_BEYOND_THE_PAPERS: dict[str, dict[str, Method]] = {
    "cart": {
        "local search": _LOCAL_SEARCH,
        "best 10 of 20": {"model": "ensemble", "options": {"heuristic": "uniform", "k": 20}},
    },
    SCALED: {
        "local search": _LOCAL_SEARCH,
        "10 k-means": {"model": "ensemble", "options": {"heuristic": "kmeans"}},
        "30 best splits": {
            "model": "ensemble",
            "options": {"heuristic": "best_split", "n_trees": 30},
        },
    },
    "logistic": {},
}
_FOR_OTHER_LEARNERS = {"10 RPND": {"model": "ensemble", "options": {"heuristic": "random_pair"}}}


def title(learner: str, method: str) -> str:
    """A method's name in the report, and for `own.method`."""
    return method if (learner, method) in (MAJORITY, FOREST, BOOSTING) else f"{method} ({learner})"


def methods(config: Config) -> dict[str, dict[str, Method]]:
    """Each method's settings, by learner and name."""
    first, second = config["best_of_k"], config["mental_images"]
    trees: dict[str, Method] = {
        **{f"Bo{k}": {"model": "best_of_k", "options": {"k": k}} for k in first["k"]},
        "RPND": {"model": "tree", "options": {"structure": "random_pair"}},
    }
    learners = dict(zip(first["learners"], first["learners"], strict=True))
    if "logistic" in learners:
        learners[SCALED] = "logistic"
    found: dict[str, dict[str, Method]] = {}
    for learner, base in learners.items():
        shared = {"base": base, "scaled": learner != base}
        for name, method in (trees | _BEYOND_THE_PAPERS.get(learner, _FOR_OTHER_LEARNERS)).items():
            defined = plugins.definitions(config, [base])
            found.setdefault(learner, {})[name] = method | shared | {"defined": defined}
        for name in dict.fromkeys([*first["heuristics"], *config["heuristics"]]):
            method = {"model": "tree", "options": {"structure": name}, "apart": True}
            defined = plugins.definitions(config, [base], [name])
            found[learner][name] = method | shared | {"defined": defined}
    drasiw = {"grid": second["grid"], "options": {"bleaching": second["readings"]["bleaching"]}}
    for learner, name, method in (
        ("drasiw", "rDAB_r", {"model": "drasiw", **drasiw}),
        ("drasiw", "H_rDAB_r", {"model": "hierarchical", **drasiw}),
        (SCALED, "multinomial", {"model": "multinomial", "scaled": True}),
        (*FOREST, {"model": "forest"}),
        (*BOOSTING, {"model": "boosting"}),
        (*MAJORITY, {"model": "majority"}),
    ):
        found.setdefault(learner, {})[name] = method | {"seeds": 1}
    return found


def plans(config: Config) -> dict[str, Config]:
    """The settings of each job. The metric is none of them: all are measured.

    A further heuristic has jobs of its own, so that adding one retrains nothing else.
    """
    shared = {key: config["own"][key] for key in ("folds", "seeds", "max_minutes", "max_memory_gb")}
    found: dict[str, Config] = {}
    for learner, each in methods(config).items():
        for name, method in each.items():
            job = f"{learner}+{name}" if method.get("apart") else learner
            plan = found.setdefault(job, shared | {"learner": learner, "methods": {}})
            plan["methods"][name] = method
    return found


def is_named(wanted: str, learner: str, method: str) -> bool:
    """A name without its learner stands for that method under any learner."""
    return wanted.casefold() in (method.casefold(), f"{method} ({learner})".casefold())


def check_method(config: Config) -> None:
    """Refuse an unknown `own.method` before anything is trained."""
    known = [(learner, name) for learner, each in methods(config).items() for name in each]
    wanted = config["own"]["method"]
    if wanted and not any(is_named(wanted, *model) for model in known):
        names = ", ".join(repr(title(*model)) for model in known)
        raise InputError(f"There is no method {wanted!r} to save. Choose from {names}.")
