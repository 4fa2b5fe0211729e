"""Nested dichotomies and DRASiW for scikit-learn.

`__init__.pyi` lists the public names. Each is imported on first use, so that a training job that
needs neither scikit-learn nor pandas starts faster. Submodules are internal.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
