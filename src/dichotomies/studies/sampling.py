"""For each stored table of scores, a seeded sample of its cells, trained again."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from dichotomies.datasets.catalogue import DOWNLOADS
from dichotomies.datasets.dataset import Dataset
from dichotomies.datasets.fingerprints import fingerprint
from dichotomies.evaluation import plugins
from dichotomies.evaluation.folds import Fold, folds_of
from dichotomies.evaluation.grid import FOLDS, SYSTEMS
from dichotomies.evaluation.methods import Method, whole_methods
from dichotomies.evaluation.validation import cross_validate
from dichotomies.files import Row
from dichotomies.own import methods as own
from dichotomies.own.experiment import own_folds
from dichotomies.report.stored import Run
from dichotomies.seeds import seed_for
from dichotomies.studies.best_of_k import retraining as first_paper
from dichotomies.studies.best_of_k.batches import method_names, sensitivity_jobs
from dichotomies.studies.best_of_k.cells import score_cells
from dichotomies.studies.best_of_k.whole_methods import score_method
from dichotomies.studies.beyond import plans as beyond
from dichotomies.studies.beyond.drasiw_variants import run_beyond
from dichotomies.studies.many_classes import experiment as many
from dichotomies.studies.many_classes import problems
from dichotomies.studies.many_classes.methods import FILES, METHODS
from dichotomies.studies.mental_images import retraining as second_paper
from dichotomies.studies.mental_images.experiment import run_sensitivity
from dichotomies.studies.mental_images.further import score_further
from dichotomies.studies.mental_images.study import further_methods
from dichotomies.studies.protocol import name_of
from dichotomies.studies.sensitivity.chain import score_forms
from dichotomies.studies.sensitivity.yardstick import score_permutations

SEEDS_OF_LED24 = 2  # in every fold, since it may be the only dataset at hand
_NAMING = ("study", "variant", "system", "form", "solver", "method")
_KEYS = (
    "dataset",
    "learner",
    *_NAMING,
    "selection",
    "seed",
    "fold",
    "bits",
    "levels",
    "permutation",
)


class Outcome(NamedTuple):
    method: str
    cell: str
    is_equal: bool


@dataclass
class Stored:
    run: Run
    facts: dict[str, Any]
    dataset: Callable[[str], Dataset | None]  # if it is at hand
    files: Callable[[str, list[str]], list[str] | None]
    seed: int
    remarks: list[str] = field(default_factory=list)  # on what could not be checked

    def some(self, cells: pd.DataFrame, column: str, count: int = 1) -> pd.DataFrame:
        rng = np.random.default_rng(seed_for(*cells["dataset"][:1], "verify", self.seed, column))
        return cells[cells[column].isin(rng.permutation(cells[column].unique())[:count])]

    def listed(self, study: str, names: Iterable[str], folds: int) -> Iterator[Dataset]:
        """The datasets at hand that have the stored run's rows and folds."""
        known = self.run.read(f"{study}/datasets").set_index("dataset")["folds_sha256"]
        for dataset in filter(None, map(self.dataset, names)):
            if fingerprint(dataset, dataset.folds(folds)) == known.get(dataset.name):
                yield dataset
            else:
                self.remarks.append(f"{dataset.name}, whose file here has other rows or folds")

    def smallest(self, names: Iterable[str]) -> Dataset | None:
        found = filter(None, map(self.dataset, names))
        return min(
            found, key=lambda dataset: dataset.values.size * len(dataset.classes), default=None
        )

    def can_repeat(self, study: str, method: Method) -> bool:
        """scikit-learn's own solvers and trees change from one version to the next."""
        then = self.facts["studies"][study]["packages"].get("scikit-learn")
        is_ours = (
            method.grid
            or method.kind.searches
            or (method.kind.takes == "nodes" and method.learner in ("cart", "logistic", "drasiw"))
        )
        if not is_ours and then != metadata.version("scikit-learn"):
            self.remarks.append(
                f"scikit-learn's own models in {study}, which need its version {then}"
            )
            return False
        return True


def method_of(rows: pd.DataFrame) -> pd.Series:
    """What each row measures, in words."""
    names = rows.filter(_NAMING).drop(columns=["method"] * ("system" in rows), errors="ignore")
    name = (
        names.astype(str).agg(" ".join, axis=1)
        if names.shape[1] > 1
        else names.squeeze(axis=1)
        if names.shape[1]
        else pd.Series("both systems", rows.index)
    )
    return (
        name + " (" + rows["learner"] + ")" if "learner" in rows and "system" not in rows else name
    )


