"""Decorators for compiled code."""

from collections.abc import Callable
from typing import Any

from numba import njit

# Lets loops use vector instructions, while infinities and NaN keep their meaning.
REORDER = {"reassoc", "contract", "nsz", "arcp"}


def inner(function: Callable[..., Any] | None = None, **options: Any) -> Any:
    """Compile a function that only other compiled code calls."""
    decorate = njit(error_model="numpy", no_cpython_wrapper=True, no_cfunc_wrapper=True, **options)
    return decorate(function) if function else decorate


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a function that Python calls, and cache it on disk.

    Callers must always pass the same types: numba numbers its cache files by signature, so
    processes that compile different signatures at once could swap them. Compiled code that a
    kernel calls belongs in the kernel's file, the only one whose edits refresh the cache.
    """
    try:
        return njit(error_model="numpy", nogil=True, cache=True)(function)
    except RuntimeError:  # neither the package folder nor the user's cache folder is writable
        return njit(error_model="numpy", nogil=True)(function)
