"""Which methods the study `beyond` runs on which data. Light enough for a Snakefile."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from dichotomies.evaluation import plugins
from dichotomies.evaluation.methods import Method, described, whole_methods
from dichotomies.evaluation.plugins import stem_of
from dichotomies.studies.best_of_k.batches import seconds_a_tree
from dichotomies.studies.mental_images import batches as second
from dichotomies.studies.sampling import Draw, smallest
from dichotomies.studies.study import Batch, Cells, Config, defaults

DRASIW_OPTIONS = "DRASiW options"  # in `beyond.only`, the half that builds on the second paper


class Plan(NamedTuple):
    group: str
    folds: int
    methods: list[Method]


def methods_of(config: Config) -> Iterator[Method]:
    """All that `beyond` offers: its list, and all that the user defines."""
    most = config["beyond"]["seeds"]
    theirs = plugins.variants(config, "heuristics")
    trees = {name: {"model": "tree", "options": {"structure": name}} for name in theirs}
    yield from whole_methods(config, config["methods"], most)
    for name, line in (config["beyond"]["methods"] | trees).items():
        if line:
            yield from described(config, name, line, most)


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
        yield dataset, "confirmation", second.FOLDS


def plans(config: Config) -> dict[tuple[str, str], Plan]:
    """The settings of each job, by dataset and by learner or `learner+heuristic`.

    A user's heuristic has jobs of its own, so that adding or editing it trains nothing else.
    """
    beyond = config["beyond"]
    methods = [*methods_of(config)]
    if only := beyond["only"]:
        methods = [method for method in methods if stem_of(method.name) in only]
    confirmed = [*beyond["confirmation_methods"], *config["heuristics"], *config["methods"]]
    found: dict[tuple[str, str], Plan] = {}
    for dataset, group, folds in _datasets(config):
        for method in methods:
            if group != "confirmation" or stem_of(method.name) in confirmed:
                is_theirs = stem_of(method.name) in config["methods"]
                theirs = [method.name] if is_theirs else method.defined["heuristics"]
                job = dataset, "+".join([method.learner, *map(plugins.file_name, theirs)])
                found.setdefault(job, Plan(group, folds, [])).methods.append(method)
    return found


def comparisons(config: Config) -> Iterator[Batch]:
    """On a user's data, sparse rows rule some methods out, and groups may give fewer folds."""
    for (dataset, job), plan in plans(config).items():
        is_known = not dataset.startswith("own/")
        blocks: list[Cells] = [
            {"learner": [m.learner], "method": [m.name], "seed": range(m.seeds)}
            for m in plan.methods
        ]
        trees = 20 * plan.folds * sum(method.seeds for method in plan.methods)
        yield Batch(
            f"{dataset}/{job}",
            [dataset],
            {"plan": plan},
            {"fold": range(plan.folds)} if is_known else {},
            blocks if is_known else [],
            cost=trees * seconds_a_tree(dataset, config),
            memory_mb=1500,
            minutes=45,
        )


def sampled_comparisons(batches: list[Batch], draw: Draw) -> Iterator[Batch]:
    """The confirmation datasets come last, since they have only some of the methods."""
    ordered = sorted(batches, key=lambda batch: batch.arguments["plan"].group == "confirmation")
    for batch in smallest(ordered):
        plan = batch.arguments["plan"]
        methods = [method.once() for method in plan.methods if draw.can_repeat(method)]
        yield draw.one_cell(batch.given(plan=plan._replace(methods=methods)))


def drasiw_options(config: Config) -> Iterator[Batch]:
    only, development = config["beyond"]["only"], config["beyond"]["drasiw_development"]
    if not only or DRASIW_OPTIONS in only:
        for batch in second.over_the_grid(config, {}, {}):
            group = "development" if batch.name in development else "held_out"
            yield replace(batch.given(group=group), needs=second.SCORES)


def sampled_options(batches: list[Batch], draw: Draw) -> list[Batch]:
    forest = Method("random forest", "forest")
    return [batch.given(has_forest=draw.can_repeat(forest)) for batch in batches[:1]]


def check_methods(config: Config) -> None:
    bundled = [
        (line["model"], line.get("options")) for line in defaults()["beyond"]["methods"].values()
    ]
    for kind in ("heuristics", "methods"):
        if taken := [name for name in config[kind] if config["beyond"]["methods"].get(name)]:
            cause = "beyond.methods has that name. Choose another."
            raise plugins.bad_config(f"{kind}.{taken[0]}", cause)
    methods = [*methods_of(config)]
    known = [*dict.fromkeys(stem_of(method.name) for method in methods), DRASIW_OPTIONS]
    plugins.check_known(config["beyond"]["only"] or [], known, "method", "beyond.only")
    for method in methods:
        place = f"beyond.methods.{method.name}.options"
        if method.heuristic:
            plugins.check_heuristics([method.heuristic], config, place)
        # Trying takes scikit-learn, which is slow to import. A user's methods have been tried.
        is_new = method.options and (method.model, method.options) not in bundled
        if is_new and stem_of(method.name) not in config["methods"]:
            method.try_out(place)