def _compared(stored: pd.DataFrame, fresh: list[Row], score: str = "accuracy") -> Iterator[Outcome]:
    ours = pd.DataFrame(fresh)
    keys = [key for key in _KEYS if key in ours and key in stored]
    both = stored.merge(ours[[*keys, score]], on=keys, suffixes=("", "_now"))
    for name, row in zip(
        method_of(both) if len(both) else [], both.to_dict("records"), strict=True
    ):
        then, now = row[score], row[f"{score}_now"]
        cell = f"{row['dataset']}, {name}, fold {row['fold']}: stored {then:.6f}, now {now:.6f}"
        yield Outcome(name, cell, abs(then - now) < 1e-9)


def _table2(source: Stored, scores: pd.DataFrame) -> Iterator[Outcome]:
    config, study = source.run.config, source.run.config["best_of_k"]
    trees = [
        *method_names(study["k"]),
        *plugins.expanded(config, "heuristics", study["heuristics"]),
    ]
    for dataset in source.listed("best-of-k", study["datasets"], study["folds"]):
        rows = scores[scores["dataset"] == dataset.name]
        for learner in study["learners"]:
            cells = rows[(rows["learner"] == learner) & rows["method"].isin(trees)]
            is_led24 = dataset.name == "led24" and learner in ("cart", "logistic")
            cells = (
                source.some(cells, "seed", SEEDS_OF_LED24)
                if is_led24
                else source.some(source.some(cells, "fold"), "seed")
            )
            cells = cells.sort_values("fold", kind="stable")
            found = first_paper.retrained(dataset, cells, study, config)
            yield from (
                Outcome(name, *pair) for name, pair in zip(method_of(cells), found, strict=True)
            )
        for method in whole_methods(config, study["methods"], study["seeds"]):
            cells = rows[(rows["learner"] == method.learner) & (rows["method"] == method.name)]
            if len(cells) and source.can_repeat("best-of-k", method):
                cell = source.some(source.some(cells, "fold"), "seed").iloc[0]
                fresh = score_method(
                    dataset,
                    method,
                    study["folds"],
                    study["readings"],
                    (int(cell["seed"]), cell["fold"]),
                )
                yield from _compared(cells, fresh)


def _table3(source: Stored, scores: pd.DataFrame) -> Iterator[Outcome]:
    study = source.run.config["mental_images"]
    for dataset in source.listed("mental-images", study["datasets"], FOLDS):
        rows = source.some(
            scores[(scores["dataset"] == dataset.name) & (scores["selection"] == "nested")], "fold"
        )
        papers = rows[rows["system"].isin(SYSTEMS)]
        found = second_paper.retrained(dataset, papers, study)
        yield from (
            Outcome(name, *pair) for name, pair in zip(papers["system"], found, strict=True)
        )
        for method in further_methods(source.run.config).values():
            if source.can_repeat("mental-images", method):
                fresh = score_further(
                    dataset,
                    method,
                    study["readings"],
                    papers.to_dict("records"),
                    rows["fold"].iloc[0],
                )
                yield from _compared(rows.drop(columns=["bits", "levels"]), fresh, "f1")


def _one_fold(
    source: Stored,
    study: str,
    rows: pd.DataFrame,
    methods: list[Method],
    folds: Iterable[Fold],
    identity: str,
) -> Iterator[Outcome]:
    ran = {*zip(rows["learner"], rows["method"], strict=True)}
    methods = [replace(m, seeds=1) for m in methods if m.key in ran and source.can_repeat(study, m)]
    if methods:
        folds = [fold for fold in folds if fold.number in {*source.some(rows, "fold")["fold"]}]
        trials = cross_validate(methods, folds, lambda number, fold: seed_for(identity, number))
        yield from _compared(rows, [trial.row(rows["dataset"].iloc[0], "") for trial in trials])


def _beyond(source: Stored, scores: pd.DataFrame) -> Iterator[Outcome]:
    plans = beyond.plans(source.run.config)
    for job in dict.fromkeys(job for _, job in plans):
        names = [name for name, other in plans if other == job]
        # The confirmation datasets have only some of the methods.
        names = [name for name in names if plans[name, job].group != "confirmation"] or names
        if dataset := source.smallest(names):
            plan = next(plans[name, job] for name in names if source.dataset(name) is dataset)
            rows = scores[(scores["dataset"] == dataset.name) & (scores["group"] == plan.group)]
            folds = folds_of(dataset, plan.folds, sparse=dataset.is_sparse)
            yield from _one_fold(
                source,
                "beyond",
                rows,
                plan.methods,
                folds,
                "own" if plan.group == "own" else dataset.name,
            )


