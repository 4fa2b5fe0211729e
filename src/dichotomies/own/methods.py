"""The methods that are ranked on a user's data. Light enough for a Snakefile."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from dichotomies.errors import InputError
from dichotomies.evaluation import plugins
from dichotomies.evaluation.methods import NO_LEARNER, Method, Setting, title_of, whole_methods
from dichotomies.evaluation.metrics import METRICS
from dichotomies.learners.registry import title_of as learner_title
from dichotomies.seeds import seed_for
from dichotomies.studies.study import Config

MODELS = "models"  # the folder of saved models in a run's results
SCALED = "logistic-scaled"
MAJORITY = Method("majority class", "majority")


def _tree(name: str, structure: str, title: str) -> Method:
    return Method(name, "tree", options={"structure": structure}, title=title)


def _ensemble(name: str, title: str, **options: str | int) -> Method:
    return Method(name, "ensemble", options=options, title=f"the mean of {title}")


_LOCAL_SEARCH = _tree(
    "local search", "local_search", "a tree of classes improved by exchanging its branches"
)
_BEST_10 = _ensemble(
    "best 10 of 20", "the best 10 of 20 random trees of classes", heuristic="uniform", k=20
)
_K_MEANS = _ensemble("10 k-means", "10 trees that cluster the classes", heuristic="kmeans")
_BEST_SPLITS = _ensemble(
    "30 best splits",
    "30 trees of classes, each split the best of a few",
    heuristic="best_split",
    n_trees=30,
)
# The best of the comparison beyond the papers. Local search is not offered to other learners:
# it judges them on held-out rows, which know nothing of groups.
_BEYOND_THE_PAPERS = {
    "cart": [_LOCAL_SEARCH, _BEST_10],
    SCALED: [_LOCAL_SEARCH, _K_MEANS, _BEST_SPLITS],
    "logistic": [],
}
_ONLY_IF_NAMED = (_K_MEANS.name, _BEST_SPLITS.name)
_FOR_OTHER_LEARNERS = [
    _ensemble("10 RPND", "10 trees built from random pairs of classes", heuristic="random_pair")
]
_TUNED = Method(
    "tuned ensemble",
    "ensemble_cv",
    options={"playoff_estimators": [None]},
    title="ten trees of classes with logistic nodes, tuned on held-out rows",
)
# Tuning it takes as long as all flat models together, and the SVC among those scores much the same.
_WITH_KERNEL = replace(
    _TUNED,
    name="kernel ensemble",
    options={},
    title=f"{_TUNED.title}, and an RBF play-off if it helps",
)
_FLAT = [
    Method(
        "multinomial",
        "multinomial",
        "logistic",
        title="multinomial logistic regression on standardised columns",
        scaled=True,
        tuned=Setting("C", (1, 0.03, 30), 3),
    ),
    Method(
        "RBF SVC",
        "rbf_svc",
        title="a support vector machine with a Gaussian kernel",
        tuned=Setting("C", (1, 10, 100), 3),
    ),
    Method("random forest", "forest", "forest"),
    Method("extra trees", "extra_trees", title="a forest of extremely randomised trees"),
    Method("gradient boosting", "boosting", "boosting"),
]
_WEIGHTED = ", weighted"


class Plan(NamedTuple):
    methods: list[Method]
    folds: int
    max_minutes: int
    max_memory_gb: int


class Settings(NamedTuple):
    """What the job after the ranking takes from the config."""

    folds: int
    max_minutes: int
    metric: str
    method: str | None


def seed_of(*number: object) -> int:
    """The same for every dataset, so that renaming a file changes nothing.

    Each fold has its own, or one lucky tree would raise all folds alike, unseen by the interval.
    """
    return seed_for("own", *number)


def ranked_datasets(config: Config) -> list[str]:
    """By default, those that do not serve as further rows of the papers' tables."""
    if config["own"].get("rank") is not None:
        return config["own"]["rank"]
    taken = [*config["best_of_k"]["datasets"], *config["mental_images"]["datasets"]]
    return [name for name in config["own"]["datasets"] if f"own/{name}" not in taken]


def _heuristics(config: Config) -> list[str]:
    names = dict.fromkeys([*config["best_of_k"]["heuristics"], *config["heuristics"]])
    return plugins.expanded(config, "heuristics", names)


