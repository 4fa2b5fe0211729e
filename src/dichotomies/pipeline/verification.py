"""Retraining a seeded sample of a stored run's cells, from every study and every method."""

import json
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from dichotomies.datasets.catalogue import DOWNLOADS, Catalogue
from dichotomies.datasets.dataset import Dataset
from dichotomies.datasets.downloading import at_hand, download
from dichotomies.datasets.prepare import prepare
from dichotomies.errors import InputError
from dichotomies.evaluation import plugins
from dichotomies.evaluation.models import MODELS
from dichotomies.files import FORMAT_VERSION
from dichotomies.own.dependence_checks import examined
from dichotomies.own.methods import ranked_datasets
from dichotomies.own.run_folder import SOURCES
from dichotomies.pipeline.bundle import CODE, DATA, unpacked
from dichotomies.pipeline.config import own_datasets
from dichotomies.pipeline.provenance import PROVENANCE
from dichotomies.pipeline.records import RECORDS
from dichotomies.pipeline.report_settings import with_defaults
from dichotomies.report.stored import Run
from dichotomies.report.text import counted, listing
from dichotomies.studies import sampling
from dichotomies.studies.study import Config

_NEEDS_CONSENT = "they run the author's code. Read it, and add trust=true to --config to allow that"


def verify(
    stored: Path,
    catalogue: Catalogue,
    mirror: str | None,
    seed: int,
    say: Callable[[str], None],
    trust: bool = False,
) -> None:
    folder = unpacked(stored)
    if not (folder / PROVENANCE).exists():
        raise InputError(f"{stored} has no {PROVENANCE}, so it is no finished run.")
    facts = json.loads((folder / PROVENANCE).read_bytes())
    if facts["format_version"] > FORMAT_VERSION:
        raise InputError(f"{stored} has a newer format. Upgrade dichotomies to open it.")
    config = with_defaults(facts["config"])
    # A run that was made in this folder can only name code that is already the user's own.
    is_own_run = (
        folder.resolve().parent == Path("results").resolve() and (folder / RECORDS).is_dir()
    )
    theirs = [name for kind in plugins.NONE for name in config[kind]]
    if trust:
        sys.dont_write_bytecode = True
        sys.path.append(str((folder / CODE).resolve()))
    elif not is_own_run:
        config = _without_users_code(config)
    data = _Data(folder, config, catalogue, mirror)
    source = sampling.Stored(Run(folder, config, folder), facts, data.dataset, data.files, seed)
    equal, checked, total, unchecked = 0, 0, 0, []
    for table, sample in sampling.SAMPLERS.items():
        if table.partition("/")[0] not in facts["studies"] or not source.run.has_rows(table):
            continue
        rows = source.run.read(table)
        outcomes = [*sample(source, rows)]
        differing = [outcome.cell for outcome in outcomes if not outcome.is_equal]
        say(
            "\n  ".join(
                [
                    f"{table}: {len(outcomes):,} of {len(rows):,} cells, {len(differing)} differ",
                    *differing,
                ]
            )
        )
        equal, checked, total = (
            equal + len(outcomes) - len(differing),
            checked + len(outcomes),
            total + len(rows),
        )
        if missed := sorted({*sampling.method_of(rows)} - {outcome.method for outcome in outcomes}):
            unchecked.append(f"in {table}, {listing(missed)}")
    if data.absent:
        unchecked.append(
            f"{counted(len(data.absent), 'dataset')}, which this machine lacks. To include the "
            "papers' ones, run the target `datasets` first, or set `mirror`"
        )
    if theirs and not (trust or is_own_run):
        unchecked.append(f"{listing(theirs)}, since {_NEEDS_CONSENT}")
    for line in [
        *unchecked,
        *dict.fromkeys(source.remarks),
        "times, and the tables that only illustrate",
    ]:
        say(f"Not checked: {line}.")
    say(f"Checked {checked:,} of {total:,} stored cells: {equal} of {checked} equal")
    if equal < checked or not checked:
        raise InputError(f"The cells of {stored} were not reproduced.")


def _without_users_code(config: Config) -> Config:
    """Nothing is left that could lead to an import."""
    config = json.loads(json.dumps(config))
    theirs = {name for kind in plugins.NONE for name in config[kind]}
    for study in ("best_of_k", "mental_images"):
        for key in config[study].keys() & plugins.NONE.keys():
            config[study][key] = [name for name in config[study][key] if name not in theirs]
    for name, line in config["beyond"]["methods"].items():
        words = (
            [*line.get("learners", []), *map(str, line.get("options", {}).values())] if line else []
        )
        if line and (line["model"] not in (*MODELS, "flat") or theirs & {*words}):
            config["beyond"]["methods"][name] = None
    return config | {kind: {} for kind in plugins.NONE}


class _Data:
    """The stored run's datasets, as far as this machine has them."""

    def __init__(
        self, folder: Path, config: Config, catalogue: Catalogue, mirror: str | None
    ) -> None:
        self.folder, self.config, self.catalogue, self.mirror = folder, config, catalogue, mirror
        self.absent: set[str] = set()
        self._known: dict[str, Dataset | None] = {}

    def files(self, dataset: str, files: list[str]) -> list[str] | None:
        if not all(at_hand(file, self.mirror) for file in files):
            self.absent.add(dataset)
            return None
        for file in files:
            download(self.catalogue, file, self.mirror)
        return files

    def dataset(self, name: str) -> Dataset | None:
        if name not in self._known:
            self._known[name] = (
                self._own(name[4:]) if name.startswith("own/") else self._public(name)
            )
            self.absent |= set() if self._known[name] else {name}
        return self._known[name]

    def _public(self, name: str) -> Dataset | None:
        if (
            name not in self.catalogue.datasets
            or (files := self.files(name, self.catalogue.files(name, {}))) is None
        ):
            return None
        return prepare(name, self.catalogue.recipe(name, {}), files[0] if files else None)

    def _own(self, name: str) -> Dataset | None:
        spec = own_datasets(self.config)[name]
        file = Path(spec.get("path") or f"{spec['openml_id']}.arff").name
        places = [self.folder / DATA / file, Path(file), Path(DOWNLOADS, "openml", file)]
        with suppress(OSError, LookupError, ValueError):
            places[:0] = map(
                Path, json.loads((self.folder / SOURCES).read_bytes())["datasets"][name]["marks"]
            )
        if not (path := next(filter(Path.exists, places), None)):
            return None
        if name in ranked_datasets(self.config):
            return examined(name, spec, path, self.config["own"]["folds"])
        return prepare(f"own/{name}", spec, path)