def _drasiw_options(source: Stored, scores: pd.DataFrame) -> Iterator[Outcome]:
    study = source.run.config["mental_images"]
    if dataset := source.smallest(study["datasets"]):
        fresh = run_beyond(dataset, None, study["grid"], study["readings"]["f1"], "")
        forest = source.can_repeat("beyond", Method("random forest", "forest"))
        yield from _compared(
            scores, [row for row in fresh if forest or row["variant"] != "random forest"], "f1"
        )
        nested = source.run.read("mental-images/scores").query("selection == 'nested'")
        copied = nested[nested["dataset"] == dataset.name].rename(columns={"system": "variant"})
        yield from _compared(
            scores, copied[["dataset", "variant", "fold", "f1"]].to_dict("records"), "f1"
        )


def _own(source: Stored, scores: pd.DataFrame) -> Iterator[Outcome]:
    config = source.run.config
    names = [f"own/{name}" for name in own.ranked_datasets(config)]
    if not source.run.has("own/advice"):
        source.remarks.append(
            "the ranking on own data, which an earlier version made in another way"
        )
        return
    for dataset in source.listed("own", names, count := config["own"]["folds"]):
        rows = scores[scores["dataset"] == dataset.name]
        yield from _one_fold(
            source, "own", rows, own.methods(config), own_folds(dataset, count), "own"
        )


def _readings(source: Stored, scores: pd.DataFrame) -> Iterator[Outcome]:
    config, study, jobs = source.run.config, source.run.config["best_of_k"], {}  # type: ignore[var-annotated]
    for job in sensitivity_jobs(config):
        jobs.setdefault((job["study"], job["variant"], job["learner"], job["methods"]), []).append(
            job["dataset"]
        )
    for (name, variant, learner, methods), datasets in jobs.items():
        variants = config["sensitivity"]["best_of_k"][name]["variants"]
        if not (dataset := source.smallest(datasets)):
            continue
        for label in (variant, "default"):
            readings, fold = (
                study["readings"] | variants.get(label, {}),
                source.seed % study["folds"],
            )
            fresh = score_cells(
                dataset, learner, methods.split("+"), [0], [fold], study["folds"], readings, config
            )
            yield from _compared(scores, [row | {"study": name, "variant": label} for row in fresh])


def _chain(source: Stored, scores: pd.DataFrame) -> Iterator[Outcome]:
    study = source.run.config["best_of_k"]
    for (learner, solver), rows in scores.groupby(["learner", "solver"]):
        if dataset := source.smallest(
            d for d in study["datasets"] if name_of(d) in {*rows["dataset"]}
        ):
            yield from _compared(
                rows, score_forms(dataset, learner, solver, [0], study["folds"], study["readings"])
            )


def _second_readings(source: Stored, scores: pd.DataFrame) -> Iterator[Outcome]:
    study, variants = (
        source.run.config["mental_images"],
        source.run.config["sensitivity"]["mental_images"],
    )
    if dataset := source.smallest(study["datasets"]):
        yield from _compared(
            scores, run_sensitivity(dataset, study["grid"], study["readings"], variants), "f1"
        )


def _yardstick(source: Stored, scores: pd.DataFrame) -> Iterator[Outcome]:
    study = source.run.config["mental_images"]
    if dataset := source.smallest(study["datasets"]):
        yield from _compared(
            scores,
            score_permutations(dataset, study["grid"], study["readings"], 1),
            "f1_hierarchical",
        )


def _many_classes(source: Stored, scores: pd.DataFrame) -> Iterator[Outcome]:
    """Each method on the smallest dataset that it ran on, if that is at hand."""
    names = {name_of(name): name for name in source.run.config["many_classes"]["datasets"]}
    for name, rows in scores.groupby("method", sort=False):
        row = rows.sort_values(["train_rows", "columns"], kind="stable").iloc[0]
        method, dataset = METHODS.get(str(name)), names[row["dataset"]]
        if (
            not method
            or not source.can_repeat("many-classes", method)
            or (name == "napkinxc" and not find_spec(name))
        ):
            continue
        if dataset in FILES:
            files = source.files(dataset, [f"{DOWNLOADS}/{file}" for file in FILES[dataset]])
            folds = problems.READERS[row["dataset"]](*map(Path, files)) if files else []
        else:
            folds = problems.of_dataset(found) if (found := source.dataset(dataset)) else []
        if folds:
            yield from _compared(
                rows, many.compare(row["dataset"], folds[:1], method.name, 1)["scores"]
            )


SAMPLERS = {
    "best-of-k/scores": _table2,
    "mental-images/scores": _table3,
    "own/scores": _own,
    "sensitivity/best_of_k": _readings,
    "sensitivity/chain": _chain,
    "sensitivity/mental_images": _second_readings,
    "sensitivity/yardstick": _yardstick,
    "beyond/scores": _beyond,
    "beyond/drasiw": _drasiw_options,
    "many-classes/scores": _many_classes,
    "many-classes/peers": _many_classes,
}
