"""The learners that a config can name. Light enough for a Snakefile."""

from collections.abc import Callable
from typing import Any, NamedTuple


class NamedLearner(NamedTuple):
    title: str
    factory: Callable[[], Any]  # an unfitted scikit-learn classifier
    compiled: bool = False  # the classifiers take its name, and then use compiled code


def _from_the_paper(name: str) -> Any:
    from dichotomies.learners.stock import paper_learner

    return paper_learner(name)


def _drasiw() -> Any:
    from dichotomies.drasiw.estimators import DRASiWClassifier

    return DRASiWClassifier()


def _forest() -> Any:
    from sklearn.ensemble import RandomForestClassifier

    return RandomForestClassifier()


LEARNERS = {
    "cart": NamedLearner("CART", lambda: _from_the_paper("cart"), compiled=True),
    "logistic": NamedLearner(
        "logistic regression", lambda: _from_the_paper("logistic"), compiled=True
    ),
    "drasiw": NamedLearner("DRASiW", _drasiw),
    "forest": NamedLearner("random forest", _forest),
}


def title_of(learner: str) -> str:
    """A user's learner goes by the name that she gave it."""
    return LEARNERS[learner].title if learner in LEARNERS else learner


def is_compiled(learner: str) -> bool:
    return learner in LEARNERS and LEARNERS[learner].compiled
