"""What a stored run holds that this config would train again, as far as the settings tell."""

from functools import cached_property
from pathlib import Path

from dichotomies.errors import InputError
from dichotomies.pipeline.report_settings import stored_path, with_defaults
from dichotomies.studies.registry import STUDIES
from dichotomies.studies.study import AXES, Batch, Call, Config, Step

REUSED = "reused"  # the table of a study that says which of its cells were taken


class Reusable:
    def __init__(self, config: Config) -> None:
        self.config, self.files = config, list[str]()
        self._batches: dict[str, list[Batch]] = {}
        if not self:
            return
        from dichotomies.pipeline.bundle import unpacked  # pandas is slow to import
        from dichotomies.pipeline.stored_run import open_matching_run

        self.folder = unpacked(stored_path(config["reuse"]))
        if self.folder.resolve() == Path("results", config["run"]).resolve():
            raise InputError(
                "Bad config at reuse: that is this run's own folder, which is kept anyway."
            )
        papers = [name for name, study in STUDIES.items() if REUSED in study.inputs]
        self.facts = open_matching_run(self.folder, papers)
        then = with_defaults(self.facts["config"])
        for name in [name for name in papers if name in self.facts["studies"]]:
            steps = [step for step in STUDIES[name].steps if step.is_reusable]
            self._batches |= {step.name: [*step.batches(then)] for step in steps}
            self.files += map(str, sorted(self.folder.glob(f"{name}/*.csv*")))
        self.files.append(str(self.folder / "provenance.json"))

    def __bool__(self) -> bool:
        return bool(self.config["reuse"])

    @cached_property
    def _edited(self) -> set[str]:
        """The import paths of a user's code that is not the stored run's."""
        from dichotomies.pipeline.provenance import code_hashes  # pandas is slow to import

        then = self.facts.get("code", {})
        return {path for path, code in code_hashes(self.config).items() if then.get(path) != code}

    def share(self, step: Step, batch: Batch) -> Batch | None:
        """The part of the batch that the stored run measured with the same settings and code."""
        for stored in self._batches.get(step.name, []):
            if (stored.name, stored.arguments) != (batch.name, batch.arguments):
                continue
            used = (
                d for kind in batch.arguments.get("defined", {}).values() for d in kind.values()
            )
            if any((each.get("build") or each["estimator"]) in self._edited for each in used):
                continue
            axes = AXES if batch.sizes else ()
            shared = {a: [v for v in batch.cells[a] if v in stored.cells[a]] for a in axes}
            if all(shared.values()):
                return batch.only(**shared)
        return None

    def call(self, step: Step, batch: Batch) -> Call:
        """The job finds the folder by a watched file, so that moving it repeats nothing."""
        about: Config = {
            "name": batch.name,
            "datasets": batch.datasets,
            "arguments": batch.arguments,
        }
        about |= {"cells": {key: [*values] for key, values in batch.cells.items()}}
        about |= {"sizes": dict.fromkeys(AXES, 1) if batch.sizes else None}
        arguments = {"step": step.name, "batch": about, "provenance": self.files[-1]}
        return Call("dichotomies.pipeline.reuse.take", arguments)
