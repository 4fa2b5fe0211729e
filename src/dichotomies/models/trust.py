"""The classes and functions that a saved model may name, beside those that skops trusts.

Each is named in full, since a module also holds what it imports. None of them opens a file, starts
a program or imports a name that it is given. `functools.partial` stays out: with it, a file could
have a scorer call any method while it is opened.
"""

import inspect

from sklearn import feature_selection, metrics, model_selection
from sklearn.gaussian_process import kernels

_BY_MODULE = {
    "dichotomies.binary": "CompiledCart CompiledLogistic",
    "dichotomies.core.pooling": "Playoff",
    "dichotomies.core.support_vectors": "SupportVectors",
    "dichotomies.drasiw.encoding": "Thermometer",
    "dichotomies.drasiw.estimators": "DRASiWClassifier HierarchicalDRASiWClassifier",
    "dichotomies.drasiw.informative": "InformativeThermometer",
    "dichotomies.drasiw.memory": "Memory",
    "dichotomies.drasiw.splits": "ScoredSplit",
    "dichotomies.ensemble": "DichotomyEnsembleClassifier",
    "dichotomies.estimators": "BestOfKClassifier LocalSearchClassifier NestedDichotomyClassifier "
    "RandomPairClassifier",
    "dichotomies.learners.base": "CompiledModel SparseModel",
    "dichotomies.learners.stock": "StockModel",
    "dichotomies.models.packing": "Packed",
    "dichotomies.models.portable": "Portable",
    "dichotomies.search": "DichotomyEnsembleClassifierCV",
    "dichotomies.trained": "TrainedTree",
    "dichotomies.tree": "Dichotomy",
    "builtins": "frozenset object range",
    "numpy": "dtype mean",
    "scipy._lib.array_api_compat.numpy._aliases": "asarray",
    "scipy.interpolate._bsplines": "BSpline _BSpline",
    "scipy.sparse._csr": "csr_array csr_matrix",
    "sklearn.calibration": "_CalibratedClassifier _SigmoidCalibration _TemperatureScaling",
    "sklearn.compose._column_transformer": "make_column_selector",
    "sklearn.ensemble._hist_gradient_boosting.predictor": "TreePredictor",
    "sklearn.gaussian_process._gpc": "_BinaryGaussianProcessClassifierLaplace",
    "sklearn.impute._iterative": "_ImputerTriplet",
    "sklearn.metrics._dist_metrics": "EuclideanDistance64 ManhattanDistance64",
    "sklearn.metrics._scorer": "_CurveScorer _MultimetricScorer _PassthroughScorer _Scorer",
    "sklearn.multiclass": "_ConstantPredictor",
    "sklearn.neighbors._ball_tree": "BallTree",
    "sklearn.neighbors._kd_tree": "KDTree",
    "sklearn.neural_network._stochastic_optimizers": "AdamOptimizer SGDOptimizer",
    "sklearn.tree._tree": "Tree",
    "sklearn.utils._bunch": "Bunch",
    "sklearn.utils._metadata_requests": "MetadataRequest MethodMetadataRequest",
    "sklearn.utils.validation": "check_array",
}
_SCORES = ("_score", "_loss", "_error", "_corrcoef")
# What scikit-learn's estimators take as parameters: scores, splitters and kernels.
_PARAMETERS = [
    *((name, getattr(metrics, name)) for name in metrics.__all__ if name.endswith(_SCORES)),
    *inspect.getmembers(feature_selection, inspect.isfunction),
    *inspect.getmembers(model_selection, lambda found: hasattr(found, "get_n_splits")),
    *inspect.getmembers(kernels, lambda found: hasattr(found, "is_stationary")),
]
TRUSTED = [f"{module}.{name}" for module, names in _BY_MODULE.items() for name in names.split()]
TRUSTED += [f"{found.__module__}.{name}" for name, found in _PARAMETERS]
