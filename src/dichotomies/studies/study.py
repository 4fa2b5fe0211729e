"""What the workflow and the report need to know of a study."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

Config = dict[str, Any]
_PACKAGE = Path(__file__).parents[1]
# A wheel carries the workflow inside the package; a checkout has it at the top.
PROJECT = _PACKAGE / "project" if (_PACKAGE / "project").is_dir() else _PACKAGE.parents[1]
TABLE_FORMATS = ("csv", "md", "tex")


def defaults() -> Config:
    return yaml.safe_load((PROJECT / "config/config.yaml").read_bytes())


@dataclass(frozen=True, kw_only=True)
class Study:
    name: str  # its folder in a run's results
    package: str  # the Python package that holds it
    title: str
    inputs: tuple[str, ...]  # the stored tables that its section reads, without ".csv"
    numbered: tuple[str, ...] = ()  # the paper's own tables and figures
    # Those that the config adds, such as a further learner's figures.
    more_numbered: Callable[[Config], list[str]] = lambda config: []
    borrowed: tuple[str, ...] = ()  # other studies' tables that it reads, as "best-of-k/scores"
    # Whether the config puts it into the default run. Without this, only its target does.
    is_configured: Callable[[Config], bool] | None = None
    # Whether its target leaves the configured studies out.
    runs_alone: Callable[[Config], bool] = lambda config: True
    # Raises an InputError for settings that the schema cannot judge.
    check: Callable[[Config], None] = lambda config: None

    @property
    def target(self) -> str:
        return self.name.replace("-", "_")

    @property
    def folder(self) -> Path:
        return _PACKAGE.parent.joinpath(*self.package.split("."))

    def rules(self) -> list[str]:
        text = (PROJECT / f"workflow/rules/{self.target}.smk").read_text(encoding="utf-8")
        return re.findall(r"^(?:use rule \w+ as|rule) (\w+)", text, re.MULTILINE)

    def stored(self, folder: str) -> list[str]:
        return [f"{folder}/{name}.csv" for name in self.inputs]

    def drawn(self, config: Config) -> list[str]:
        figure_formats = dict.fromkeys([*config["style"]["formats"], "png"])
        return [
            f"{name}.{suffix}"
            for name in [*self.numbered, *self.more_numbered(config)]
            for suffix in (TABLE_FORMATS if name.startswith("table") else figure_formats)
        ]
