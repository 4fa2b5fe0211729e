"""The learners that have a name. Light enough for a Snakefile."""

from collections.abc import Mapping
from pkgutil import resolve_name
from typing import Any, NamedTuple


class NamedLearner(NamedTuple):
    title: str
    stock: str  # the import path of a scikit-learn classifier
    options: Mapping[str, Any] = {}
    kernel: str = ""  # if it is compiled: the function that makes its `Learner`
    classifier: str = ""  # and the class that takes its settings


LEARNERS = {
    # These two are Melnikov and Hüllermeier's, with the defaults of scikit-learn 0.19.
    "cart": NamedLearner(
        "CART",
        "sklearn.tree.DecisionTreeClassifier",
        {"min_impurity_decrease": 1e-4},
        "dichotomies.learners.cart.make",
        "dichotomies.binary.CompiledCart",
    ),
    "logistic": NamedLearner(
        "logistic regression",
        "sklearn.linear_model.LogisticRegression",
        {"solver": "liblinear", "C": 1},
        "dichotomies.learners.logistic.make",
        "dichotomies.binary.CompiledLogistic",
    ),
    "drasiw": NamedLearner("DRASiW", "dichotomies.drasiw.estimators.DRASiWClassifier"),
    "forest": NamedLearner("random forest", "sklearn.ensemble.RandomForestClassifier"),
}


def stock_classifier(learner: str) -> Any:
    return resolve_name(LEARNERS[learner].stock)(**LEARNERS[learner].options)


def title_of(learner: str) -> str:
    """A user's learner goes by the name that the config gives it."""
    return LEARNERS[learner].title if learner in LEARNERS else learner


def is_compiled(learner: str) -> bool:
    return learner in LEARNERS and bool(LEARNERS[learner].kernel)
