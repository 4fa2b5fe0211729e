"""What a file of predictions may replace."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from platformdirs import user_cache_path

from dichotomies.datasets.fingerprints import file_hash
from dichotomies.errors import InputError


@contextmanager
def replacing_output(output: Path, inputs: Sequence[Path], overwrite: bool) -> Iterator[None]:
    """Refuse to replace anything but our own predictions, and note those that the block writes."""
    place = Path(os.path.realpath(output))  # where it ends up, past links and missing folders
    for source in filter(Path.exists, inputs):
        if place.is_relative_to(source.resolve()) or (place.exists() and place.samefile(source)):
            raise InputError(f"{output}: the output would replace an input. Choose another name.")
    if place.exists():
        if place.suffix == ".skops" or not place.is_file() or not os.access(place, os.W_OK):
            raise InputError(f"{output}: cannot be written: it is a model, read-only or no file.")
        if not overwrite and place.stat().st_size and not _is_as_we_wrote_it(place):
            raise InputError(
                f"{output}: exists, and is not as this command wrote it. Choose another name, or "
                "pass --overwrite to replace it."
            )
    yield
    with suppress(OSError):  # then the next run asks for --overwrite
        (note := _note(place)).parent.mkdir(parents=True, exist_ok=True)
        note.touch()


def _is_as_we_wrote_it(file: Path) -> bool:
    with suppress(OSError):
        return _note(file).exists()
    return False


def _note(file: Path) -> Path:
    return user_cache_path("dichotomies") / "predictions" / file_hash(file)
