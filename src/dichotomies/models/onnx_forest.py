"""A fitted classifier's trees, play-off and calibration, in ONNX."""

from functools import reduce
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from dichotomies.base import BaseDichotomyClassifier
from dichotomies.core import packing
from dichotomies.core.calibration import LEAST_PROBABILITY
from dichotomies.core.pooling import Playoff
from dichotomies.core.support_vectors import SupportVectors
from dichotomies.forest import Forest
from dichotomies.kernels.node_predict import TIE
from dichotomies.kernels.pooling import LEAST
from dichotomies.models import onnx_nodes
from dichotomies.models.onnx_graph import ML, Graph, Name
from dichotomies.search import DichotomyEnsembleClassifierCV

Exported: TypeAlias = BaseDichotomyClassifier | DichotomyEnsembleClassifierCV
# Probabilities from LEAST to 1 are lifted to lie around 1, so that a double holds a longer product.
_LIFT, _MOST_FACTORS = 2.0**20, 50


def _along_paths(g: Graph, forest: Forest, sides: Name, operator: str) -> list[Name]:
    """For each tree, classes × rows: the sum or product of the `sides` on each path.

    `sides` has a row for each distinct model's first side, and then for each one's second.
    """
    models, model_of = packing.distinct_models(forest.trees)
    children, above, above_leaf = packing.links(forest.trees)
    places = np.empty(children.size, int)  # of each node's two sides, in all levels together
    levels: list[Name] = []
    nodes, parents, done = np.flatnonzero(above < 0), np.empty(0, int), 0
    while len(nodes):  # one level of all trees at a time
        level = g.Gather(sides, np.stack([model_of[nodes], model_of[nodes] + len(models)]))
        if levels:
            level = getattr(g, operator)(level, g.Gather(levels[-1], parents))
        edges = np.concatenate([2 * nodes, 2 * nodes + 1])
        levels.append(g.Reshape(level, [len(edges), -1]))
        places[edges], done = done + np.arange(len(edges)), done + len(edges)
        parents = np.flatnonzero(children.flat[edges] >= 0)
        nodes = children.flat[edges[parents]]
    reached = g.Concat(*levels, axis=0)
    return [g.Gather(reached, places[leaves]) for leaves in above_leaf]


def _mean(g: Graph, forest: Forest, first: Name) -> Name:
    if forest.trees[0].hard:
        first = g.cast(g.GreaterOrEqual(first, 0.5), float)
    by_tree = _along_paths(g, forest, g.Concat(first, g.Sub(1.0, first), axis=0), "Mul")
    return g.Transpose(g.Div(reduce(g.Add, by_tree), float(len(by_tree))))


def _geometric_mean(g: Graph, forest: Forest, sides: Name) -> Name:
    """`sides` are multiplied by `_LIFT`. Logarithms are slow, so few are taken, of products."""
    depths = np.diff(forest.paths().indptr).reshape(len(forest.trees), -1)
    if together := _MOST_FACTORS // depths.max():
        by_tree = _along_paths(g, forest, sides, "Mul")
        starts = range(0, len(by_tree), together)
        logs = [g.Log(reduce(g.Mul, by_tree[at : at + together])) for at in starts]
    else:
        logs = _along_paths(g, forest, g.Log(sides), "Add")
    summed = g.Sub(g.Transpose(reduce(g.Add, logs)), depths.sum(axis=0) * np.log(_LIFT))
    return g.Softmax(g.Div(summed, float(len(depths))), axis=1)


def _pooled(g: Graph, forest: Forest, X: Name) -> Name:
    nodes = onnx_nodes.compiled(g, packing.distinct_models(forest.trees)[0], forest.width)
    if forest.pooling == "mean":
        return _mean(g, forest, nodes.of_all(X))
    if isinstance(nodes, onnx_nodes.Linear):
        odds = g.Exp(g.Clip(nodes.logits(X), np.log(LEAST), -np.log(LEAST)))
        second = g.Div(_LIFT, g.Add(odds, 1.0))
        return _geometric_mean(g, forest, g.Concat(g.Mul(odds, second), second, axis=0))
    first = g.Mul(nodes.of_all(X), _LIFT)
    sides = g.Concat(first, g.Sub(_LIFT, first), axis=0)
    return _geometric_mean(g, forest, g.Max(sides, LEAST * _LIFT))


