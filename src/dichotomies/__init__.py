"""Nested dichotomies and DRASiW for scikit-learn.

The names listed here are the public interface. Submodules are internal.
"""

from importlib import import_module
from typing import Any

# Imported on first use: a training job that needs neither scikit-learn nor pandas starts faster.
_HOMES = {
    "BestOfKClassifier": "estimators",
    "DRASiWClassifier": "drasiw.estimators",
    "Dichotomy": "tree",
    "DichotomyEnsembleClassifier": "ensemble",
    "HierarchicalDRASiWClassifier": "drasiw.estimators",
    "LocalSearchClassifier": "estimators",
    "NestedDichotomyClassifier": "estimators",
    "RandomPairClassifier": "estimators",
    "load_model": "studies.own.saved",
    "read_dataset": "io.reading",
    "sample_dichotomy": "tree",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
