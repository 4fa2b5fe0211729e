"""numba's cache on disk, made to notice edits to imported files, other processors and damage."""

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


@cache
def source_hash(folder: Path) -> bytes:
    """Of all that a kernel can contain. It takes functions and constants only from its folder."""
    return sha256(b"".join(file.read_bytes() for file in sorted(folder.glob("*.py")))).digest()


@cache
def _announce() -> None:
    logging.getLogger("dichotomies").warning(
        "dichotomies is compiling for this processor. That takes some seconds, and is kept."
    )


class _SealedCode(CompileResultCacheImpl):
    """Machine code with a checksum over itself and its sources. It runs only if that matches."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self.sources = source_hash(Path(function.__code__.co_filename).parent)

    def get_filename_base(self, name: str, flags: str) -> str:
        # numba numbers a kernel's files without a lock, so processors must not share a name.
        processor = repr(cpu_target.target_context.codegen().magic_tuple())
        tag = sha256(processor.encode()).hexdigest()[:12]
        return super().get_filename_base(f"{name}-{tag}", flags)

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