def _after_playoff(g: Graph, forest: Forest, playoff: Playoff, X: Name, shares: Name) -> Name:
    places, models = playoff.places, playoff.models
    earlier, later = np.triu_indices(places, 1)
    # For each leader, where its chances stand among the earlier and then the later ones' chances.
    own_duels = np.argsort(np.r_[earlier, later], kind="stable").reshape(places, -1)
    duels: onnx_nodes.Kernels | onnx_nodes.Linear | onnx_nodes.Carts | None = None
    if isinstance(models, SupportVectors) and len(playoff.pairs):
        duels = onnx_nodes.Kernels(g, models)
    elif isinstance(models, list) and models:
        duels = onnx_nodes.compiled(g, models, forest.width)

    def of_block(X: Name, shares: Name) -> Name:
        # Of the classes that tie for the last place but for rounding, the earliest get in.
        last = g.Gather(g.TopK(shares, [places], outputs=2)[0], [places - 1], axis=1)
        ranks = g.Add(
            g.cast(g.Greater(shares, g.Mul(last, 1 + TIE)), np.float32),
            g.cast(g.GreaterOrEqual(shares, g.Mul(last, 1 - TIE)), np.float32),
        )
        leaders = g.TopK(ranks, [places], sorted=0, outputs=2)[1]
        leaders = g.TopK(leaders, [places], largest=0, outputs=2)[0]
        top = g.GatherElements(shares, leaders, axis=1)
        a, b = (g.Gather(g.Add(top, LEAST), side, axis=1) for side in (earlier, later))
        first = g.Div(a, g.Add(a, b))  # the trees' odds, for a pair without a model
        if duels:
            a, b = (g.Gather(leaders, side, axis=1) for side in (earlier, later))
            found = g.LabelEncoder(
                g.Add(g.Mul(a, forest.classes), b),
                domain=ML,
                keys_int64s=playoff.pairs.tolist(),
                values_int64s=range(len(playoff.pairs)),
                default_int64=-1,
            )
            first = g.Where(g.Less(found, 0), first, duels.ask(X, g.Max(found, 0)))
        inverse = g.Reciprocal(g.Max(g.Concat(first, g.Sub(1.0, first), axis=1), LEAST))
        sums = g.ReduceSum(g.Gather(inverse, own_duels, axis=1), [2], keepdims=0)
        scores = g.Reciprocal(g.Sub(sums, places - 2.0))
        if isinstance(models, SupportVectors):
            scores = g.Mul(scores, g.Pow(g.Add(top, LEAST), float(models.prior)))
        anew = g.Mul(scores, g.Div(g.ReduceSum(top, [1]), g.ReduceSum(scores, [1])))
        return g.ScatterElements(shares, leaders, anew, axis=1)

    values = forest.classes + len(earlier) * (duels.values_a_duel if duels else 2)
    values += models.vectors.shape[0] // 4 if isinstance(models, SupportVectors) else 0
    return g.in_blocks(of_block, [X, shares], forest.classes, values)


def _shares(g: Graph, forest: Forest, X: Name) -> Name:
    sides = 2 * len(forest.trees) * forest.classes
    shares = g.in_blocks(lambda X: _pooled(g, forest, X), [X], forest.classes, sides)
    if forest.playoff is None:
        return shares
    return _after_playoff(g, forest, forest.playoff, X, shares)


def _calibrated(g: Graph, shares: Name, temperature: float, even_share: float, count: int) -> Name:
    scores = g.Div(g.Log(g.Max(shares, LEAST_PROBABILITY)), float(temperature))
    return g.Add(g.Mul(g.Softmax(scores, axis=1), 1.0 - even_share), even_share / count)


def answers(g: Graph, model: Exported, X: Name) -> tuple[Name, Name]:
    """From rows of doubles, each one's position in `classes_`, and its probabilities."""
    forest = model.forest_
    X = g.finite(X, forest.width, float)
    if isinstance(model, DichotomyEnsembleClassifierCV):
        X = g.Div(g.Sub(X, model.mean_), model.scale_)
    top = g.ReduceMax(shares := _shares(g, forest, X), axes=[1])
    is_best = g.cast(g.GreaterOrEqual(shares, g.Mul(top, 1 - TIE)), float)
    shares = g.Max(shares, g.Mul(is_best, top))  # equal but for rounding, so the earliest wins
    best = g.Squeeze(g.TopK(is_best, [1], outputs=2)[1], [1])
    if isinstance(model, DichotomyEnsembleClassifierCV):
        shares = _calibrated(g, shares, model.temperature_, model.even_share_, forest.classes)
    present: NDArray = model.classes_.searchsorted(forest.labels)
    if len(present) < len(model.classes_):
        places = np.full(len(model.classes_), len(present))
        places[present] = np.arange(len(present))
        shares = g.Gather(g.Pad(shares, [0, 0, 0, 1]), places, axis=1)
    return g.Gather(present, best), shares
