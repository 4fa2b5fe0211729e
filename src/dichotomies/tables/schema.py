"""Reading new rows as the record of the training file's columns says."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dichotomies.errors import InputError
from dichotomies.tables import libsvm, values
from dichotomies.tables.cells import Cells, Floats, composed, listing, matching
from dichotomies.tables.columns import Column, ColumnReader, category_values
from dichotomies.tables.matrix import Features
from dichotomies.tables.options import Options

Schema = dict[str, Any]  # plain JSON; the manual lists the keys
SCHEMA_VERSION = 2  # which adds a column's `unit` or `format`; the first had no number


class NewRows:
    """Reads the chunks of one file, or one DataFrame, as `schema` says, and notes what is odd."""

    def __init__(self, schema: Schema, options: Options, advice: values.Advice) -> None:
        if schema.get("version", 1) > SCHEMA_VERSION:
            raise InputError("the model was written by a newer release; upgrade dichotomies.")
        self.schema, self.missing = schema, [*schema["missing"], *options.missing]
        self.columns = {about["name"]: about for about in schema["columns"]}
        options = options._replace(missing=self.missing)
        self._reader = ColumnReader(options, advice, schema["decimal"])
        self.rows = self.empty_rows = 0
        self.filled: Counter[str] = Counter()
        self.outside: Counter[str] = Counter()  # values outside the training range
        self.far: Counter[str] = Counter()  # and far outside it
        self.unseen_rows: Counter[str] = Counter()
        self.unseen: defaultdict[str, dict[str, None]] = defaultdict(dict)  # the first few

    def features(self, cells: Cells) -> Features:
        """The model's columns, with NaN for what is missing and for unseen categories."""
        if (block := self.schema["columns"][0])["kind"] == "sparse":
            if cells.sparse is None:
                raise InputError("the model needs a LIBSVM file, as it was fitted on a wide one.")
            matrix = libsvm.resized(cells.sparse, block["last"] + 1)[:, block["first"] :]
            if not np.isfinite(matrix.data).all():
                raise InputError("sparse features cannot be NaN or infinite.")
            return Features(np.empty((len(cells.text), 0)), sparse=matrix)
        used = self._matched(cells.text)
        found = self._reader.read(used, cells)
        texts = {n: np.full(len(cells.text), "", object) for n in named(self.schema, "text")}
        for about, column in used:
            if about["kind"] == "category":
                found[about["name"]] = self._category(about, column)
            elif about["kind"] == "text":
                text = values.cleaned(column, self.missing).str.normalize("NFC")
                texts[about["name"]] = text.fillna("").to_numpy(object)
            elif "low" in about:
                self._count_outside(about, found[about["name"]])
        gaps = np.full(len(cells.text), np.nan)
        names = named(self.schema, "number", "date", "category")
        table = np.array([found.get(name, gaps) for name in names]).reshape(len(names), len(gaps))
        is_filled = np.vstack([~np.isnan(table), *(text != "" for text in texts.values())])
        self.rows += len(gaps)
        self.empty_rows += int((~is_filled.any(axis=0)).sum())
        self.filled.update(dict(zip([*names, *texts], is_filled.sum(axis=1).tolist(), strict=True)))
        return Features(table.T, [*texts.values()])

    def warnings(self) -> Iterator[str]:
        for name, count in self.unseen_rows.items():
            yield (
                f"column {name!r} has categories unseen in training, in {count:,} of {self.rows:,} "
                f"rows. They count as missing: {listing(list(self.unseen[name])[:10])}."
            )
        for name, count in self.outside.items():
            is_shifted = count >= 10 and count > self.filled[name] / 2
            if is_shifted or self.far[name] > self.filled[name] / 20:
                yield (
                    f"column {name!r} ran from {self.columns[name]['low']:g} to "
                    f"{self.columns[name]['high']:g} in training, and {count:,} of its "
                    f"{self.filled[name]:,} new values lie outside that range. Check their unit."
                )
        if not self.rows:
            return
        seen = {*+self.filled, *self.unseen}
        if empty := [name for name in self.columns if self._is_used(name) and name not in seen]:
            yield f"these columns have no values, so the training data fill in: {listing(empty)}."
        if self.empty_rows:
            yield (
                f"{self.empty_rows:,} of {self.rows:,} rows have no known value in any of the "
                "model's columns, so their predictions rest on nothing."
            )

    def _matched(self, table: pd.DataFrame) -> list[tuple[Column, pd.Series]]:
        given = {str(label): column for label, column in table.items()}
        found = matching(self.columns, given, self.schema["file_columns"])
        if absent := [name for name in self.columns if name not in found]:
            raise InputError(
                f"the model needs {'columns' if len(absent) > 1 else 'a column'} named "
                f"{listing(absent)}, but the columns are {listing(given)}."
            )
        if twice := set(map(str, table.columns[table.columns.duplicated()])) & {*found.values()}:
            raise InputError(f"two columns are named {min(twice)!r}. Rename one.")
        return [(self.columns[n], given[label]) for n, label in found.items() if self._is_used(n)]

    def _is_used(self, name: str) -> bool:
        """A column that had no values in training cannot matter, whatever it holds now."""
        return self.columns[name]["empty_cells"] < self.schema["rows"]

    def _count_outside(self, about: Column, new: Floats) -> None:
        """Far is more than the range's length away, or under a fifth of a positive range."""
        name, low, high = about["name"], about["low"], about["high"]
        new = new[(new < low) | (new > high)]
        self.outside[name] += len(new)
        is_far = (new < 2 * low - high) | (new > 2 * high - low) | ((new > 0) & (new < low / 5))
        self.far[name] += int(is_far.sum())

    def _category(self, about: Column, column: pd.Series) -> Floats:
        codes, texts = pd.factorize(values.cleaned(column, self.missing))
        places = places_among(about["categories"], texts)
        if len(unseen := np.flatnonzero((places < 0) & (texts != "?"))):
            self.unseen_rows[about["name"]] += int(np.isin(codes, unseen).sum())
            self.unseen[about["name"]] |= dict.fromkeys(texts[unseen[:10]])
        return category_values(about["categories"])[np.append(places, -1)[codes]]


def named(schema: Schema, *kinds: str) -> list[str]:
    return [about["name"] for about in schema["columns"] if about["kind"] in kinds]


def places_among(known: list[str], texts: Sequence[str]) -> NDArray[np.intp]:
    """Each text's position, or -1."""
    places = pd.Index(known, dtype="str").get_indexer([composed(text) for text in texts])
    if (places < 0).any():
        # Programs respell what they take for a value: 01 as 1 or 1.0, TRUE as True.
        meanings = pd.Series(range(len(known)), [_meaning(composed(text)) for text in known])
        unique = meanings[~meanings.index.duplicated(keep=False)].to_dict()
        for at in np.flatnonzero(places < 0).tolist():
            places[at] = unique.get(_meaning(composed(texts[at])), -1)
    return places


def _meaning(text: str) -> str:
    if text.lower() in ("true", "false"):
        return text.lower()
    if text.isascii() and text.lstrip("+-").replace(".", "", 1).isdecimal():
        whole, _, fraction = text.removeprefix("+").partition(".")
        return f"{whole.lstrip('0')}.{fraction.rstrip('0')}"
    return text.removesuffix(" 00:00:00")
