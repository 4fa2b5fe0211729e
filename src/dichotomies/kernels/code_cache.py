"""numba's cache on disk, made to notice edits to imported files, other processors and damage."""

import ast
import logging
import pickle
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from numba.core.caching import CompileResultCacheImpl, FunctionCache
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys
from numba.core.serialize import dumps

PACKAGE = Path(__file__).parents[1]


@cache
def _read(file: Path) -> tuple[bytes, list[Path]]:
    """A file's hash, and the package's files that it imports at its top."""
    source, names = file.read_bytes(), []
    for line in ast.parse(source).body:
        if isinstance(line, ast.Import):
            names += [(PACKAGE.parent, alias.name) for alias in line.names]
        elif isinstance(line, ast.ImportFrom):
            root, module = (
                file.parents[line.level - 1] if line.level else PACKAGE.parent,
                line.module,
            )
            names += [
                (root, f"{module or ''}.{name}") for name in ("", *(a.name for a in line.names))
            ]
    files = [Path(f"{root.joinpath(*name.split('.'))}.py") for root, name in names]
    return sha256(source).digest(), [f for f in files if PACKAGE in f.parents and f.is_file()]


def source_hash(file: Path) -> bytes:
    """Of all that this file's kernels can contain: functions, options and constants."""
    files = [file]
    for found in files:
        files += [imported for imported in _read(found)[1] if imported not in files]
    return b"".join(_read(found)[0] for found in files)


@cache
def _announce() -> None:
    logging.getLogger("dichotomies").warning(
        "dichotomies is compiling for this processor. That takes some seconds, and is kept."
    )


class _SealedCode(CompileResultCacheImpl):
    """Machine code with a checksum over itself and its sources. It runs only if that matches."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self.sources = source_hash(Path(function.__code__.co_filename))

    def get_filename_base(self, name: str, flags: str) -> str:
        # numba numbers a kernel's files without a lock, so processors must not share a name.
        processor = repr(cpu_target.target_context.codegen().magic_tuple())
        return super().get_filename_base(
            f"{name}-{sha256(processor.encode()).hexdigest()[:12]}", flags
        )

    def reduce(self, compiled: Any) -> tuple[bytes, bytes]:
        code = dumps(super().reduce(compiled))
        return sha256(self.sources + code).digest(), code

    def rebuild(self, context: Any, stored: tuple[bytes, bytes]) -> Any:
        checksum, code = stored
        if checksum != sha256(self.sources + code).digest():
            return None
        return super().rebuild(context, pickle.loads(code))


class CodeCache(FunctionCache):
    _impl_class = _SealedCode

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            # numba's own method first imports all that compiling needs, which takes a third of
            # a job's start-up. Stored code needs only the runtime.
            rtsys.initialize(context)
            compiled = self._load_overload(signature, context)
        except Exception:  # a damaged pickle can raise anything
            compiled = None
            with suppress(OSError):
                self.flush()
        if compiled is None or compiled.signature.args != tuple(signature):
            _announce()
            return None
        return compiled

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):  # a full disk only costs the next process its time
            super().save_overload(signature, compiled)
