"""What the tree classifiers share: checks of the input, labels, weights and prediction."""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from itertools import chain
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.metadata_routing import MetadataRequest, get_routing_for_object
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_consistent_length, check_is_fitted

from dichotomies.core.pooling import Playoff
from dichotomies.forest import Forest, largest, widened
from dichotomies.inspection import InspectionMixin, node_classifiers
from dichotomies.learners import sklearn_checks
from dichotomies.learners.choosing import compiled_name, options_of
from dichotomies.nodes import Nodes
from dichotomies.structure import taxonomies
from dichotomies.tree import Dichotomy
from dichotomies.validation import inputs, targets
from dichotomies.validation.inputs import Floats, Seed, Table, all_or_nothing
from dichotomies.validation.parameters import check_choice, check_count
from dichotomies.validation.targets import ClassWeight, Taxonomy


class BaseDichotomyClassifier(InspectionMixin, ClassifierMixin, BaseEstimator):
    """Subclasses choose the trees. They are dataclasses, whose fields are their parameters.

    A model that was pickled before a parameter existed reads that parameter's default.
    """

    estimator: str | BaseEstimator
    engine: str
    prediction: str
    class_weight: ClassWeight
    n_jobs: int | None
    random_state: Seed
    taxonomy: Taxonomy
    _pooling: str = "mean"  # only an ensemble sets these two
    _playoff: Playoff | None = None

    def _choose(self, nodes: Nodes, rng: np.random.Generator) -> list[Dichotomy]:
        raise NotImplementedError

    def _given(self) -> list[Any] | None:
        """The trees that the user has given in place of a heuristic."""
        return None

    def choose_trees(self, nodes: Nodes, labels: list[Hashable]) -> list[Dichotomy]:
        """The trees over the classes of `nodes`, which have these labels."""
        paths = taxonomies.paths_of(self.taxonomy, labels)
        rng = np.random.default_rng(self.random_state)
        if (given := self._given()) is None:
            return taxonomies.within(paths, nodes, lambda part: self._choose(part, rng))
        trees = []
        for each in given:
            tree = each if isinstance(each, Dichotomy) else Dichotomy.from_nested(each)
            named = set(tree.classes)
            if missing := [label for label in labels if label not in named]:
                raise ValueError(f"The structure {tree} lacks the classes {missing}.")
            trees.append(tree.restrict({label: code for code, label in enumerate(labels)}))
            taxonomies.check_kept(paths, trees[-1])
        return trees

    def _finish(self, nodes: Nodes, structures: list[Dichotomy]) -> None:
        """Keep the trees over the labels, and train anything that comes after them."""
        self.structure_: Dichotomy = structures[0]

    def _assembled(self) -> Forest:
        """The stored parts as one value, which is not stored itself since it caches much."""
        width, labels = getattr(self, "n_features_in_", 0), self.classes_[self._present]
        return Forest(self._trained, width, labels, self._pooling, self._playoff)

    @property
    def _lacks_probabilities(self) -> bool:
        is_classifier = hasattr(self.estimator, "fit")
        only_decides = is_classifier and not hasattr(self.estimator, "predict_proba")
        return only_decides and self.prediction == "soft"

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        if compiled_name(self.estimator):
            tags.input_tags.sparse = True
        elif learner := sklearn_checks.tags_of(self.estimator):
            tags.input_tags = replace(learner.input_tags, pairwise=False)
            tags.non_deterministic = learner.non_deterministic
            tags.classifier_tags.poor_score = getattr(learner.classifier_tags, "poor_score", False)
        heuristic = getattr(self, "structure", getattr(self, "heuristic", None))
        if isinstance(heuristic, str) and heuristic == "mental_images":
            tags.input_tags.sparse = tags.input_tags.allow_nan = False
        return tags

    def get_metadata_routing(self) -> MetadataRequest:
        """The tree asks for weights as its learner does, unless `set_fit_request` is used."""
        request = super().get_metadata_routing()
        if request.fit.requests.get("sample_weight") is None:
            learner = get_routing_for_object(self.estimator)
            if hasattr(learner, "fit"):
                alias = learner.fit.requests.get("sample_weight")
            else:  # a pipeline, or another router
                alias = bool(learner.consumes("fit", ["sample_weight"])) or None
            request.fit.add_request(param="sample_weight", alias=alias)
        return request

    def fit(self, X: Table, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Choose the tree from these rows and train its nodes on them.

        A row counts as `sample_weight` × `class_weight` rows, in the nodes and in the choice.
        """
        check_choice("prediction", self.prediction, ("soft", "hard", "margin"))
        with all_or_nothing(self):
            self.classes_, codes = targets.classes_of(targets.checked_labels(self, y))
            self._form = inputs.form_of(X, compiled_name(self.estimator) is not None)
            X = inputs.checked(self, X, self._form, reset=True)
            check_consistent_length(X, codes)
            if self.classes_.tolist() != [0, 1]:  # else the one node's sides are the classes
                sklearn_checks.check_sides_count_alike(self.estimator)
            weights = targets.row_weights(self.classes_, codes, sample_weight, self.class_weight)
            # A class whose rows weigh nothing stays in `classes_`, but has no leaf.
            self._present = np.flatnonzero(np.bincount(codes, weights))
            labels = self.classes_[self._present]
            nodes = Nodes(
                self.estimator,
                X,
                self._present.searchsorted(codes),
                self.engine,
                hard=self.prediction == "hard",
                margin=self.prediction == "margin",
                weights=weights,
                n_jobs=self.n_jobs,
            )
            self._paths = taxonomies.paths_of(self.taxonomy, self.classes_.tolist())
            trees = self.choose_trees(nodes, labels.tolist())
            self._trained, self._options = nodes.train_all(trees), options_of(self.estimator)
            self._finish(nodes, [tree.relabel(labels) for tree in trees])
            self.forest_ = self._assembled()
        return self

    def __sklearn_clone__(self) -> Self:
        try:
            return super().__sklearn_clone__()
        except RecursionError:
            raise ValueError(
                "structure is nested too deeply to copy. Pass Dichotomy.from_nested(structure)."
            ) from None

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in super().__getstate__().items() if key != "forest_"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if "_trained" not in state:
            return
        if "_form" not in state:  # it was fitted by version 0.1
            self._form = inputs.FINITE if isinstance(self.estimator, str) else inputs.NUMBERS
            self._present, self._options = np.arange(len(self.classes_)), {}
        self._paths = state.get("_paths", [()] * len(self.classes_))
        self.forest_ = self._assembled()

    def _rows(self, X: Table) -> Table:
        if not hasattr(self, "forest_"):
            check_is_fitted(self)
        return inputs.checked(self, X, self._form, reset=False)

    def predict_proba(self, X: Table) -> Floats:
        """For each of `classes_`, the product of the probabilities on its path."""
        X = self._rows(X)
        return widened(self.forest_.predict_proba(X), self.forest_.labels, self.classes_)

    def predict(self, X: Table) -> NDArray:
        """The most probable class; the earliest of `classes_` wins a tie."""
        X = self._rows(X)
        return self.forest_.labels[self.forest_.predict(X)]

    def predict_top_k(self, X: Table, k: int = 5) -> tuple[NDArray, Floats]:
        """Each row's `k` most probable labels, best first, and their probabilities.

        This equals sorting `predict_proba`, but compiled learners visit only the nodes that can
        matter. With fewer than `k` classes, all are listed.
        """
        check_count("k", k)
        if k > 1 and self._lacks_probabilities:
            raise ValueError(
                f"{self.estimator!r} has no predict_proba, so nothing ranks the classes below the "
                'first. Fit with prediction="margin" to rank them by its decision_function.'
            )
        rows, k = self._rows(X), min(int(k), len(self.classes_))
        if len(self._present) == len(self.classes_):
            codes, probabilities = self.forest_.top_k(rows, k)
        else:
            codes, probabilities = largest(self.predict_proba(X), k)
        return self.classes_[codes], probabilities

    @available_if(lambda self: self.prediction == "margin")
    def decision_function(self, X: Table) -> Floats:
        """Only for margins: the logarithms of `predict_proba`, or with two classes their gap."""
        scores = np.log(np.maximum(self.predict_proba(X), np.finfo(np.float64).tiny))
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def _estimators(self) -> Iterator[list[BaseEstimator]]:
        check_is_fitted(self)
        return (node_classifiers(tree, self.forest_.width, self._options) for tree in self._trained)

    @property
    def estimators_(self) -> list[BaseEstimator]:
        """A classifier for each of `structure_.splits()`. Its label 0 is the split's first set."""
        return next(self._estimators())

    @property
    def feature_importances_(self) -> Floats:
        """The mean of the nodes' importances, each scaled to sum to 1, if the learner has them."""
        by_tree, total = self._estimators(), np.zeros(self.n_features_in_)
        for estimator in chain.from_iterable(by_tree):
            importances = estimator.feature_importances_
            total += importances / (importances.sum() or 1)
        return total / (total.sum() or 1)
