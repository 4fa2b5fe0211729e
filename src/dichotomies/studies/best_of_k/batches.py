"""How cells are grouped into jobs, and what the files are called. Light enough for a Snakefile."""

import re
from collections.abc import Iterator, Mapping
from itertools import product
from pathlib import Path
from typing import Any

from dichotomies.evaluation import plugins
from dichotomies.learners.registry import is_compiled
from dichotomies.studies.study import Config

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


def further(config: Config) -> list[str]:
    """The columns after the paper's own."""
    study = config["best_of_k"]
    return [
        name
        for kind in ("heuristics", "methods")
        for name in plugins.expanded(config, kind, study.get(kind, []))
    ]


def fold_blocks(rows: int, folds: int, size: int | str) -> list[str]:
    if size == "auto":
        size = folds if rows <= SMALL_ROWS else 1
    return blocks(folds, int(size))


def _rows(dataset: str, config: Config, catalogue: dict[str, Any]) -> int:
    """Of a user's file, a guess from its size."""
    if dataset in catalogue:
        return catalogue[dataset]["shape"]["rows"]
    file = Path(config["own"]["datasets"].get(dataset[4:], {}).get("path", "")).expanduser()
    return file.stat().st_size // 200 if file.is_file() else SMALL_ROWS + 1


def table2_jobs(
    config: Config, catalogue: dict[str, Any], reused: Mapping[str, Any] = {}
) -> Iterator[dict[str, str]]:
    """The wildcards of each job that trains trees. `reused` has each dataset's stored methods."""
    study = config["best_of_k"]
    batch, heuristics = study["batch"], plugins.expanded(config, "heuristics", study["heuristics"])
    for dataset, learner in product(study["datasets"], study["learners"]):
        held = reused.get(dataset, {}).get(learner, [])
        papers = [name for name in method_names(study["k"]) if name not in held]
        groups = ["+".join(papers)] if papers and batch["methods"] == "together" else papers
        rows = dict.fromkeys(groups, _rows(dataset, config, catalogue))
        # A further heuristic has its own jobs. It builds one tree where Best-of-K tries many.
        rows |= {
            plugins.file_name(name): _rows(dataset, config, catalogue) // 10
            for name in heuristics
            if name not in held
        }
        for group, seeds in product(rows, blocks(study["seeds"], batch["seeds"])):
            for folds in fold_blocks(rows[group], study["folds"], batch["folds"]):
                yield dict(
                    dataset=dataset, learner=learner, methods=group, seeds=seeds, folds=folds
                )


def named_in(config: Config, group: str) -> list[str]:
    """The methods that a job's name stands for."""
    names = {plugins.file_name(name): name for name in further(config)}
    return [names.get(part, part) for part in group.split("+")]


def timed_kinds(config: Config) -> list[str]:
    """The paper's kinds of tree that Table 3 times here. With `reuse`, only the baseline's."""
    baseline = config["best_of_k"]["baseline"]
    if not config["reuse"]:
        return ["random", "RPND"]
    return (
        ["RPND"]
        if baseline == "RPND"
        else ["random"] * bool(re.fullmatch(plugins.PAPERS_METHOD, baseline))
    )


def sensitivity_jobs(config: dict[str, Any]) -> Iterator[dict[str, str]]:
    """The wildcards of each variant's jobs, cut down to the cells that the main run has."""
    main = config["best_of_k"]
    for study, plan in config["sensitivity"]["best_of_k"].items():
        methods = method_names([k for k in plan["k"] if k in main["k"]] or [max(main["k"])])
        seeds = blocks(min(plan["seeds"], main["seeds"]), main["seeds"])[0]
        datasets = [d for d in plan.get("datasets", []) if d in main["datasets"]]
        for variant in plan["variants"]:
            for dataset in datasets or main["datasets"]:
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
