"""What a study declares: its stored tables, the jobs that measure them, and what it prints.

These records serve the rules, `verify`, `reuse` and the check on reading. They are light enough
for a Snakefile, so a step names its function and does not import it.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from importlib.util import resolve_name
from math import prod
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from dichotomies.files import read_yaml
from dichotomies.studies.protocol import name_of

if TYPE_CHECKING:
    from dichotomies.studies.sampling import Draw

Config = dict[str, Any]
Cells = Mapping[str, Sequence[Any]]  # some key columns, with every combination of these values
_PACKAGE = Path(__file__).parents[1]
# A wheel carries the workflow inside the package; a checkout has it at the top.
PROJECT = _PACKAGE / "project" if (_PACKAGE / "project").is_dir() else _PACKAGE.parents[1]
TABLE_FORMATS = ("csv", "md", "tex")
AXES = ("method", "seed", "fold")  # along which a batch may be cut into jobs


def defaults() -> Config:
    return read_yaml(PROJECT / "config/config.yaml")


class Call(NamedTuple):
    function: str  # an import path
    arguments: Config


@dataclass
class Batch:
    """Cells that one call of a step's function measures."""

    name: str  # unique in its step, and part of its files' paths
    datasets: Sequence[str]  # ids such as "openml/zoo"; the function gets them first, prepared
    arguments: Config  # all else that the rows depend on
    # The keys that the config promises, beside the datasets. Leave out one that the data decides.
    cells: Cells = field(default_factory=dict)
    blocks: Sequence[Cells] = ()  # further keys, of which not every combination occurs
    # The most values of each of AXES in one job. If these are given, the function also gets
    # `methods`, `seeds` and `folds`, and a later run trains only the cells that are missing.
    sizes: Mapping[str, int] | None = None
    # Arguments that take the files of another step, named as "step/table", for these datasets.
    needs: Mapping[str, str] = field(default_factory=dict)
    files: Sequence[str] = ()  # downloads, or a user's files, that the function opens
    may_write: Sequence[str] = ()  # files that it writes beside its tables, if it can
    cost: float = 1  # rough seconds, by which the longest jobs start first
    memory_mb: int | Callable[[str], int] = 1200  # a function gets the prepared dataset's path
    minutes: int | Callable[[str], int] = 15  # what a job first asks of a cluster
    is_skipped: bool = False  # this machine cannot run it, though a stored run may hold its rows

    def __post_init__(self) -> None:
        self.cells = {"dataset": [*map(name_of, self.datasets)], **self.cells}
        self.blocks = [{**self.cells, **block} for block in self.blocks]

    def only(self, **cells: Sequence[Any]) -> "Batch":
        """A part of a batch that has `sizes`."""
        shares = [len(cells[axis]) / len(self.cells[axis]) for axis in AXES[1:] if axis in cells]
        return replace(self, cells={**self.cells, **cells}, cost=self.cost * prod(shares))

    def given(self, **arguments: Any) -> "Batch":
        return replace(self, arguments=self.arguments | arguments)

    @property
    def order(self) -> Cells | None:
        """Of the rows in the stored table, if the batch may be cut."""
        return {axis: self.cells[axis] for axis in reversed(AXES)} if self.sizes else None

    @property
    def keywords(self) -> Config:
        axes = {f"{axis}s": [*self.cells[axis]] for axis in AXES} if self.sizes else {}
        return self.arguments | axes


@dataclass(frozen=True)
class Step:
    """One rule of the workflow."""

    name: str
    # The import path of `function(*datasets, **batch.keywords)`, from the study's package. It gives
    # the rows of the one table that lists this step or, if several do, a dictionary by table.
    function: str
    batches: Callable[[Config], Iterable[Batch]]
    # The little that `verify` and `reuse` train again, given the batches at hand, smallest first.
    sample: Callable[[list[Batch], "Draw"], Iterable[Batch]] = lambda batches, draw: batches[:1]
    # The import path of `excuse(dataset, batch, stored row, new row)`, which says whether another
    # processor's rounding can explain a difference.
    excuse: str = ""
    is_reusable: bool = False
    is_alone: Callable[[Config], bool] = lambda config: False  # no other job may run beside it
    is_single: bool = False  # it has one batch, which writes the whole of its tables
    # For a step that takes any cell as a target: the batch with this name and these methods.
    any_batch: Callable[[Config, str, list[str]], Batch] | None = None
    folder: str | None = None  # under parts/; by default its name


@dataclass(frozen=True)
class StoredTable:
    name: str  # results/<run>/<study>/<name>.csv
    keys: tuple[str, ...]  # the columns that tell its rows apart
    values: tuple[str, ...]  # those that must come out the same again. Times have none
    steps: tuple[Step, ...]
    is_partial: bool = False  # a batch may give it no rows
    is_kept: bool = True  # whether it is part of a report, or made only as a target


@dataclass(frozen=True)
class Printed:
    """One of a paper's numbered tables and figures."""

    name: str  # of its files and its function, such as "table2_accuracy"
    reads: tuple[str, ...]  # stored tables
    summary: str

    @property
    def number(self) -> str:
        return self.name.partition("_")[0]

    @property
    def title(self) -> str:
        return f"{self.number[:-1].title()} {self.number[-1]}"


@dataclass(frozen=True, kw_only=True)
class Study:
    name: str  # its folder in a run's results
    package: str  # the Python package that holds it
    title: str
    tables: tuple[StoredTable, ...]
    printed: tuple[Printed, ...] = ()
    authors: str = ""  # of the paper that prints them
    # The files that the config adds to those, such as a further learner's figures.
    more_numbered: Callable[[Config], list[str]] = lambda config: []
    borrowed: tuple[str, ...] = ()  # other studies' tables that it reads, as "best-of-k/scores"
    # Whether the config puts it into the default run. Without this, only its target does.
    is_configured: Callable[[Config], bool] | None = None
    # Whether its target leaves the configured studies out.
    runs_alone: Callable[[Config], bool] = lambda config: True
    # Raises an InputError for settings that the schema cannot judge.
    check: Callable[[Config], None] = lambda config: None
    # How it has a dataset prepared, given the id, recipe and file, if not in the usual way.
    prepares: Callable[[Config, str, Config, str | None], Call | None] = lambda *_: None
    follows_version: bool = False  # its methods change with releases, so old cells do not recur
    collects_at_once: bool = False  # one job joins all tables, since starting a job takes longer

    @property
    def target(self) -> str:
        return self.name.replace("-", "_")

    @property
    def folder(self) -> Path:
        return _PACKAGE.parent.joinpath(*self.package.split("."))

    @property
    def steps(self) -> list[Step]:
        return [*dict.fromkeys(step for table in self.tables for step in table.steps)]

    @property
    def inputs(self) -> list[str]:
        """The stored tables that its section reads."""
        kept = [table.name for table in self.tables if table.is_kept]
        return [*kept, "reused"] if any(step.is_reusable for step in self.steps) else kept

    def path_of(self, function: str) -> str:
        return resolve_name(function, self.package)

    def tables_of(self, step: Step) -> list[StoredTable]:
        return [table for table in self.tables if step in table.steps]

    def drawn(self, config: Config) -> list[str]:
        figure_formats = dict.fromkeys([*config["style"]["formats"], "png"])
        return [
            f"{name}.{suffix}"
            for name in [*(printed.name for printed in self.printed), *self.more_numbered(config)]
            for suffix in (TABLE_FORMATS if name.startswith("table") else figure_formats)
        ]
