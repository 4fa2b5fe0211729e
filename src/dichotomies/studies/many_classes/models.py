"""The estimator behind each method, at one value of the setting that is tuned."""

from typing import Any

from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from dichotomies.studies.many_classes.methods import Method

MULTINOMIAL_STEPS = 200


def make_model(method: Method, value: float, columns: int, seed: int) -> Any:
    if method.model in ("logistic", "cart"):
        # Imported here, so that an edit to the library does not retrain the other models.
        from dichotomies import CompiledCart, CompiledLogistic, DichotomyEnsembleClassifier

        learner = CompiledCart if method.model == "cart" else CompiledLogistic
        return DichotomyEnsembleClassifier(
            learner(**{method.setting: value}),
            n_trees=method.trees,
            heuristic=method.heuristic,
            random_state=seed,
        )
    if method.model == "multinomial":
        return LogisticRegression(C=value, max_iter=MULTINOMIAL_STEPS)
    if method.model == "svm":
        return LinearSVC(C=value, random_state=seed)
    if method.model == "napkinxc":
        from dichotomies.studies.many_classes.napkin import BinarySoftmax  # an optional package

        return BinarySoftmax(value, seed)
    forest = {"forest": RandomForestClassifier, "extra_trees": ExtraTreesClassifier}[method.model]
    tried = min(max(round(value * columns**0.5), 1), columns)
    return forest(method.trees, max_features=tried, random_state=seed)
