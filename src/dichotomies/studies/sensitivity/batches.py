"""The jobs of the other readings and of the diagnoses. Light enough for a Snakefile."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, product
from operator import itemgetter

from dichotomies.studies.best_of_k import batches as first
from dichotomies.studies.mental_images.batches import over_the_grid
from dichotomies.studies.sampling import Draw
from dichotomies.studies.study import Batch, Config

SMALL_POOL = {"random_trees": 10, "rpnd_trees": 5}
RPND_FORMS = ("described", "described_by_row", "chain", "chain_by_row")


def _compared(config: Config) -> Iterator[tuple[str, Batch]]:
    """Each comparison with its cells of Table 2, cut down to those that the main run has."""
    main = config["best_of_k"]
    for study, plan in config["sensitivity"]["best_of_k"].items():
        methods = first.method_names([k for k in plan["k"] if k in main["k"]] or [max(main["k"])])
        datasets = [d for d in plan.get("datasets", []) if d in main["datasets"]]
        learners = [name for name in main["learners"] if name in plan["learners"]]
        for dataset, learner in product(datasets or main["datasets"], learners):
            batch = first.tree_cells(config, f"{dataset}/{learner}", methods)
            yield study, batch.only(seed=range(min(plan["seeds"], main["seeds"])), study=[study])


def default_readings(config: Config) -> Iterator[Batch]:
    """These cells are copied from Table 2, by one job for each comparison."""
    for study, group in groupby(_compared(config), key=itemgetter(0)):
        batches = [batch for _, batch in group]
        cells = {
            key: [*dict.fromkeys(v for b in batches for v in b.cells[key])]
            for key in batches[0].cells
        }
        needs = {"scores": "best_of_k_cells/scores"}
        yield Batch(study, [], {"cells": cells}, cells | {"variant": ["default"]}, needs=needs)


def sampled_defaults(batches: list[Batch], draw: Draw) -> Iterator[Batch]:
    for batch in batches:
        one = {key: draw.some(batch, batch.cells[key]) for key in ("dataset", "seed", "fold")}
        yield batch.given(cells=batch.arguments["cells"] | one)


def other_readings(config: Config) -> Iterator[Batch]:
    for study, batch in _compared(config):
        for variant, readings in config["sensitivity"]["best_of_k"][study]["variants"].items():
            readings = batch.arguments["readings"] | readings
            yield replace(
                batch.only(variant=[variant]).given(
                    readings=readings, study=study, variant=variant
                ),
                name=f"{study}/{variant}/{batch.name}",
                sizes={axis: len(values) for axis, values in batch.cells.items()},
                minutes=first.minutes(batch.arguments["learner"], readings),
            )


def chains(config: Config) -> Iterator[Batch]:
    """liblinear is a solver of logistic regression only."""
    main, with_liblinear = config["best_of_k"], config["sensitivity"]["chain"]["liblinear"]
    seeds = range(main["seeds"])
    for dataset, learner in product(main["datasets"], first.papers_learners(config)):
        has_both = learner == "logistic" and dataset in with_liblinear
        for solver in ["default", "liblinear"] if has_both else ["default"]:
            yield Batch(
                f"{dataset}/{learner}/{solver}",
                [dataset],
                {"learner": learner, "solver": solver, "seeds": seeds}
                | {"fold_count": main["folds"], "readings": main["readings"]},
                {"learner": [learner], "solver": [solver]}
                | {"seed": seeds, "fold": range(main["folds"])},
                cost=first.seconds_a_tree(dataset, config) * main["seeds"] * main["folds"],
                minutes=2 * first.minutes(learner, main["readings"]),
            )


def timed_forms(config: Config) -> Iterator[Batch]:
    main = config["best_of_k"]
    pool = {key: min(most, main["timing"][key]) for key, most in SMALL_POOL.items()}
    pools = {"random": pool["random_trees"]} | dict.fromkeys(RPND_FORMS, pool["rpnd_trees"])
    for dataset, learner in product(main["datasets"], first.papers_learners(config)):
        yield first.timed_pools(config, dataset, learner, "forms", pools).given(learner=learner)


def second_readings(config: Config) -> Iterator[Batch]:
    variants = config["sensitivity"]["mental_images"]
    return over_the_grid(config, {"variants": variants}, {"variant": [*variants]})


def yardsticks(config: Config) -> Iterator[Batch]:
    numbers = range(config["sensitivity"]["yardstick"]["permutations"])
    return over_the_grid(config, {"permutations": numbers}, {"permutation": numbers})


def once(config: Config) -> list[Batch]:
    return [Batch("all", [], {}, memory_mb=400)]
