"""How cells are grouped into jobs, and what the files are called. Light enough for a Snakefile."""

from collections.abc import Iterator
from typing import Any

from dichotomies.learners.registry import is_compiled

SMALL_ROWS = 3000  # up to here, one job takes all folds
SPAN = r"\d+(-\d+)?"


def blocks(count: int, size: int) -> list[str]:
    """Fixed blocks such as "0-49", so that raising `count` leaves the full blocks as they are."""
    spans = [(first, min(first + size, count) - 1) for first in range(0, count, size)]
    return [f"{first}-{last}" if last > first else str(first) for first, last in spans]


def numbers(block: str) -> range:
    first, _, last = block.partition("-")
    return range(int(first), int(last or first) + 1)


def minutes(study: dict[str, Any], learner: str) -> int:
    """What a training job first asks of a cluster."""
    return 10 if is_compiled(learner) and study["readings"]["engine"] == "auto" else 240


def method_names(ks: list[int]) -> list[str]:
    return [*(f"Bo{k}" for k in sorted(ks)), "RPND"]


def fold_blocks(dataset: str, folds: int, size: int | str, catalogue: dict[str, Any]) -> list[str]:
    if size == "auto":
        rows = catalogue[dataset]["shape"]["rows"] if dataset in catalogue else SMALL_ROWS + 1
        size = folds if rows <= SMALL_ROWS else 1
    return blocks(folds, int(size))


def table2_jobs(study: dict[str, Any], catalogue: dict[str, Any]) -> Iterator[dict[str, str]]:
    """The wildcards of each training job of the first paper."""
    batch, methods = study["batch"], method_names(study["k"])
    groups = ["+".join(methods)] if batch["methods"] == "together" else methods
    for dataset in study["datasets"]:
        for learner in study["learners"]:
            for group in [*groups, *study["heuristics"]]:  # a further heuristic has its own jobs
                for seeds in blocks(study["seeds"], batch["seeds"]):
                    for folds in fold_blocks(dataset, study["folds"], batch["folds"], catalogue):
                        yield dict(
                            dataset=dataset,
                            learner=learner,
                            methods=group,
                            seeds=seeds,
                            folds=folds,
                        )


def sensitivity_jobs(config: dict[str, Any]) -> Iterator[dict[str, str]]:
    """The wildcards of each variant's jobs, cut down to the cells that the main run has."""
    main = config["best_of_k"]
    for study, plan in config["sensitivity"]["best_of_k"].items():
        methods = method_names([k for k in plan["k"] if k in main["k"]] or [max(main["k"])])
        seeds = blocks(min(plan["seeds"], main["seeds"]), main["seeds"])[0]
        datasets = [d for d in plan.get("datasets", []) if d in main["datasets"]] or main[
            "datasets"
        ]
        for variant in plan["variants"]:
            for dataset in datasets:
                for learner in [name for name in main["learners"] if name in plan["learners"]]:
                    names = dict(study=study, variant=variant, dataset=dataset, learner=learner)
                    yield names | dict(methods="+".join(methods), seeds=seeds)


_PREFERRED = ["logistic", "cart"]  # the paper draws the first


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
