"""The jobs that measure a config's stored tables, and which of their results still stand."""

import glob
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from dichotomies.datasets.catalogue import DOWNLOADS
from dichotomies.errors import InputError
from dichotomies.pipeline import cutting, records
from dichotomies.pipeline.collecting import Share
from dichotomies.pipeline.config import own_datasets
from dichotomies.pipeline.records import Job
from dichotomies.pipeline.reusable import REUSED, Reusable
from dichotomies.studies.inventory import catalogue
from dichotomies.studies.registry import STEPS, STUDIES
from dichotomies.studies.study import Batch, Call, Config, Step, Study


class Part(NamedTuple):
    """The cells that one job trains, or takes from a stored run."""

    step: Step
    batch: Batch
    is_reused: bool = False

    @property
    def name(self) -> str:
        return cutting.name_of_part(self.batch)


def rule_of(step: Step, is_reused: bool) -> str:
    return f"{step.name}_reuse" if is_reused else step.name


def preparation(config: Config, dataset: str, path: str | None) -> Call:
    recipe = catalogue().recipe(dataset, own_datasets(config))
    recipe |= {"path": path} if "path" in recipe else {}
    special = (study.prepares(config, dataset, recipe, path) for study in STUDIES.values())
    usual = {"dataset": dataset, "recipe": recipe, "path": path}
    return next(filter(None, special), Call("dichotomies.datasets.prepare.prepare", usual))


def split_files(files: list[str]) -> dict[str, list[str]]:
    downloads = [file for file in files if file.startswith(DOWNLOADS)]
    return {"downloads": downloads, "watched": [file for file in files if file not in downloads]}


