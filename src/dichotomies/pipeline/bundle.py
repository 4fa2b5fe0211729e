"""One archive of a run for a reviewer, and opening such an archive safely."""

import json
import re
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import yaml

from dichotomies.errors import InputError
from dichotomies.evaluation.plugins import look_in_working_folder
from dichotomies.files import atomic
from dichotomies.pipeline.loaded_code import users_files
from dichotomies.pipeline.provenance import PROVENANCE
from dichotomies.pipeline.records import RECORDS, content_hash
from dichotomies.pipeline.report_settings import without_paths
from dichotomies.pipeline.stored_run import open_matching_run
from dichotomies.report.rendering import render
from dichotomies.studies.study import Config, defaults

BUNDLE_VERSION = 1
CODE, DATA, MARK = "code", "data", "bundle.json"
MOST_BYTES, MOST_FILES = 2_000_000_000, 100_000
_UNPACKED = Path(".snakemake/dichotomies/bundles")


def write_bundle(folder: Path, config: Config, jobs: list[str], target: Path) -> None:
    facts = open_matching_run(folder)
    data = [*_data_files(config)] if config["bundle_data"] else []
    if len({file.name for file in data}) < len({*data}):
        raise InputError("Two of your data files have one name, so they cannot share a bundle.")
    code = _code(folder, jobs)
    packages = {
        f"{d.name}=={d.version}"
        for d in metadata.distributions()
        if d.name and d.name != "dichotomies"
    }
    with (
        atomic(target) as scratch,
        ZipFile(scratch, "w", ZIP_DEFLATED, strict_timestamps=False) as archive,
    ):
        for file in [*_results(folder, facts["studies"])]:
            archive.write(file, file.relative_to(folder).as_posix())
        for key, file in code.items():
            archive.write(file, f"{CODE}/{key}")
        for given in dict.fromkeys(data):
            for file in filter(Path.is_file, [given, *given.rglob("*")]):
                archive.write(file, f"{DATA}/{file.relative_to(given.parent).as_posix()}")
        archive.writestr("config.yaml", yaml.safe_dump(_to_rerun(config), sort_keys=False))
        archive.writestr("requirements.txt", "\n".join(sorted(packages, key=str.lower)) + "\n")
        archive.writestr(MARK, json.dumps({"format_version": BUNDLE_VERSION}))
        with tempfile.TemporaryDirectory() as place:
            render(
                "bundle.md",
                readme := Path(place, "README.md"),
                facts=facts,
                code=[*code],
                has_data=bool(data),
            )
            archive.write(readme, readme.name)


def _results(folder: Path, studies: list[str]) -> Iterator[Path]:
    """Neither the jobs' parts and records, which hold paths, nor a model, which holds data."""
    yield from (folder / name for name in (PROVENANCE, "report.html", "report.md"))
    yield from folder.glob("overview.png")
    for study in studies:
        files = [*folder.glob(f"{study}/[!.]*"), *folder.glob(f"{study}/analysis/[!.]*")]
        yield from sorted(file for file in files if file.is_file())


def _code(folder: Path, jobs: list[str]) -> dict[str, Path]:
    """The user's modules that the run's jobs have loaded."""
    look_in_working_folder()
    records = [folder / RECORDS / f"{job}.json" for job in jobs]
    return users_files(
        sorted({key for file in records for key in json.loads(file.read_bytes())["modules"]})
    )


def _data_files(config: Config) -> Iterator[Path]:
    named = [
        spec.get(key) for spec in config["own"]["datasets"].values() for key in ("path", "test")
    ]
    return (
        Path(file).expanduser() for file in [*named, config["mental_images"]["alzheimer"]] if file
    )


def _to_rerun(config: Config) -> Config:
    """What differs from the default, for a folder that holds the code and the data."""
    given: Config
    usual, given = (
        defaults(),
        without_paths(config) | {"stored": None, "bundle_data": False, "trust": False},
    )
    given["reuse"] = given["reuse"] if given["reuse"] == "reference" else None
    given["style"] |= {"file": None}
    given["mental_images"]["datasets"] = [
        d for d in given["mental_images"]["datasets"] if d != "own/alzheimer"
    ]
    return {key: value for key, value in given.items() if value != usual.get(key)}


def unpacked(stored: Path) -> Path:
    """The folder itself, or that of an archive's content. Nothing in it is run."""
    if not stored.is_file():
        return stored
    folder = _UNPACKED / str(content_hash(stored))
    if not folder.exists():
        _UNPACKED.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=_UNPACKED) as scratch:
            try:
                _extract(stored, Path(scratch, "content"))
            except InputError as error:
                raise InputError(f"{stored} is refused: {error}") from None
            except Exception as error:  # one flipped bit can give any kind
                raise InputError(f"{stored} is damaged, or no bundle ({error}).") from None
            with suppress(OSError):  # another job was quicker
                Path(scratch, "content").rename(folder)
    return folder


def _extract(bundle: Path, folder: Path) -> None:
    with ZipFile(bundle) as archive:
        members = archive.infolist()
        if len(members) > MOST_FILES or sum(member.file_size for member in members) > MOST_BYTES:
            raise InputError(f"it unpacks to over {MOST_BYTES:,} bytes or {MOST_FILES:,} files.")
        for member in members:
            is_link = member.external_attr >> 28 == 0o12
            if is_link or re.search(r"^[/\\]|^\w:|(^|[/\\])\.\.([/\\]|$)", member.orig_filename):
                raise InputError(f"its path {member.filename!r} leaves its folder.")
        if json.loads(archive.read(MARK))["format_version"] > BUNDLE_VERSION:
            raise InputError("it has a newer format. Upgrade dichotomies to open it.")
        archive.extractall(folder)
