"""The kinds of classifier that any study can name. Light enough for a Snakefile.

The costs were fitted to timings on Gaussian classes, and are good to a factor of about three.
"""

from collections.abc import Callable, Mapping
from math import log2
from typing import Any, Literal, NamedTuple

Options = Mapping[str, Any]


class Size(NamedTuple):
    rows: int
    columns: int  # after encoding
    values: int  # that the encoded table stores
    classes: int
    sparse: bool = False


class Model(NamedTuple):
    path: str  # of its class
    options: Options = {}
    # Its first argument: a learner as the tree classifiers take one, or a scikit-learn classifier.
    takes: Literal["nothing", "nodes", "classifier"] = "nothing"
    heuristic: str = ""  # the option that names one
    scaled: bool = False  # it needs columns of one scale
    searches: bool = False  # it holds out rows itself, and takes `cv`
    dense: bool = False  # it takes no sparse matrix
    adapt: Callable[[Options, int, int], Options] = lambda options, columns, classes: options
    seconds: Callable[[Size], float] | None = None  # for one fit; a tree's follow from its learner
    bytes: Callable[[Size], float] | None = None


def _with_newton(options: Options, columns: int, classes: int) -> Options:
    """The default solver stops far from the optimum on unscaled columns: an unfair baseline."""
    from sklearn.linear_model import LogisticRegression  # which a Snakefile must not wait for

    found = {"solver": "newton-cholesky" if columns * classes <= 1000 else "newton-cg", **options}
    if "C" in found and hasattr(LogisticRegression(), "alpha"):  # scikit-learn 1.10 deprecates C
        found["alpha"] = 1 / found.pop("C")
    return found


def _with_width(options: Options, columns: int, classes: int) -> Options:
    """The option `width` gives the columns that a split tries, in multiples of their root."""
    rest = dict(options)
    if width := rest.pop("width", None):
        rest["max_features"] = min(max(round(width * columns**0.5), 1), columns)
    return rest


_FOREST = Model(
    "sklearn.ensemble.RandomForestClassifier",
    adapt=_with_width,
    seconds=lambda s: 0.1 + 6e-5 * s.rows * min(s.columns**0.5, 15) * (1 + s.classes / 50),
    bytes=lambda s: 100 * 1.27 * s.rows * (64 + 8 * s.classes),  # a leaf for each distinct row
)
_DRASIW = Model(
    "dichotomies.drasiw.estimators.DRASiWClassifier",
    dense=True,
    seconds=lambda s: (0.5 + s.columns / 60 + s.values * 5e-7) * (1 + s.classes / 40),
)
MODELS = {
    "tree": Model("dichotomies.NestedDichotomyClassifier", takes="nodes", heuristic="structure"),
    "best_of_k": Model("dichotomies.BestOfKClassifier", takes="nodes"),
    "ensemble": Model(
        "dichotomies.DichotomyEnsembleClassifier", takes="nodes", heuristic="heuristic"
    ),
    "ensemble_cv": Model(
        "dichotomies.DichotomyEnsembleClassifierCV",
        searches=True,
        seconds=lambda s: (
            s.values
            * log2(s.classes)
            * (4e-6 if s.sparse else 1e-6 * (1 + min(s.columns, 1000) / 200))
            * (3 if s.rows < 5000 else 1)
        ),
        bytes=lambda s: 60 * s.classes * (1e3 + 8 * min(s.columns, 2000)) + 4e8,
    ),
    "one_against_rest": Model("sklearn.multiclass.OneVsRestClassifier", takes="classifier"),
    "one_against_one": Model("sklearn.multiclass.OneVsOneClassifier", takes="classifier"),
    "drasiw": _DRASIW,
    "hierarchical": _DRASIW._replace(path="dichotomies.HierarchicalDRASiWClassifier"),
    "majority": Model("sklearn.dummy.DummyClassifier", seconds=lambda s: 1e-3, bytes=lambda s: 0),
    "multinomial": Model(
        "sklearn.linear_model.LogisticRegression",
        {"max_iter": 300},
        adapt=_with_newton,
        seconds=lambda s: 1e-7 * (s.values + 10 * s.columns + 10 * s.rows) * s.classes,
        bytes=lambda s: 30 * 8 * s.columns * s.classes,
    ),
    "linear_svc": Model("sklearn.svm.LinearSVC"),
    "rbf_svc": Model(
        "sklearn.svm.SVC",
        {"break_ties": True},
        scaled=True,
        dense=True,
        seconds=lambda s: s.rows**2 * (15 + s.columns) * 7e-10,
        bytes=lambda s: 2e8 + 8 * s.rows * s.classes,
    ),
    "forest": _FOREST,
    "extra_trees": _FOREST._replace(
        path="sklearn.ensemble.ExtraTreesClassifier",
        bytes=lambda s: 100 * 2 * s.rows * (64 + 8 * s.classes),
    ),
    # Early stopping would hold out rows without regard to groups. Without the penalty, which is
    # XGBoost's default, the steps for a rare class can diverge.
    "boosting": Model(
        "sklearn.ensemble.HistGradientBoostingClassifier",
        {"early_stopping": False, "l2_regularization": 1.0},
        dense=True,
        seconds=lambda s: s.classes * s.columns * (5e-3 + 5e-7 * s.rows),
        bytes=lambda s: 100 * s.classes * 4e3 + 64 * s.columns * 256 * 20,
    ),
}