class Planner:
    """It looks at each file once, so a new run needs a new one."""

    def __init__(self, config: Config) -> None:
        self.config, self.reusable = config, Reusable(config)
        self.results, self.logs = f"results/{config['run']}", f"logs/{config['run']}"
        self._makers: dict[str, Job] = {}
        self._holds: dict[str, bool] = {}
        self._parts: dict[str, list[tuple[Batch, list[Part]]]] = {}
        self._joined_last = cache(self._read_joined)
        self._hashed = cache(records.content_hash)
        self._batches: Callable[[Step], list[Batch]] = cache(
            lambda step: [batch for batch in step.batches(config) if not batch.is_skipped]
        )

    # Where things lie

    def prepared(self, dataset: str) -> str:
        return f"{self.results}/prepared/{dataset}.npz"

    def table(self, study: Study, name: str) -> str:
        return f"{self.results}/{study.name}/{name}.csv"

    def part_files(self, step: Step, name: str, is_reused: bool = False) -> dict[str, str]:
        study = STEPS[step.name][0]
        tables = [table.name for table in study.tables_of(step)] + [REUSED] * is_reused
        if step.is_single:
            return {table: self.table(study, table) for table in tables}
        folder = rule_of(step, is_reused) if is_reused or step.folder is None else step.folder
        stem = Path(self.results, study.name, "parts", folder, name).as_posix()
        return {t: f"{stem}/{t}.csv" if len(tables) > 1 else f"{stem}.csv" for t in tables}

    def collected(self, study: Study) -> dict[str, list[str]]:
        """The tables that are joined from parts, by the name of their rule."""
        names = [t.name for t in study.tables if not t.steps[0].is_single]
        names += [REUSED] * (REUSED in study.inputs)
        if study.collects_at_once:
            return {f"collect_{study.target}": names}
        return {f"collect_{study.target}_{name}": [name] for name in names}

    # What stands

    def added(self, job: Job) -> Job:
        self._makers |= dict.fromkeys(job.outputs, job)
        return job

    def has_planned(self, file: str) -> bool:
        return file in self._makers

    def holds(self, job: Job) -> bool:
        """Whether its record matches, as do those of all jobs that it builds on."""
        if job.log not in self._holds:
            self._holds[job.log] = records.matches(job, self._hashed) and all(
                self.holds(self._makers[file]) for file in job.inputs
            )
        return self._holds[job.log]

    @property
    def stale_jobs(self) -> int:
        """Among those that were asked about."""
        return [*self._holds.values()].count(False)

    def leading_to(self, files: list[str]) -> list[Job]:
        """The jobs behind these files, each after those that it builds on."""
        found: dict[str, Job] = {}

        def visit(job: Job) -> None:
            if job.log not in found:
                for file in job.inputs:
                    visit(self._makers[file])
                found[job.log] = job

        for file in files:
            visit(self._makers[file])
        return [*found.values()]

    # Which parts a step needs

    def parts(self, step: Step) -> list[tuple[Batch, list[Part]]]:
        if step.name not in self._parts:
            self._parts[step.name] = [(b, [*self._cover(step, b)]) for b in self._batches(step)]
        return self._parts[step.name]

    def _cover(self, step: Step, batch: Batch) -> Iterator[Part]:
        """Cells come from a stored run, or from an earlier job's part, or else are trained."""
        stored = self.reusable.share(step, batch)
        if not batch.sizes:
            yield Part(step, batch, is_reused=bool(stored))
            return
        missing = cutting.cells_of(batch)
        if stored:
            missing -= cutting.cells_of(stored)
            yield Part(step, stored, is_reused=True)
        wanted, joined = missing.copy(), self._joined_last(step)
        left = {self.measure(part).outputs[0]: part for part in self._left(step, batch)}
        # The parts that were joined last stay, or a run with nothing new would join others.
        for file, part in sorted(left.items(), key=lambda item: item[0] not in joined):
            held = cutting.cells_of(part.batch)
            if held & (wanted if file in joined else missing) and self.holds(self._makers[file]):
                missing -= held
                yield part
        yield from (Part(step, piece) for piece in cutting.cut(batch, missing))

    def _read_joined(self, step: Step) -> set[str]:
        study = STEPS[step.name][0]
        rule = self._collector(study, study.tables_of(step)[0].name)
        return records.last_inputs(f"{self.logs}/{rule}.log")

    def _collector(self, study: Study, table: str) -> str | None:
        return next((rule for rule, names in self.collected(study).items() if table in names), None)

    def _left(self, step: Step, batch: Batch) -> Iterator[Part]:
        (stem,) = self.part_files(step, batch.name).values()
        folder = stem.removesuffix(".csv")
        for file in sorted(glob.glob("*/seed*_fold*[0-9].csv", root_dir=folder)):  # noqa: PTH207
            name = f"{batch.name}/{Path(file).as_posix().removesuffix('.csv')}"
            if cutting.is_name(name) and (piece := cutting.named_part(batch, name)):
                yield Part(step, piece)

    def part_named(self, step: Step, name: str, is_reused: bool = False) -> Part:
        """It needs no other job's result, since a cluster's node plans only its own job."""
        for batch in self._batches(step):
            if name.startswith(batch.name):
                whole = batch if batch.name == name else None
                if found := cutting.named_part(batch, name) if batch.sizes else whole:
                    return Part(step, found, is_reused)
        if not step.any_batch:
            raise InputError(f"The config gives {step.name} no job named {name}.")
        stem, methods, spans = cutting.parsed(name)
        return Part(step, step.any_batch(self.config, stem, methods).only(**spans), is_reused)

    def _files(self, parts: list[Part], table: str) -> list[str]:
        """Sorted, so that a second run finds what the first one planned."""
        outputs = (self.measure(part).arguments["outputs"] for part in parts)
        return sorted(files[table] for files in outputs if table in files)

    # The jobs

    def prepare(self, dataset: str) -> Job:
        output = self.prepared(dataset)
        if output in self._makers:
            return self._makers[output]
        files = catalogue().files(dataset, own_datasets(self.config))
        call = preparation(self.config, dataset, files[0] if files else None)
        is_own = dataset.startswith("own/")
        return self.added(
            Job(
                f"{self.logs}/prepare/{dataset}.log",
                "dichotomies.pipeline.measuring.prepare",
                call._asdict() | {"output": output},
                [output],
                pinned=[] if is_own else ["tables"],
                libraries=records.LIBRARIES if is_own else (),
                **split_files(files),  # type: ignore[arg-type]
            )
        )

    def measure(self, part: Part) -> Job:
        step, batch, is_reused = part
        outputs = self.part_files(step, part.name, is_reused)
        if known := self._makers.get(next(iter(outputs.values()))):
            return known
        prepared = [self.prepare(dataset).outputs[0] for dataset in batch.datasets]
        needed = {key: self._needed(batch, source) for key, source in batch.needs.items()}
        keywords, files = batch.keywords | needed, split_files([*batch.files])
        asked = {"function": STEPS[step.name][0].path_of(step.function), "keywords": keywords}
        call = Call("dichotomies.pipeline.measuring.measure", asked)
        if is_reused:
            call = self.reusable.call(step, batch)
            files["watched"] += self.reusable.files
        return self.added(
            Job(
                f"{self.logs}/{rule_of(step, is_reused)}/{part.name}.log",
                call.function,
                call.arguments | {"prepared": prepared, "outputs": outputs},
                [*outputs.values()],
                [*prepared, *(file for each in needed.values() for file in each)],
                may_write=batch.may_write,
                is_alone=step.is_alone(self.config),
                **files,
            )
        )

    def _needed(self, batch: Batch, source: str) -> list[str]:
        step, _, table = source.partition("/")
        return [
            file
            for other, parts in self.parts(STEPS[step][1])
            if not batch.datasets or other.datasets == batch.datasets
            for file in self._files(parts, table)
        ]

    def collect(self, study: Study, rule: str) -> Job:
        tables: dict[str, list[Share]] = {}
        for name in self.collected(study)[rule]:
            steps = next((t.steps for t in study.tables if t.name == name), None)
            tables[self.table(study, name)] = [
                (self._files(parts, name), batch.order if steps else None)
                for step in steps or [s for s in study.steps if s.is_reusable and self.reusable]
                for batch, parts in self.parts(step)
            ]
        inputs = [file for shares in tables.values() for files, _ in shares for file in files]
        function = "dichotomies.pipeline.collecting.collect"
        return self.added(
            Job(f"{self.logs}/{rule}.log", function, {"tables": tables}, [*tables], inputs)
        )

    def stored(self, study: Study, name: str) -> str:
        """A stored table's file, with the jobs that lead to it planned."""
        if (file := self.table(study, name)) not in self._makers:
            if rule := self._collector(study, name):
                self.collect(study, rule)
            else:
                (step,) = next(table.steps for table in study.tables if table.name == name)
                self.measure(self.part_named(step, "all"))
        return file
