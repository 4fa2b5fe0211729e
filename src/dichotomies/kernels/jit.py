"""Decorators for compiled code."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial, wraps
from typing import Any

import numpy as np
from numba import config, njit

from dichotomies.kernels.code_cache import CodeCache

# Lets loops use vector instructions, while infinities and NaN keep their meaning.
REORDER = {"reassoc", "contract", "nsz", "arcp"}
u = np.uint64  # an unsigned index needs no check for wrap-around


def inner(function: Callable[..., Any] | None = None, **options: Any) -> Any:
    """Compile a function that only other compiled code calls."""
    decorate = njit(error_model="numpy", no_cpython_wrapper=True, no_cfunc_wrapper=True, **options)
    return decorate(function) if function else decorate


lean = inner(forceinline=True, _nrt=False)  # allocates nothing, so it counts no references


@contextmanager
def _without_collector() -> Iterator[None]:
    """The compiler makes so many lasting objects that collecting takes a fifth of its time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _refuse(*arguments: Any) -> None:
    raise RuntimeError("dichotomies cannot run without numba's compiler. Unset NUMBA_DISABLE_JIT.")


def kernel(function: Callable[..., Any] | None = None, *, allocates: bool = True) -> Any:
    """Compile a function that Python calls, and cache it on disk.

    Callers always pass the same types, since every further signature is compiled anew. One
    that allocates no array counts no references, and compiles more quickly.
    """
    if function is None:
        return partial(kernel, allocates=allocates)
    if config.DISABLE_JIT:
        return _refuse
    decorate = njit(error_model="numpy", nogil=True, no_cfunc_wrapper=True, _nrt=allocates)
    compiled = decorate(function)
    compiled.compile = _without_collector()(compiled.compile)
    with suppress(RuntimeError):  # neither the package's folder nor the user's cache is writable
        compiled._cache = CodeCache(function)

    @wraps(function)
    def call(*arguments: Any) -> Any:
        try:
            return compiled(*arguments)
        except SystemError as error:
            # A signal's handler runs while numba hands back an array, and its exception is
            # wrapped. Cross-validation would take that for a failed fit, and go on.
            cause: BaseException = error
            while isinstance(cause, SystemError) and cause.__cause__:
                cause = cause.__cause__
            raise cause from None

    call.compiled = compiled  # type: ignore[attr-defined]
    return call
