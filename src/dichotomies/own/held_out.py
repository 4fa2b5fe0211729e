"""Going through the folds again with the method to save, under the settings that each chose."""

from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dichotomies.core.calibration import Calibration
from dichotomies.datasets.dataset import Dataset
from dichotomies.evaluation.methods import Method
from dichotomies.evaluation.metrics import METRICS, Answers
from dichotomies.evaluation.validation import fit, held_out_scores
from dichotomies.files import Row
from dichotomies.own import importance
from dichotomies.own.experiment import choice_of, chosen_by_fold, own_folds
from dichotomies.own.methods import Settings, seed_of
from dichotomies.tables.cells import Floats

BINS = 10
Scored = tuple[Floats, NDArray[np.int64]]  # some rows' class scores, and their classes


class HeldOut(NamedTuple):
    importance: list[Row]
    never_predicted: dict[str, int]  # with each one's number of rows
    calibration: Calibration | None = None  # if it helps
    log_loss: float | None = None
    reliability: tuple[Row, ...] = ()


def held_out(dataset: Dataset, method: Method, scores: pd.DataFrame, settings: Settings) -> HeldOut:
    chosen = chosen_by_fold(method, scores)
    losses, parts, has_probabilities = defaultdict(list), [], False
    sizes: Counter[int] = Counter()
    predicted: set[int] = set()
    for fold in own_folds(dataset, settings.folds):
        model = fit(
            method, fold, seed_of(0, fold.number), choice_of(method, chosen[fold.number])
        ).model
        model = importance.quickened(model)
        sizes.update(fold.split.y_test.tolist())
        predicted.update(model.predict(fold.split.X_test).tolist())
        for name, loss in importance.of_model(dataset, model, fold, settings.metric):
            losses[name].append(loss)
        if hasattr(model, "predict_proba") or hasattr(model, "decision_function"):
            parts.append((held_out_scores(model, fold), fold.split.y_test))
            has_probabilities = hasattr(model, "predict_proba")
    means = sorted(((np.mean(values), name) for name, values in losses.items()), reverse=True)
    found = HeldOut(
        [{"column": name, "importance": round(mean, 6)} for mean, name in means],
        {dataset.classes[c]: rows for c, rows in sizes.most_common() if c not in predicted},
    )
    return _calibrated(found, parts, has_probabilities) if len(parts) > 1 else found


def _calibrated(found: HeldOut, parts: list[Scored], has_probabilities: bool) -> HeldOut:
    """Each fold is calibrated by the others, so that the gain is one on unseen rows."""
    scores, y = _joined(parts)
    by_others = [
        Calibration.fit(*_joined(parts[:at] + parts[at + 1 :])).probabilities(own)
        for at, (own, _) in enumerate(parts)
    ]
    versions = {"calibrated": np.vstack(by_others)}
    if has_probabilities:
        versions["as fitted"] = Calibration().probabilities(scores)
    losses = {k: METRICS["log_loss"].score(Answers(y, None, p)) or 0 for k, p in versions.items()}
    kept, points = min(losses, key=losses.__getitem__), []
    for version, p in versions.items():
        rows = pd.DataFrame({"confidence": p.max(axis=1), "accuracy": p.argmax(axis=1) == y})
        bins = rows.groupby(np.minimum(p.max(axis=1) * BINS, BINS - 1).astype(int))
        about = {"rows": bins.size(), "version": version, "saved": int(version == kept)}
        points += bins.mean().round(6).assign(**about).to_dict("records")
    calibration = Calibration.fit(scores, y) if kept == "calibrated" else None
    return found._replace(calibration=calibration, log_loss=losses[kept], reliability=(*points,))


def _joined(parts: list[Scored]) -> Scored:
    return np.vstack([scores for scores, _ in parts]), np.concatenate([y for _, y in parts])
