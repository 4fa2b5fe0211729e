"""Retraining a seeded sample of a stored run's cells, from every table and every method."""

import json
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from pkgutil import resolve_name

from dichotomies.datasets.catalogue import DOWNLOADS
from dichotomies.datasets.dataset import Dataset
from dichotomies.datasets.downloading import at_hand, download
from dichotomies.errors import InputError
from dichotomies.evaluation import plugins
from dichotomies.evaluation.models import MODELS
from dichotomies.pipeline.bundle import CODE, DATA, unpacked
from dichotomies.pipeline.config import own_datasets
from dichotomies.pipeline.planning import preparation
from dichotomies.pipeline.records import RECORDS
from dichotomies.pipeline.retraining import Outcome, StoredRun, method_of
from dichotomies.pipeline.stored_run import older_studies, open_matching_run
from dichotomies.report.text import counted, listing
from dichotomies.studies.inventory import catalogue
from dichotomies.studies.registry import STUDIES
from dichotomies.studies.sampling import Draw
from dichotomies.studies.study import Batch, Config, Step, Study

_MOST_NAMED = 4
_NEEDS_CONSENT = "they run the author's code. Read it, and add trust=true to --config to allow that"


def verify(
    path: Path, mirror: str | None, seed: int, say: Callable[[str], None], trust: bool = False
) -> None:
    folder = unpacked(path)
    stored = StoredRun(folder, open_matching_run(folder))
    # A run that was made in this folder can only name code that is already the user's own.
    is_own_run = (
        folder.resolve().parent == Path("results").resolve() and (folder / RECORDS).is_dir()
    )
    config, unchecked = stored.config, []
    if trust:
        sys.dont_write_bytecode = True
        sys.path.append(str((folder / CODE).resolve()))
    elif not is_own_run and (theirs := [name for kind in plugins.NONE for name in config[kind]]):
        unchecked.append(f"{listing(theirs)}, since {_NEEDS_CONSENT}")
    data = _Data(folder, config if trust or is_own_run else _without_users_code(config), mirror)
    counts: Counter[str] = Counter()
    for study in (study for name, study in STUDIES.items() if name in stored.facts["studies"]):
        packages = stored.facts["studies"][study.name]["packages"]
        if study.follows_version and study.name in older_studies(stored.facts):
            unchecked.append(f"{study.name}, whose methods are version {packages['dichotomies']}'s")
            continue
        draw = Draw(seed, packages.get("scikit-learn"))
        outcomes = [o for step in study.steps for o in _sampled(stored, study, step, data, draw)]
        unchecked += [*_tell(stored, study, outcomes, counts, say), *draw.remarks]
    if data.absent:
        unchecked.append(
            f"{counted(len(data.absent), 'dataset')}, which this machine lacks. To include the "
            "papers' ones, run the target `datasets` first, or set `mirror`"
        )
    tables = [(name, t) for name in stored.facts["studies"] for t in STUDIES[name].tables]
    if valueless := [f"{name}/{table.name}" for name, table in tables if not table.values]:
        unchecked.append(f"{listing(valueless)}, which depend on times")
    for line in dict.fromkeys(unchecked):
        say(f"Not checked: {line}.")
    equal, checked = counts["equal"], counts["checked"]
    say(f"Checked {checked:,} of {counts['stored']:,} stored cells: {equal} of {checked} equal")
    if equal < checked or not checked:
        raise InputError(f"The cells of {path} were not reproduced.")


def _sampled(
    stored: StoredRun, study: Study, step: Step, data: "_Data", draw: Draw
) -> Iterator[Outcome]:
    if not any(table.values and stored.rows(study, table) for table in study.tables_of(step)):
        return
    batches = [batch for batch in step.batches(data.config) if data.has(batch)]
    for batch in step.sample(sorted(batches, key=lambda batch: batch.cost), draw):
        datasets = data.of(batch)
        pairs = zip(batch.datasets, datasets, strict=True)
        if other := [
            dataset.name for name, dataset in pairs if not stored.had(step, name, dataset)
        ]:
            draw.remarks += [f"{name}, whose file here has other rows or folds" for name in other]
        else:
            yield from stored.retrained(step, batch, datasets)


def _tell(
    stored: StoredRun,
    study: Study,
    outcomes: list[Outcome],
    counts: Counter[str],
    say: Callable[[str], None],
) -> Iterator[str]:
    """Say how each table came out, and yield what was not reached."""
    untouched = []
    for table in [table for table in study.tables if table.values and table.is_kept]:
        name, rows = f"{study.name}/{table.name}", stored.rows(study, table).values()
        found = [outcome for outcome in outcomes if outcome.table == name]
        differing = [outcome.cell for outcome in found if not outcome.is_equal]
        counts.update(stored=len(rows), checked=len(found), equal=len(found) - len(differing))
        if not found:
            untouched += [name] * bool(rows)
            continue
        summary = f"{name}: {len(found):,} of {len(rows):,} cells, {len(differing)} differ"
        say("\n  ".join([summary, *differing]))
        if missed := {method_of(table, row) for row in rows} - {each.method for each in found}:
            more = f" and {len(missed) - _MOST_NAMED} more" * (len(missed) > _MOST_NAMED)
            yield f"in {name}, {listing(sorted(missed)[:_MOST_NAMED])}{more}"
    if untouched:
        yield listing(untouched)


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

    def __init__(self, folder: Path, config: Config, mirror: str | None) -> None:
        self.folder, self.config, self.mirror = folder, config, mirror
        self.absent: set[str] = set()
        self._prepared: dict[str, Dataset] = {}

    def has(self, batch: Batch) -> bool:
        if batch.is_skipped:
            return False
        lacking = {name for name in batch.datasets if self._files(name) is None}
        self.absent |= lacking
        return not lacking and all(at_hand(file, self.mirror) for file in batch.files)

    def of(self, batch: Batch) -> list[Dataset]:
        for name in {*batch.datasets} - self._prepared.keys():
            files = self._fetched(self._files(name) or [])
            call = preparation(self.config, name, files[0] if files else None)
            self._prepared[name] = resolve_name(call.function)(**call.arguments)
        self._fetched([*batch.files])
        return [self._prepared[name] for name in batch.datasets]

    def _fetched(self, files: list[str]) -> list[str]:
        for file in [file for file in files if not Path(file).exists()]:
            download(catalogue(), file, self.mirror)
        return files

    def _files(self, name: str) -> list[str] | None:
        if name.startswith("own/"):
            return next(([str(f)] for f in self._places(name[4:]) if f.exists()), None)
        if name not in catalogue().datasets:
            return None
        files = catalogue().files(name, {})
        return files if all(at_hand(file, self.mirror) for file in files) else None

    def _places(self, name: str) -> list[Path]:
        """A stored config has only a file's name, but the run's own folder knows its place."""
        spec = own_datasets(self.config)[name]
        file = Path(spec.get("path") or f"{spec['openml_id']}.arff").name
        places = [self.folder / DATA / file, Path(file), Path(DOWNLOADS, "openml", file)]
        with suppress(OSError, LookupError, ValueError):
            sources = json.loads((self.folder / "sources.json").read_bytes())
            places[:0] = map(Path, sources["datasets"][name]["marks"])
        return places
