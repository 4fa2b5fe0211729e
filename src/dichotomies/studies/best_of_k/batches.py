"""The first paper's columns and jobs. Light enough for a Snakefile."""

import re
from collections.abc import Iterator, Sequence
from itertools import product

from dichotomies.errors import InputError
from dichotomies.evaluation import plugins
from dichotomies.evaluation.methods import whole_methods
from dichotomies.learners.registry import is_compiled
from dichotomies.studies.inventory import shape_of
from dichotomies.studies.protocol import PROTOCOL
from dichotomies.studies.sampling import Draw
from dichotomies.studies.study import Batch, Config

SMALL_ROWS = 3000  # up to here, one job takes all folds
SEEDS_OF_LED24 = 2  # that `verify` trains in every fold, since it may be the only dataset at hand
_PREFERRED = ["logistic", "cart"]  # the paper draws the first


def method_names(ks: list[int]) -> list[str]:
    return [*(f"Bo{k}" for k in sorted(ks)), "RPND"]


def heuristics_of(config: Config) -> list[str]:
    return plugins.expanded(config, "heuristics", config["best_of_k"].get("heuristics", []))


def further(config: Config) -> list[str]:
    """The columns after the paper's own."""
    methods = plugins.expanded(config, "methods", config["best_of_k"].get("methods", []))
    return [*heuristics_of(config), *methods]


def papers_learners(config: Config) -> list[str]:
    printed = PROTOCOL["best_of_k"]["learners"]
    return [name for name in config["best_of_k"]["learners"] if name in printed]


def seconds_a_tree(dataset: str, config: Config) -> float:
    """Roughly, for a compiled learner with no node fitted yet."""
    shape = shape_of(dataset, config)
    return 1e-9 * shape["rows"] * (shape["features"] + 30) * shape["classes"]


def minutes(learner: str, readings: Config) -> int:
    return 10 if is_compiled(learner) and readings["engine"] == "auto" else 240


def tree_cells(config: Config, name: str, methods: Sequence[str]) -> Batch:
    """`name` is that of a dataset and a learner, as "openml/zoo/cart"."""
    study, (dataset, _, learner) = config["best_of_k"], name.rpartition("/")
    is_papers = all(re.fullmatch(plugins.PAPERS_METHOD, method) for method in methods)
    if not is_papers and not {*methods} <= {*heuristics_of(config)}:
        raise InputError(f"The config has no column {'+'.join(methods)} for {name}.")
    # A further heuristic builds one tree where Best-of-K tries many.
    rows = shape_of(dataset, config)["rows"] // (1 if is_papers else 10)
    sizes = study["batch"]
    automatic = study["folds"] if rows <= SMALL_ROWS else 1
    trees = max(study["k"]) if is_papers else 1
    return Batch(
        name,
        [dataset],
        {"learner": learner, "fold_count": study["folds"], "readings": study["readings"]}
        | {"defined": plugins.definitions(config, [learner], methods)},
        {"learner": [learner], "method": methods}
        | {"seed": range(study["seeds"]), "fold": range(study["folds"])},
        sizes={
            "method": len(methods) if sizes["methods"] == "together" else 1,
            "seed": sizes["seeds"],
            "fold": automatic if sizes["folds"] == "auto" else sizes["folds"],
        },
        cost=seconds_a_tree(dataset, config) * trees * study["seeds"] * study["folds"] / 3,
        minutes=minutes(learner, study["readings"]),
    )


def table2_trees(config: Config) -> Iterator[Batch]:
    """A further heuristic has jobs of its own, so that editing it trains nothing else."""
    study = config["best_of_k"]
    groups = [method_names(study["k"]), *([name] for name in heuristics_of(config))]
    for dataset, learner, methods in product(study["datasets"], study["learners"], groups):
        yield tree_cells(config, f"{dataset}/{learner}", methods)


def sampled_trees(batches: list[Batch], draw: Draw) -> Iterator[Batch]:
    for batch in batches:
        if batch.name in ("builtin/led24/cart", "builtin/led24/logistic"):
            yield batch.only(seed=draw.some(batch, batch.cells["seed"], SEEDS_OF_LED24))
        else:
            yield draw.one_cell(batch)


