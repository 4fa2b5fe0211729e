"""From a dataset's columns to the matrix that a classifier takes. Dense ones need only numpy."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np

from dichotomies.tables.limits import check_limit

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

Sparse: TypeAlias = "csr_matrix"
MOST_TERMS = 100_000  # words and word pairs, for each column of free text
Plan = dict[str, Any]  # plain JSON: what was learned from the training rows


class Features(NamedTuple):
    values: np.ndarray  # rows × columns of floats; categories are codes and NaN is missing
    texts: Sequence[np.ndarray] = ()  # each column of free text
    sparse: Sparse = None  # further columns

    def take(self, rows: np.ndarray | slice) -> "Features":
        sparse = None if self.sparse is None else self.sparse[rows]
        return Features(self.values[rows], [texts[rows] for texts in self.texts], sparse)


def learn_plan(training: Features, one_hot: np.ndarray, gaps: bool = False) -> Plan:
    """Each column's categories if `one_hot` is set for it, or else its median; and the words."""
    columns: list[dict[str, Any]] = []
    for column, is_category in zip(training.values.T, one_hot, strict=True):
        seen = column[~np.isnan(column)]
        if is_category and len(seen):
            columns.append({"levels": np.unique(seen).tolist()})
        else:
            columns.append({"median": float(np.median(seen))} if len(seen) else {})
    plan: Plan = {"columns": columns, "texts": [_learn_words(texts) for texts in training.texts]}
    has_gaps = np.isnan(training.values).any(axis=0) & gaps
    return plan | {"gaps": [at for at, c in enumerate(columns) if has_gaps[at] and "median" in c]}


def to_matrix(features: Features, plan: Plan, sparse: bool) -> "np.ndarray | Sparse":
    """An array or, with `sparse`, a CSR matrix.

    A missing number becomes the median, and may have an indicator. A missing or unseen category
    has no column, so all its indicators are 0. A column that had no values in training is 0.
    """
    extra = [_word_weights(*pair) for pair in zip(features.texts, plan["texts"], strict=True)]
    extra += [] if features.sparse is None else [features.sparse]
    values, gaps = features.values, plan.get("gaps", [])
    values = np.hstack([values, np.isnan(values[:, gaps])]) if gaps else values
    places, entries, width = _entries(values, plan["columns"] + [{"median": 0}] * len(gaps))
    rows = len(entries)
    if sparse:
        import scipy.sparse

        starts = np.arange(rows + 1) * entries.shape[1]
        block = scipy.sparse.csr_matrix((entries.ravel(), places.ravel(), starts), (rows, width))
        block.eliminate_zeros()
        return scipy.sparse.hstack([block, *extra], "csr")
    if extra or width > entries.shape[1]:
        full_width = width + sum(block.shape[1] for block in extra)
        check_limit("cells", rows * full_width, "A dense table needs fewer rows at a time.")
        dense = np.zeros((rows, width))
        np.put_along_axis(dense, places, entries, axis=1)
        return np.hstack([dense, *(block.toarray() for block in extra)]) if extra else dense
    return entries


def _entries(values: np.ndarray, columns: list[dict]) -> tuple[np.ndarray, np.ndarray, int]:
    """For each cell, the one column of the matrix that it sets and the value; and the width."""
    places, entries, width = np.empty(values.shape, np.int32), np.zeros(values.shape), 0
    for at, (column, learned) in enumerate(zip(values.T, columns, strict=True)):
        if "levels" in learned:
            levels = np.array(learned["levels"])
            nearest = np.searchsorted(levels, column).clip(max=len(levels) - 1)
            places[:, at], entries[:, at] = width + nearest, levels[nearest] == column
            width += len(levels)
            continue
        if "median" in learned:
            entries[:, at] = np.where(np.isnan(column), learned["median"], column)
        places[:, at] = width
        width += 1
    return places, entries, width


def _vectorizer(**settings: Any) -> Any:
    from sklearn.feature_extraction.text import TfidfVectorizer

    return TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, **settings)


def _learn_words(texts: np.ndarray) -> dict[str, list]:
    try:
        learned = _vectorizer(min_df=2, max_features=MOST_TERMS).fit(texts)
    except ValueError:  # no word occurs in two rows
        return {"terms": [], "idf": []}
    return {"terms": learned.get_feature_names_out().tolist(), "idf": learned.idf_.tolist()}


def _word_weights(texts: np.ndarray, words: dict[str, list]) -> Sparse:
    import scipy.sparse

    if not words["terms"] or not len(texts):
        return scipy.sparse.csr_matrix((len(texts), len(words["terms"])))
    vectorizer = _vectorizer(vocabulary=words["terms"])
    vectorizer.idf_ = np.array(words["idf"])
    return vectorizer.transform(texts)
