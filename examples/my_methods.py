"""A heuristic and a learner of your own. config.yaml, beside this file, names them."""

from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from dichotomies import Dichotomy


def outlier_first(nodes, rng):
    """At each node, split off the class whose mean row lies farthest from the others'."""
    means = {label: nodes.rows_of(label).mean(axis=0) for label in nodes.classes}

    def split(classes):
        centre = sum(means[label] for label in classes) / len(classes)
        return [max(classes, key=lambda label: ((means[label] - centre) ** 2).sum())]

    return Dichotomy.from_splitter(nodes.classes, split)


def scaled_logistic(C=1.0):
    return make_pipeline(StandardScaler(), LogisticRegression(C=C, max_iter=1000))
