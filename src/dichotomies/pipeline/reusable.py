"""What a stored run holds that this config would train again, as far as the settings tell."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from dichotomies.errors import InputError
from dichotomies.evaluation import plugins
from dichotomies.pipeline.report_settings import REFERENCE, with_defaults
from dichotomies.studies.best_of_k.batches import method_names
from dichotomies.studies.study import PROJECT, Config

SECOND_PAPERS_SETTINGS = ("grid", "readings", "permutations", "sampled_trees")


@dataclass
class Reusable:
    folder: str = ""
    files: list[str] = field(default_factory=list)
    table2: dict[str, dict[str, list[str]]] = field(default_factory=dict)  # by dataset and learner
    figure2: bool = False
    table3: list[str] = field(default_factory=list)  # the second paper's datasets


def reusable(config: Config) -> Reusable:
    if not config["reuse"]:
        return Reusable()
    from dichotomies.pipeline.bundle import unpacked  # pandas is slow to import
    from dichotomies.pipeline.provenance import code_hashes
    from dichotomies.pipeline.stored_run import open_run

    folder = unpacked(
        PROJECT / REFERENCE
        if config["reuse"] == "reference"
        else Path(config["reuse"]).expanduser()
    )
    if folder.resolve() == Path("results", config["run"]).resolve():
        raise InputError(
            "Bad config at reuse: that is this run's own folder, which is kept anyway."
        )
    facts = open_run(folder)
    then = with_defaults(facts["config"])
    files = [
        str(file)
        for study in ("best-of-k", "mental-images")
        for file in sorted(folder.glob(f"{study}/*.csv*"))
    ]
    found, code = Reusable(str(folder), files), code_hashes(config)

    def same(study: str, *keys: str) -> bool:
        ran = study.replace("_", "-") in facts["studies"]
        return ran and all(config[study][key] == then[study][key] for key in keys)

    def is_unchanged(learners: list[str], names: list[str]) -> bool:
        ours: Any = plugins.definitions(config, learners, names)
        paths = [
            each.get("build") or each["estimator"]
            for kind in ours.values()
            for each in kind.values()
        ]
        same_code = all(facts.get("code", {}).get(path) == code[path] for path in paths)
        return same_code and ours == plugins.definitions(then, learners, names)

    def trees(config: Config) -> list[str]:
        study = config["best_of_k"]
        return [
            *method_names(study["k"]),
            *plugins.expanded(config, "heuristics", study["heuristics"]),
        ]

    first, stored = config["best_of_k"], then["best_of_k"]
    if same("best_of_k", "folds", "readings"):
        held = {
            learner: [
                name
                for name in trees(config)
                if name in trees(then) and is_unchanged([learner], [name])
            ]
            for learner in first["learners"]
            if learner in stored["learners"]
        }
        held = {learner: names for learner, names in held.items() if names}
        found.table2 = {
            dataset: held for dataset in first["datasets"] if held and dataset in stored["datasets"]
        }
    found.figure2 = (
        same("best_of_k", "readings")
        and first["density"]["dataset"] == stored["density"]["dataset"]
        and bool({"cart", "logistic"} & {*stored["learners"]})
    )
    if same("mental_images", *SECOND_PAPERS_SETTINGS):
        found.table3 = [
            d for d in config["mental_images"]["datasets"] if d in then["mental_images"]["datasets"]
        ]
    return found
