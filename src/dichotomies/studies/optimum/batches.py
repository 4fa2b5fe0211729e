"""The jobs of the study `optimum`. Light enough for a Snakefile."""

from collections.abc import Iterator
from itertools import product

from dichotomies.evaluation import plugins
from dichotomies.structure import MAX_OPTIMAL_CLASSES
from dichotomies.studies.best_of_k.batches import method_names, seconds_a_tree
from dichotomies.studies.inventory import catalogue, shape_of
from dichotomies.studies.protocol import name_of
from dichotomies.studies.study import Batch, Config

OPTIMAL = "optimal"
WITHOUT_CHANCE = (OPTIMAL, "agglomerative", "centroid", "mental_images")  # one seed says all


def _is_within_reach(dataset: str, config: Config) -> bool:
    return shape_of(dataset, config)["classes"] <= MAX_OPTIMAL_CLASSES


def datasets_of(config: Config) -> list[str]:
    if (listed := config["optimum"]["datasets"]) is not None:
        return listed
    return [name for name in config["best_of_k"]["datasets"] if _is_within_reach(name, config)]


def check(config: Config) -> None:
    plugins.check_heuristics(config["optimum"]["heuristics"], config, "optimum.heuristics")
    listed = config["optimum"]["datasets"] or []
    known = [*catalogue().datasets, *(f"own/{name}" for name in config["own"]["datasets"])]
    for name in listed:
        if name not in known:
            fault = "is neither in the catalogue nor under own.datasets"
        elif not _is_within_reach(name, config):
            fault = f"has more than {MAX_OPTIMAL_CLASSES} classes"
        elif [*map(name_of, listed)].count(name_of(name)) > 1:
            fault = "has the name of another"
        else:
            continue
        raise plugins.bad_config("optimum.datasets", f"{name} {fault}.")


def _folds(config: Config) -> Config:
    first = config["best_of_k"]
    return {"fold_count": first["folds"], "one_hot": first["readings"]["one_hot"]}


def random_trees(config: Config) -> Iterator[Batch]:
    trees, folds = range(config["optimum"]["random_trees"]), config["best_of_k"]["folds"]
    for dataset in datasets_of(config):
        yield Batch(
            dataset,
            [dataset],
            {"trees": trees} | _folds(config),
            {"fold": range(folds), "tree": trees},
            cost=seconds_a_tree(dataset, config) * len(trees) * folds,
        )


def cells(config: Config) -> Iterator[Batch]:
    """A user's heuristic has jobs of its own, so that adding or editing it trains nothing else."""
    study, folds = config["optimum"], config["best_of_k"]["folds"]
    bundled = [name for name in study["heuristics"] if name in plugins.BUNDLED_HEURISTICS]
    ours = [*dict.fromkeys([OPTIMAL, *method_names(study["k"]), *bundled])]
    groups = [
        ([name for name in ours if name in WITHOUT_CHANCE], 1),
        ([name for name in ours if name not in WITHOUT_CHANCE], study["seeds"]),
        *(([name], study["seeds"]) for name in plugins.variants(config, "heuristics")),
    ]
    for dataset, (methods, seeds) in product(datasets_of(config), groups):
        yield Batch(
            dataset,
            [dataset],
            {"defined": plugins.definitions(config, [], methods)} | _folds(config),
            {"method": methods, "seed": range(seeds), "fold": range(folds)},
            sizes={"method": len(methods), "seed": seeds, "fold": folds},
            needs={"scores": "optimum_density/density"},
            cost=seconds_a_tree(dataset, config) * 30 * len(methods) * seeds * folds,
            minutes=60,
        )
