"""The second paper's jobs. Light enough for a Snakefile."""

from collections.abc import Iterator
from itertools import product

from dichotomies.evaluation import plugins
from dichotomies.evaluation.methods import SYSTEMS, Method, title_of, whole_methods
from dichotomies.studies.inventory import shape_of
from dichotomies.studies.sampling import Draw
from dichotomies.studies.study import Batch, Cells, Config

FOLDS = 5
SCORES = {"scores": "mental_study/scores"}  # for a step that builds on the chosen bits and levels


def _folds(dataset: str) -> Cells:
    """A user's data may have too few groups or times for five folds."""
    return {} if dataset.startswith("own/") else {"fold": range(FOLDS)}


def over_the_grid(config: Config, arguments: Config, cells: Cells) -> Iterator[Batch]:
    """A batch for each dataset, whose function also gets the grid and the readings."""
    study = config["mental_images"]
    arguments = arguments | {"grid": study["grid"], "readings": study["readings"]}
    for dataset in study["datasets"]:
        shape = shape_of(dataset, config)
        cost = 2 + min(4e-5 * shape["rows"] * shape["features"], 20)
        yield Batch(dataset, [dataset], arguments, {**_folds(dataset), **cells}, cost=cost)


def table3_systems(config: Config) -> Iterator[Batch]:
    settings = {key: config["mental_images"][key] for key in ("permutations", "sampled_trees")}
    cells = {"system": SYSTEMS, "permutation": range(settings["permutations"])}
    return over_the_grid(config, settings, cells)


def sampled_systems(batches: list[Batch], draw: Draw) -> list[Batch]:
    """The smallest dataset is trained whole, since the best on test needs every fold."""
    whole = batches[:1] if len(batches) > 1 else []
    return [*whole, *map(draw.one_cell, batches[len(whole) :])]


def further_methods(config: Config) -> Iterator[Method]:
    study = config["mental_images"]
    yield from whole_methods(config, study["methods"], seeds=1)
    for name in plugins.expanded(config, "heuristics", study["heuristics"]):
        defined = plugins.definitions(config, [], [name])
        yield Method(name, "tree", "drasiw", {"structure": name}, defined=defined)


def table3_further(config: Config) -> Iterator[Batch]:
    study = config["mental_images"]
    for dataset, method in product(study["datasets"], further_methods(config)):
        yield Batch(
            f"{dataset}/{'+'.join(map(plugins.file_name, method.key))}",
            [dataset],
            {"method": method, "readings": study["readings"]},
            {**_folds(dataset), "system": [title_of(*method.key)]},
            needs=SCORES,
            memory_mb=1500,
            minutes=60,
        )


def split_scores(config: Config) -> list[Batch]:
    study = config["mental_images"]
    dataset, levels = study["splits_dataset"], max(study["grid"]["levels"])
    arguments = {"levels": levels, "readings": study["readings"]}
    return [Batch("all", [dataset], arguments, {"levels": [levels]})]


def intensities(config: Config) -> list[Batch]:
    study = config["mental_images"]
    dataset, classes = study["figure"]["dataset"], study["figure"]["classes"]
    arguments = {"levels": max(study["grid"]["levels"]), "classes": classes}
    return [Batch("all", [dataset], arguments, {"class": classes})]
