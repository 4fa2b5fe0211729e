"""Putting a dataset's file in place, from its site, its fallback or a mirror."""

import hashlib
import io
import json
import logging
import os
import zipfile
from functools import partial
from pathlib import Path, PurePosixPath

from dichotomies.datasets.catalogue import Catalogue, Entry
from dichotomies.datasets.fetching import Patience, TransientError, get, retried
from dichotomies.datasets.fingerprints import check_bytes
from dichotomies.datasets.prepare import prepare_pinned
from dichotomies.errors import InputError
from dichotomies.files import atomic, write_text
from dichotomies.tables.formats import read_cells
from dichotomies.tables.options import Options

log = logging.getLogger(__name__)

_PATIENCE = Patience()
_ON_THE_WEB = ("http://", "https://")


def _mirror(configured: str | None) -> str | None:
    return configured or os.environ.get("DICHOTOMIES_MIRROR")


def _on_disk(place: str) -> Path:
    return Path(place.removeprefix("file://")).expanduser()


def _in_mirror(mirror: str, path: Path) -> str:
    return f"{mirror.rstrip('/')}/{path.parent.name}/{path.name}"


def at_hand(path: str | Path, mirror: str | None) -> bool:
    """Whether `download` can do without the public sites. A mirror's folder may lack the file."""
    path, mirror = Path(path), _mirror(mirror)
    if mirror and _on_disk(mirror).is_dir():
        return path.exists() or _on_disk(_in_mirror(mirror, path)).exists()
    return path.exists() or bool(mirror)


def download(
    catalogue: Catalogue, path: str | Path, mirror: str | None, patience: Patience = _PATIENCE
) -> None:
    """Fill `path`, which ends in `<source>/<file>`. A file that is there already is kept."""
    path = Path(path)
    source = path.parent.name
    dataset, entry = catalogue.owner(source, path.name)
    if path.exists():
        log.info("Keeping %s. It is checked when it is prepared.", path)
        return
    if mirror := _mirror(mirror):
        places = [_in_mirror(mirror, path)]
    elif "url" in entry:
        places = [entry["url"]]
    else:
        places = [f"{catalogue.sites[source]}/{entry.get('openml_id', path.name)}"]
        places += [entry["fallback_url"]] if "fallback_url" in entry else []

    def attempt(place: str) -> None:
        with atomic(path) as scratch:
            if not place.startswith(_ON_THE_WEB):
                content = _copied(place)
            elif source == "openml" and not mirror and place == places[0]:
                notes = None if "fingerprint" in entry else path.with_suffix(".json")
                content = _from_openml(place, patience, notes)
            elif path.suffix == ".zip" and not place.endswith(".zip"):
                content = _packed(place, patience)
            else:
                content = get(place, patience)
            scratch.write_bytes(content)
            _check(scratch, dataset, entry, place)

    problems = []
    for place in places:
        tries = patience if place.startswith(_ON_THE_WEB) else Patience(attempts=1)
        try:
            retried(partial(attempt, place), tries)
        except InputError as error:
            problems.append(f"  {error}")
        else:
            log.info("Took %s from %s", dataset, place)
            return
    raise InputError(
        "\n".join([f"Could not download {dataset}.", *problems])
        + "\nTry again later, or fetch the file by hand and put it here (create the folder):\n"
        f"  {path.absolute()}\n"
        "The demo needs no download: `make run`, or `dichotomies --demo`."
    )


def _check(file: Path, dataset: str, entry: Entry, place: str) -> None:
    """An overloaded site may send an error page, or half a file, as if all were well."""
    try:
        if "fingerprint" in entry:
            prepare_pinned(dataset, entry, file)
        elif "sha256" in entry:
            check_bytes(file, entry["sha256"])
        else:
            read_cells(file, Options(encoding="latin-1"))  # which takes every byte
    except InputError as error:
        reason = str(error).removeprefix(f"{file}: ")
        raise TransientError(f"{place}: refused as {dataset}: {reason}") from None


def _copied(place: str) -> bytes:
    try:
        return _on_disk(place).read_bytes()
    except OSError as error:
        raise InputError(f"{place}: {error.strerror}.") from None


def _packed(url: str, patience: Patience) -> bytes:
    """KEEL's archive, made from a copy of its whole table or of its five test folds."""
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for part in dict.fromkeys(url.replace("{fold}", fold) for fold in "12345"):
            # A ZipInfo has a fixed date, so the archive's hash is the same in every run.
            name = zipfile.ZipInfo(f"{PurePosixPath(part).stem}.dat")
            archive.writestr(name, get(part, patience))
    return content.getvalue()


def _from_openml(url: str, patience: Patience, notes: Path | None) -> bytes:
    """Follow the description to the file. `notes` is where to keep what it says of the columns."""
    answer = get(url, patience)
    try:
        description = json.loads(answer)["data_set_description"]
        file_url = description.get("url") or description["parquet_url"]
    except (ValueError, LookupError, TypeError, AttributeError):
        raise TransientError(f"{url}: the answer does not describe a dataset.") from None
    try:
        content = get(file_url, patience)
    except InputError as error:
        if isinstance(error, TransientError) or not description.get("parquet_url"):
            raise
        content = get(file_url := description["parquet_url"], patience)
    if notes is None:  # a pinned fingerprint is the better check
        return content
    checksum = hashlib.md5(content, usedforsecurity=False).hexdigest()
    is_arff = file_url != description.get("parquet_url")  # the checksum is the ARFF file's
    if is_arff and checksum != description.get("md5_checksum", checksum):
        raise TransientError(f"{file_url}: the content does not match OpenML's checksum.")
    ignored: list[str] = []
    for key in ("row_id_attribute", "ignore_attribute"):
        names = description.get(key) or []
        ignored += [n.strip('" ') for n in names.split(",")] if isinstance(names, str) else names
    defaults = {"target": description.get("default_target_attribute"), "ignore": ignored}
    write_text(notes, json.dumps(defaults))
    return content
