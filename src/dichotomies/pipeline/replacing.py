"""Replacing a folder as a whole."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yield an empty folder, which takes the place of `target` if the block succeeds."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=target.parent, prefix=".") as scratch:
        staged = Path(scratch, "new")
        staged.mkdir()
        yield staged
        if target.exists():
            target.rename(Path(scratch, "old"))
        staged.rename(target)
