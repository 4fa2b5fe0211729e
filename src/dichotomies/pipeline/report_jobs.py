"""The jobs that draw a run's stored tables, or a stored run's."""

from pathlib import Path

from dichotomies.errors import InputError
from dichotomies.pipeline.planning import Planner
from dichotomies.pipeline.records import LIBRARIES, Job
from dichotomies.pipeline.report_settings import REDRAWN, stored_path, without_paths
from dichotomies.report import outputs
from dichotomies.studies.registry import STUDIES
from dichotomies.studies.study import PROJECT, Config, Printed, Study

_NOT_SHOWN = ("stored", "publish", "trust", "bundle_data", "verify_seed")
_DRAWING = "dichotomies.pipeline.redrawing"
_LIBRARIES = (*LIBRARIES, "matplotlib")


def report_config(config: Config) -> Config:
    shown = {key: value for key, value in without_paths(config).items() if key not in _NOT_SHOWN}
    return shown | {"style": config["style"]}


class ReportJobs:
    def __init__(self, planner: Planner) -> None:
        self.planner, self.config = planner, report_config(planner.config)
        self.results, self.logs = planner.results, planner.logs
        templates = Path(outputs.__file__).with_name("templates").iterdir()
        style = filter(None, [self.config["style"]["file"]])
        self.watched = [
            *map(str, sorted([*templates, *PROJECT.glob("data/published/*.csv")])),
            *style,
        ]

    def printed_files(self, study: Study, printed: Printed, is_stored: bool = False) -> list[str]:
        """The last is its description for the page. A stored run's further learners are unknown."""
        folder = f"{REDRAWN if is_stored else self.results}/{study.name}"
        stem = f"{printed.name}." if is_stored else printed.name
        names = [name for name in study.drawn(self.config) if name.startswith(stem)]
        return [f"{folder}/{name}" for name in [*names, outputs.description(printed.name)]]

    def section_files(self, study: Study) -> list[str]:
        return [f"{self.results}/{study.name}/{n}" for n in (outputs.STUDY_PAGE, outputs.ANALYSIS)]

    def drawn_files(self, study: Study) -> list[str]:
        numbered = [file for each in study.printed for file in self.printed_files(study, each)]
        return [*numbered, *self.section_files(study)]

    def origin_file(self, study: str) -> str:
        return f"{self.results}/{study}/origin.json"

    @property
    def report_files(self) -> list[str]:
        return [
            f"{self.results}/{name}" for name in ("report.html", "report.md", "provenance.json")
        ]

    def _drawing(
        self, rule: str, function: str, files: list[str], inputs: list[str], **arguments: object
    ) -> Job:
        arguments |= {"folder": self.results, "config": self.config}
        log, function = f"{self.logs}/{rule}.log", f"{_DRAWING}.{function}"
        return self.planner.added(
            Job(log, function, arguments, files, inputs, self.watched, libraries=_LIBRARIES)
        )

    def printed(self, study: Study, printed: Printed) -> Job:
        rule = f"{study.target}_{printed.number}"
        if not self.config[study.target]["datasets"] and {*printed.reads} & {
            "scores",
            "times",
            "datasets",
        }:
            raise InputError(f"{rule} needs a dataset, but {study.target}.datasets is empty.")
        inputs = [self.planner.stored(study, table) for table in printed.reads]
        files = self.printed_files(study, printed)
        return self._drawing(rule, "draw", files, inputs, study=study.name, name=printed.name)

    def printed_from_stored(self, study: Study, printed: Printed) -> Job:
        stored = stored_path(self.planner.config["stored"])
        files = [stored] if stored.is_file() else [*stored.glob("*.json"), *stored.glob("*/*.csv*")]
        arguments = {"study": study.name, "name": printed.name, "style": self.config["style"]}
        return Job(
            f"logs/redrawn/{study.target}_{printed.number}.log",
            f"{_DRAWING}.redraw_printed",
            arguments | {"stored": str(stored)},
            self.printed_files(study, printed, is_stored=True),
            watched=[*self.watched, *map(str, sorted(files))],
            libraries=_LIBRARIES,
        )

    def _tables(self, study: Study) -> list[str]:
        return [self.planner.stored(study, table) for table in study.inputs]

    def section(self, study: Study) -> Job:
        inputs = self._tables(study)
        inputs += [file for each in study.printed for file in self.printed(study, each).outputs]
        for other, _, table in (name.partition("/") for name in study.borrowed):
            if (is_configured := STUDIES[other].is_configured) and is_configured(self.config):
                inputs.append(self.planner.stored(STUDIES[other], table))
        files = self.section_files(study)
        return self._drawing(f"draw_{study.target}", "draw", files, inputs, study=study.name)

    def origin(self, study: str) -> Job:
        """It is repeated with the results and not with the drawing, so it keeps their commit."""
        file = self.origin_file(study)
        return self.planner.added(
            Job(
                f"{self.logs}/record_origin/{study}.log",
                "dichotomies.pipeline.origin.record_origin",
                {"path": file},
                [file],
                self._tables(STUDIES[study]),
            )
        )

    def report(self, studies: list[str]) -> Job:
        inputs = []
        for name in studies:
            section = self.section(STUDIES[name])
            inputs += [*section.inputs, *section.outputs, *self.origin(name).outputs]
        inputs = [*dict.fromkeys(inputs)]
        jobs = sorted(job.name for job in self.planner.leading_to(inputs))
        return self._drawing(
            "report_page", "write_report", self.report_files, inputs, studies=studies, jobs=jobs
        )