def _trees(config: Config) -> Iterator[Method]:
    first = config["best_of_k"]
    papers = [
        Method(
            f"Bo{k}", "best_of_k", NO_LEARNER, {"k": k}, f"the best of {k} random trees of classes"
        )
        for k in first["k"]
    ]
    papers.append(_tree("RPND", "random_pair", "a tree built from random pairs of classes"))
    further = [
        _tree(name, name, f"a tree of classes built by {name}") for name in _heuristics(config)
    ]
    for label in [*first["learners"], *[SCALED] * ("logistic" in first["learners"])]:
        learner, scaled = ("logistic", True) if label == SCALED else (label, False)
        for method in [*papers, *_BEYOND_THE_PAPERS.get(label, _FOR_OTHER_LEARNERS), *further]:
            yield replace(
                method,
                learner=learner,
                title=f"{method.title}, with {learner_title(learner)} at the nodes",
                scaled=scaled,
                seeds=1 if method.model == "ensemble" else config["own"]["seeds"],
                defined=plugins.definitions(config, [learner], [method.heuristic]),
            )


def _own_job(method: Method) -> str:
    return "+".join(map(plugins.file_name, method.key))


def _offered(config: Config) -> Iterator[tuple[str, Method]]:
    """Each method after its job, which is empty for one that runs only if it is named.

    Whatever a setting adds has a job of its own, so that nothing else is trained again.
    """
    further = _heuristics(config)
    for method in _trees(config):
        only_costs_time = method.key[0] == "logistic" or method.name in _ONLY_IF_NAMED
        job = _own_job(method) if method.name in further else method.key[0]
        yield "" if only_costs_time else job, method
    yield from (
        (_own_job(method), method) for method in whole_methods(config, config["methods"], 1)
    )
    if "logistic" in config["best_of_k"]["learners"]:
        yield from ((SCALED, _TUNED), ("", _WITH_KERNEL))
    second = config["mental_images"]
    for name, model, title in (
        ("rDAB_r", "drasiw", "a weightless neural network"),
        ("H_rDAB_r", "hierarchical", "a tree of weightless neural networks"),
    ):
        bleaching = {"bleaching": second["readings"]["bleaching"]}
        yield "drasiw", Method(name, model, "drasiw", bleaching, title, grid=second["grid"])
    yield from (("flat", method) for method in [*_FLAT, MAJORITY])
    for method in [*_FLAT, _TUNED]:
        title = f"{method.title or method.name}, with rare classes weighted up"
        options = {**method.options, "class_weight": "balanced"}
        weighted = replace(method, name=method.name + _WEIGHTED, options=options, title=title)
        yield "weighted" * (config["own"]["metric"] in ("balanced_accuracy", "f1")), weighted


def plans(config: Config) -> dict[str, Plan]:
    """Each job's share of the methods."""
    limits, wanted = [config["own"][key] for key in Plan._fields[1:]], config["own"]["method"]
    offered = [*_offered(config)]
    is_usual = named(wanted, (method.key for job, method in offered if job))
    found: dict[str, Plan] = {}
    for job, method in offered:
        if job or (not is_usual and named(wanted, [method.key])):
            found.setdefault(job or "named", Plan([], *limits)).methods.append(method)
    return found


def methods(config: Config) -> list[Method]:
    return [method for plan in plans(config).values() for method in plan.methods]


def named(wanted: str | None, models: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    """A name without its learner stands for that method under any learner."""
    return [
        (learner, name)
        for learner, name in models
        if not wanted or wanted.casefold() in (name.casefold(), f"{name} ({learner})".casefold())
    ]


def check_method(config: Config) -> None:
    """Refuse an unknown `own.method`, or a metric that lacks its order, before any training."""
    own, known = config["own"], [method.key for _, method in _offered(config)]
    if not named(own["method"], known):
        names = ", ".join(repr(title_of(*model)) for model in known)
        raise InputError(f"There is no method {own['method']!r} to save. Choose from {names}.")
    for name in ranked_datasets(config):
        if not (spec := own["datasets"].get(name)):
            raise InputError(f"Bad config at own.rank: own.datasets has no {name!r}.")
        if METRICS[own["metric"]].needs_order and not spec.get("class_order"):
            raise InputError(
                f"The metric {own['metric']} needs class_order (--class-order) for {name}."
            )
        if test := spec.get("test"):
            test, training = (Path(file).expanduser() for file in (test, spec.get("path", "")))
            if not test.exists() or test.samefile(training):
                raise InputError(f"{test}: the test file must exist, and not be the training file.")