def table2_methods(config: Config) -> Iterator[Batch]:
    study = config["best_of_k"]
    methods = whole_methods(config, study["methods"], study["seeds"])
    for dataset, method in product(study["datasets"], methods):
        yield Batch(
            f"{dataset}/{method.learner}",
            [dataset],
            {"method": method.once(), "fold_count": study["folds"], "readings": study["readings"]},
            {"learner": [method.learner], "method": [method.name]}
            | {"seed": range(method.seeds), "fold": range(study["folds"])},
            sizes={"method": 1, "seed": study["batch"]["seeds"], "fold": study["folds"]},
            cost=100 * seconds_a_tree(dataset, config) * method.seeds * study["folds"],
            memory_mb=1500,
            minutes=240,
        )


def timed_pools(config: Config, dataset: str, learner: str, name: str, pools: Config) -> Batch:
    """`pools` has the number of trees of each kind."""
    study = config["best_of_k"]
    return Batch(
        f"{dataset}/{learner}/{plugins.file_name(name)}",
        [dataset],
        {"fold_count": study["folds"], "one_hot": study["readings"]["one_hot"], "pools": pools},
        {"learner": [learner]},
        [{"kind": [kind], "tree": range(count)} for kind, count in pools.items()],
        cost=25 * seconds_a_tree(dataset, config) * sum(pools.values()),
        memory_mb=500,
    )


def _papers_pools(config: Config) -> dict[str, int]:
    """With `reuse`, only the baseline's kind of tree is timed."""
    study = config["best_of_k"]
    pools = {"random": study["timing"]["random_trees"], "RPND": study["timing"]["rpnd_trees"]}
    baseline = re.sub(r"^Bo\d+$", "random", study["baseline"])
    return {kind: count for kind, count in pools.items() if not config["reuse"] or kind == baseline}


def table3_trees(config: Config) -> Iterator[Batch]:
    study = config["best_of_k"]
    groups = {"paper": _papers_pools(config)}
    groups |= {f"of_{n}": {n: study["timing"]["rpnd_trees"]} for n in heuristics_of(config)}
    for dataset, learner, name in product(study["datasets"], study["learners"], groups):
        if pools := groups[name]:
            batch = timed_pools(config, dataset, learner, name, pools)
            defined = plugins.definitions(config, [learner], pools)
            yield batch.given(learner=learner, defined=defined)


def table3_methods(config: Config) -> Iterator[Batch]:
    study = config["best_of_k"]
    methods = whole_methods(config, study["methods"], study["seeds"])
    for dataset, method in product(study["datasets"], methods):
        pools = {method.name: min(method.seeds, study["timing"]["rpnd_trees"])}
        batch = timed_pools(config, dataset, method.learner, method.name, pools)
        yield batch.given(method=method.once())


def figure2_trees(config: Config) -> Iterator[Batch]:
    study = config["best_of_k"]
    dataset, trees = study["density"]["dataset"], range(study["density"]["trees"])
    readings = {key: study["readings"][key] for key in ("engine", "prediction", "one_hot")}
    for learner in papers_learners(config):
        yield Batch(
            f"{dataset}/{learner}",
            [dataset],
            {"learner": learner, "trees": trees, **readings},
            {"learner": [learner], "tree": trees},
            cost=seconds_a_tree(dataset, config) * len(trees) / 3,
            minutes=minutes(learner, readings),
        )


def figure_suffixes(learners: list[str]) -> dict[str, str]:
    """One learner has the plain file names, and each further learner adds its name to them."""
    main = next(name for name in [*_PREFERRED, *learners] if name in learners)
    further = [name for name in learners if name not in (main, *_PREFERRED)]
    return {main: ""} | {name: f"_{name}" for name in further}


def further_figures(learners: list[str]) -> list[str]:
    suffixes = filter(None, figure_suffixes(learners).values())
    return [
        f"{n}{s}" for s in suffixes for n in ("figure3_accuracy_difference", "figure4_time_ratio")
    ]
