"""The jobs that rank methods on a user's data and save a model. Light enough for a Snakefile."""

from collections.abc import Iterator
from functools import partial
from itertools import product
from pathlib import Path

from dichotomies.own import costs, methods
from dichotomies.studies.protocol import name_of
from dichotomies.studies.sampling import Draw
from dichotomies.studies.study import Batch, Call, Config


def ranked(config: Config) -> list[str]:
    return [f"own/{name}" for name in methods.ranked_datasets(config)]


def preparation(config: Config, dataset: str, spec: Config, path: str | None) -> Call | None:
    """A dataset on which methods are ranked is first checked for rows that depend on others."""
    if dataset not in ranked(config):
        return None
    arguments = {"name": name_of(dataset), "spec": spec, "path": path}
    function = "dichotomies.own.dependence_checks.examined"
    return Call(function, arguments | {"folds": config["own"]["folds"]})


def comparisons(config: Config) -> Iterator[Batch]:
    """Which methods and how many seeds are affordable follows from the prepared data."""
    for dataset, (job, plan) in product(ranked(config), methods.plans(config).items()):
        yield Batch(
            f"{name_of(dataset)}/{job}",
            [dataset],
            {"plan": plan},
            cost=10 if job in ("flat", "weighted") else 1,  # as long as all the trees together
            memory_mb=partial(costs.job_memory_mb, [plan]),
            minutes=partial(costs.job_minutes, plan),
        )


def sampled_comparisons(batches: list[Batch], draw: Draw) -> Iterator[Batch]:
    """One fold of every method and, for the confusions, all folds of one quick method."""
    for batch in batches:
        plan = batch.arguments["plan"]
        kept = [method.once() for method in plan.methods if draw.can_repeat(method)]
        (fold,) = draw.some(batch, range(plan.folds))
        quick = [method for method in kept if method.name == "RPND"][:1]
        rest = [method for method in kept if method not in quick]
        yield batch.given(plan=plan._replace(methods=rest), fold=fold)
        yield batch.given(plan=plan._replace(methods=quick))


def models(config: Config) -> Iterator[Batch]:
    """The model is no output, since a dataset on which nothing beats chance has none."""
    settings = methods.Settings(*(config["own"][key] for key in methods.Settings._fields))
    for dataset in ranked(config):
        name, spec = name_of(dataset), config["own"]["datasets"][name_of(dataset)]
        files = {
            key: str(Path(spec[key]).expanduser()) for key in ("path", "test") if spec.get(key)
        }
        path = f"results/{config['run']}/{methods.MODELS}/{name}.skops"
        yield Batch(
            name,
            [dataset],
            {"methods": methods.methods(config), "path": path, "spec": spec | files}
            | {"settings": settings},
            needs={"scores": "own_compare/scores"},
            files=[*files.values()],
            may_write=[path],
            memory_mb=partial(costs.job_memory_mb, methods.plans(config).values(), saving=True),
            minutes=10 + 12 * config["own"]["max_minutes"],
        )


def sampled_model(batches: list[Batch], draw: Draw) -> Iterator[Batch]:
    if batches and all(map(draw.can_repeat, batches[0].arguments["methods"])):
        yield batches[0].given(path=None)
