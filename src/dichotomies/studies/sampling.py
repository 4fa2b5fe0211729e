"""Choosing the few cells of a step that are trained again as a check."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from importlib import metadata
from typing import TypeVar

from dichotomies.evaluation.methods import Method
from dichotomies.seeds import seed_for
from dichotomies.studies.study import Batch

Value = TypeVar("Value")


@dataclass
class Draw:
    seed: int
    sklearn_version: str | None  # which measured the stored rows
    remarks: list[str] = field(default_factory=list)  # on what cannot be checked

    def some(self, batch: Batch, values: Sequence[Value], count: int = 1) -> list[Value]:
        return sorted(values, key=lambda value: seed_for(self.seed, batch.name, str(value)))[:count]

    def one_cell(self, batch: Batch) -> Batch:
        """One seed and one fold of every method. Without `sizes`, the function gets `only`."""
        (fold,) = self.some(batch, batch.cells.get("fold", [0]))
        if not batch.sizes:
            return batch.given(only=fold)
        return batch.only(seed=self.some(batch, batch.cells["seed"]), fold=[fold])

    def can_repeat(self, method: Method) -> bool:
        """scikit-learn's own solvers and trees change from one version to the next."""
        is_ours = (
            method.grid
            or method.kind.searches
            or (method.kind.takes == "nodes" and method.learner in ("cart", "logistic", "drasiw"))
        )
        if is_ours or self.sklearn_version == metadata.version("scikit-learn"):
            return True
        self.remarks.append(
            f"scikit-learn's own models, which need its version {self.sklearn_version}"
        )
        return False


def first_of_each(batches: list[Batch], kind: Callable[[Batch], Hashable]) -> list[Batch]:
    found: dict[Hashable, Batch] = {}
    for batch in batches:
        found.setdefault(kind(batch), batch)
    return [*found.values()]


def smallest(batches: list[Batch]) -> list[Batch]:
    """The first of those that differ only in the dataset."""
    return first_of_each(
        batches, lambda b: (b.name.replace(b.datasets[0], ""), *b.cells.get("method", []))
    )


def cells_of_smallest(batches: list[Batch], draw: Draw) -> list[Batch]:
    return [draw.one_cell(batch) for batch in smallest(batches)]


def repeatable_cells(batches: list[Batch], draw: Draw) -> list[Batch]:
    """For batches whose argument `method` may be one of scikit-learn's."""
    return [draw.one_cell(batch) for batch in batches if draw.can_repeat(batch.arguments["method"])]


def first_few(argument: str, count: int) -> Callable[[list[Batch], Draw], list[Batch]]:
    """Samples the smallest batches, with the sequence `argument` cut short."""
    return lambda batches, draw: [
        batch.given(**{argument: batch.arguments[argument][:count]}) for batch in smallest(batches)
    ]
