"""A method: a name, a title, and a way to make a classifier. Light enough for a Snakefile."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from dichotomies.evaluation import plugins
from dichotomies.evaluation.models import MODELS, Model, Options
from dichotomies.learners.registry import LEARNERS, is_compiled

NO_LEARNER = "none"
SYSTEMS = ("flat", "hierarchical")  # of DRASiW


def title_of(learner: str, method: str) -> str:
    """How a row of a ranking is named. A flat model's learner says nothing."""
    is_flat = learner in (NO_LEARNER, "boosting") or (
        learner == "forest" and method.startswith("random forest")
    )
    return method if is_flat else f"{method} ({learner})"


class Setting(NamedTuple):
    """An option that is chosen by accuracy on held-out training rows."""

    option: str
    values: tuple[float, ...]
    splits: int = 1  # how many fifths of the rows are held out in turn, if the rows are few


@dataclass(frozen=True)
class Method:
    name: str
    model: str  # a key of MODELS, a user's import path, or "flat" for the learner by itself
    learner: str = NO_LEARNER
    options: Options = field(default_factory=dict)
    title: str = ""
    scaled: bool = False
    seeds: int = 1
    tuned: Setting | None = None
    grid: Mapping[str, Any] | None = None  # for DRASiW, the bits and levels to choose from
    defined: plugins.Defined = field(default_factory=lambda: dict(plugins.NONE))

    @property
    def kind(self) -> Model:
        if self.model == "flat":
            return MODELS["multinomial"] if self.learner == "logistic" else Model("")
        if self.model in MODELS:
            return MODELS[self.model]
        if self.learner == NO_LEARNER:
            return Model(self.model)
        is_ours = self.model.startswith("dichotomies.")
        return Model(self.model, takes="nodes" if is_ours else "classifier")

    @property
    def heuristic(self) -> str | None:
        given = self.options.get(self.kind.heuristic)
        return given if isinstance(given, str) else None

    @property
    def takes_sparse(self) -> bool:
        return not (
            self.kind.dense or self.learner == "drasiw" or self.heuristic == "mental_images"
        )

    @property
    def key(self) -> tuple[str, str]:
        """The columns learner and method of its scores."""
        return self.learner + "-scaled" * self.scaled, self.name

    def once(self) -> "Method":
        """With one seed, for a job that is told its seeds."""
        return replace(self, seeds=1)

    def make(self, X: Any, classes: int, seed: int, chosen: Options | None = None) -> Any:
        """An unfitted classifier for the rows X. `chosen` are the options that tuning has set."""
        from scipy.sparse import issparse
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import MaxAbsScaler, StandardScaler

        kind = self.kind
        options = {**kind.options, **self.options, **(chosen or {})}
        options = dict(kind.adapt(options, X.shape[1], classes))
        if self.heuristic:
            options[kind.heuristic] = plugins.heuristic(self.heuristic, self.defined)
        nested = {key: options.pop(key) for key in [*options] if "__" in key}
        if not kind.path:
            model = plugins.stock_learner(self.learner, self.defined).set_params(**options)
        elif kind.takes == "nothing":
            model = plugins.imported(kind.path)(**options)
        else:
            model = plugins.imported(kind.path)(estimator=self._learner(bool(nested)), **options)
        model = model.set_params(**nested) if nested else model
        # A tree seeds each node's learner by that node's classes.
        settings = model.get_params(deep=kind.takes != "nodes").items()
        unset = [key for key, value in settings if key.endswith("random_state") and value is None]
        model.set_params(**dict.fromkeys(unset, seed))
        if not (self.scaled or kind.scaled):
            return model
        # Centring would fill a sparse table.
        return make_pipeline(MaxAbsScaler() if issparse(X) else StandardScaler(), model)

    def try_out(self, place: str) -> None:
        """Refuse options that no data could make right. `place` is where the config has them."""
        plugins.try_out(lambda X, y: self.make(X, 3, 0).fit(X, y), 3, place)

    def _learner(self, has_settings: bool) -> Any:
        if self.kind.takes != "nodes" or not is_compiled(self.learner):
            return plugins.stock_learner(self.learner, self.defined)
        return (
            plugins.imported(LEARNERS[self.learner].classifier)() if has_settings else self.learner
        )


def described(config: plugins.Defined, name: str, line: Options, seeds: int) -> Iterator[Method]:
    """A line as in `beyond.methods`, with each learner if it takes one, and at most `seeds`."""
    is_alone = line["model"] in MODELS and MODELS[line["model"]].takes == "nothing"
    usual = [NO_LEARNER] if is_alone else config["best_of_k"]["learners"]
    seeds = min(line.get("seeds", seeds), seeds)
    for learner in line.get("learners", usual):
        method = Method(name, line["model"], learner, line.get("options", {}), seeds=seeds)
        yield replace(method, defined=plugins.definitions(config, [learner], [method.heuristic]))


def whole_methods(config: plugins.Defined, names: Iterable[str], seeds: int) -> Iterator[Method]:
    """Those of `methods` or of MODELS."""
    defined = plugins.variants(config, "methods")
    for name in plugins.expanded(config, "methods", names):
        given = defined.get(name, {})
        line = given | {"model": given.get("estimator", name)}
        if given and not plugins.takes_a_learner(given):
            line["learners"] = [NO_LEARNER]
        yield from described(config, name, line, seeds)
