"""From a saved model and a file of new rows to a file of predictions, one chunk at a time."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from dichotomies.errors import InputError
from dichotomies.files import guarded
from dichotomies.models.encoding import encoded_columns
from dichotomies.models.table_classifier import TableClassifier
from dichotomies.own.writing import write_table
from dichotomies.tables import libsvm
from dichotomies.tables.cells import Cells, as_text, listing, matching, named_by, naming
from dichotomies.tables.formats import stream_cells
from dichotomies.tables.margins import TOTAL
from dichotomies.tables.matrix import to_matrix
from dichotomies.tables.options import Options
from dichotomies.tables.schema import NewRows, Schema, places_among
from dichotomies.tables.values import Advice, cleaned

PREDICTION, PROBABILITY = "prediction", "probability_"
_BATCH_VALUES = 2_000_000  # in the encoded rows and their probabilities, at one time
_ADVICE = Advice(
    value="Mend the value or list it under `missing`. If its row is a note at the table's start "
    "or end, set `skip_rows` or `skip_footer` to the number of such rows."
)


class Predictions:
    """A model's answers for a file, and what was noticed on the way."""

    def __init__(self, model: TableClassifier, path: Path, options: Options) -> None:
        self.model, self.path, self.schema = model, path, model.encoding["schema"]
        self._options = options._replace(wanted=[about["name"] for about in self.schema["columns"]])
        if options.header_row is None and not self.schema["has_header"]:
            self._options = self._options._replace(header_row=0)
        self._reader = NewRows(self.schema, self._options, _ADVICE)
        is_sparse = model.encoding["sparse"]
        held = self.schema["columns"] if is_sparse else encoded_columns(model.encoding)
        self._batch_rows = 1 + _BATCH_VALUES // (len(held) + 10 * len(model.classes_))
        self.rows = 0
        self.pairs: Counter[tuple[str, str]] = Counter()  # true and predicted, where the file says
        self._notes: dict[str, None] = {}

    def chunks(self) -> Iterator[tuple[pd.DataFrame, pd.Series]]:
        """The kept columns, the label and any probabilities; and the true labels that there are."""
        with naming(self.path):
            for cells in stream_cells(self.path, self._options):
                self._notes |= dict.fromkeys(cells.warnings)
                for batch in _batches(_named_like(cells, self.schema), self._batch_rows):
                    batch = _unpacked(batch, self.schema)
                    answer, truth = self._answers(batch), self._truth(batch.text)
                    self.pairs.update(zip(truth, answer[PREDICTION][truth.index], strict=True))
                    yield answer, truth
                self.rows += len(cells.text)
            if not self.rows:
                raise InputError("there are no rows of data.")
            self._notes |= dict.fromkeys(_about_last_row(cells.text))

    def _answers(self, cells: Cells) -> pd.DataFrame:
        model, kept = self.model, _kept(cells.text, self._options.keep)
        features = self._reader.features(cells)
        matrix = to_matrix(features, model.encoding["plan"], model.encoding["sparse"])
        answers = pd.DataFrame({PREDICTION: model.labels_of(matrix)}, kept.index, dtype="str")
        if hasattr(model, "predict_proba"):
            names = [f"{PROBABILITY}{label}" for label in model.classes_]
            answers = answers.join(pd.DataFrame(model.probabilities_of(matrix), kept.index, names))
        if len(clash := kept.columns.intersection(answers.columns)):
            raise InputError(f"`keep` names {listing(clash)}, which the output has too. Rename it.")
        return kept.join(answers)

    def _truth(self, text: pd.DataFrame) -> pd.Series:
        found = matching([self.schema["target"]], text.columns, self.schema["file_columns"])
        if (column := text[[*found.values()]]).shape[1] != 1:
            return pd.Series([], text.index[:0], "str")
        labels = cleaned(column.iloc[:, 0], self._reader.missing).dropna()
        known = [*map(str, self.model.classes_)]
        places = places_among(known, distinct := [*labels.unique()])
        spelled = {label: known[at] for label, at in zip(distinct, places, strict=True) if at >= 0}
        return labels[~labels.isin({"?"} - {*known})].map(lambda label: spelled.get(label, label))

    def write(self, output: Path, verbatim: bool = False) -> None:
        is_exact = verbatim or output.suffix.lower() in (".xlsx", ".parquet")
        answers = (answer for answer, _ in self.chunks())
        write_table(output, answers if is_exact else (_guarded(a, self._notes) for a in answers))

    def warnings(self) -> list[str]:
        notes = [*self._notes, *self._reader.warnings()]
        if unknown := {truth for truth, _ in self.pairs} - {*map(str, self.model.classes_)}:
            notes.append(
                f"the model knows no class {listing(sorted(unknown), 10)}, "
                "so those rows count as wrong."
            )
        return [f"{self.path}: {note}" for note in notes]

    def score(self) -> str:
        """A sentence, if the file has the target."""
        if not self.pairs:
            return ""
        counts = pd.Series(self.pairs)
        hits = counts.where([truth == guess for truth, guess in self.pairs], 0)
        recall = hits.groupby(level=0).sum() / counts.groupby(level=0).sum()
        return (
            f"Of the {counts.sum():,} rows with a value for {self.schema['target']!r}, "
            f"{hits.sum():,} are predicted right: an accuracy of {hits.sum() / counts.sum():.3f}, "
            f"and a balanced accuracy of {recall.mean():.3f}."
        )


