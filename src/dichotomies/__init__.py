"""Nested dichotomies and DRASiW for scikit-learn.

The names listed here are the public interface. Submodules are internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from dichotomies.binary import CompiledCart, CompiledLogistic
    from dichotomies.drasiw.estimators import DRASiWClassifier, HierarchicalDRASiWClassifier
    from dichotomies.ensemble import DichotomyEnsembleClassifier
    from dichotomies.estimators import (
        BestOfKClassifier,
        LocalSearchClassifier,
        NestedDichotomyClassifier,
        RandomPairClassifier,
    )
    from dichotomies.models.saved import load_model, save_model
    from dichotomies.tables.reading import read_dataset
    from dichotomies.tree import Dichotomy, sample_dichotomy

# Imported on first use: a training job that needs neither scikit-learn nor pandas starts faster.
_HOMES = {
    "BestOfKClassifier": "estimators",
    "CompiledCart": "binary",
    "CompiledLogistic": "binary",
    "DRASiWClassifier": "drasiw.estimators",
    "Dichotomy": "tree",
    "DichotomyEnsembleClassifier": "ensemble",
    "HierarchicalDRASiWClassifier": "drasiw.estimators",
    "LocalSearchClassifier": "estimators",
    "NestedDichotomyClassifier": "estimators",
    "RandomPairClassifier": "estimators",
    "load_model": "models.saved",
    "read_dataset": "tables.reading",
    "sample_dichotomy": "tree",
    "save_model": "models.saved",
}
__all__ = [  # spelled out, since type checkers run no code
    "BestOfKClassifier",
    "CompiledCart",
    "CompiledLogistic",
    "DRASiWClassifier",
    "Dichotomy",
    "DichotomyEnsembleClassifier",
    "HierarchicalDRASiWClassifier",
    "LocalSearchClassifier",
    "NestedDichotomyClassifier",
    "RandomPairClassifier",
    "load_model",
    "read_dataset",
    "sample_dichotomy",
    "save_model",
]

if not TYPE_CHECKING:  # or they would accept any misspelt name

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