def _named_like(cells: Cells, schema: Schema) -> Cells:
    """The cells of a file without a header, with the names of the training file's columns."""
    text, names = cells.text, schema["file_columns"]
    if len(cells.unnamed) < text.shape[1]:
        return cells
    if text.shape[1] > len(names) and text.iloc[:, len(names) :].isna().all(axis=None):
        text = text.iloc[:, : len(names)]
    if text.shape[1] == len(names) - 1:
        names = [name for name in names if name != schema["target"]]
    if text.shape[1] != len(names):
        raise InputError(
            f"it has {text.shape[1]} columns and no header. Give it the training file's "
            f"{len(names)} columns in their order, with or without the target; or name them "
            "in a first line, and set `header_row` to 1."
        )
    return replace(cells, text=text.set_axis(names, axis=1))


def _batches(cells: Cells, size: int) -> Iterator[Cells]:
    """So few rows at a time that they stay small when they are encoded."""
    for start in range(0, len(cells.text), size):
        rows = slice(start, start + size)
        sparse = None if cells.sparse is None else cells.sparse[rows]
        yield replace(cells, text=cells.text.iloc[rows], sparse=sparse)


def _unpacked(cells: Cells, schema: Schema) -> Cells:
    """A LIBSVM file's features as columns, if the model has them so."""
    if cells.sparse is None:
        return cells
    first, names = schema["columns"][0], schema["file_columns"]
    counts_from_0 = "0" in names or first.get("first") == 0
    if not counts_from_0 and len(rows := cells.sparse[:, 0].nonzero()[0]):
        raise InputError(
            f"line {cells.text.index[rows[0]]} has the index 0, but the training file counts its "
            "features from 1."
        )
    return cells if first["kind"] == "sparse" else libsvm.with_columns(cells, names)


def _kept(text: pd.DataFrame, keep: Sequence[str]) -> pd.DataFrame:
    if (kept := text[named_by("`keep`", keep, text.columns)]).columns.has_duplicates:
        raise InputError("`keep` names a column whose name stands twice. Rename one.")
    return pd.DataFrame({name: as_text(column) for name, column in kept.items()}, kept.index)


def _guarded(table: pd.DataFrame, notes: dict[str, None]) -> pd.DataFrame:
    safe = table.rename(columns=guarded)
    is_changed = [*safe] != [*table]
    for name, column in safe.select_dtypes(exclude="number").items():
        odd = column[column.str.contains(r"^\W", na=False)]  # which spares most cells the test
        if [*(cells := odd.map(guarded))] != [*odd]:
            safe[name], is_changed = column.mask(column.index.isin(odd.index), cells), True
    if is_changed:
        note = "text that a spreadsheet would run is written behind an apostrophe. For the exact "
        notes[note + "cells pass --verbatim, or write .xlsx or .parquet."] = None
    return safe


def _about_last_row(text: pd.DataFrame) -> Iterator[str]:
    first = as_text(text.iloc[:, 0])
    if TOTAL.fullmatch(str(first.iloc[-1]).strip()) and (first == first.iloc[-1]).sum() == 1:
        yield f"the last row begins with {first.iloc[-1]!r}, but is predicted like any other."
