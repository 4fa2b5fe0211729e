"""Cutting a batch's missing cells into jobs, whose names say which cells they hold."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, product

from dichotomies.errors import InputError
from dichotomies.evaluation.plugins import file_name
from dichotomies.studies.study import AXES, Batch

Cell = tuple[str, int, int]  # a method, a seed and a fold
_NAME = re.compile(r"(.+)/([^/]+)/seed(\d+)(?:-(\d+))?_fold(\d+)(?:-(\d+))?")


def cells_of(batch: Batch) -> set[Cell]:
    return {*product(*(batch.cells[axis] for axis in AXES))}  # type: ignore[arg-type]


def name_of_part(part: Batch) -> str:
    """As "openml/zoo/cart/Bo1+RPND/seed0-49_fold3"."""
    if not part.sizes:
        return part.name
    methods, seeds, folds = (part.cells[axis] for axis in AXES)
    return f"{part.name}/{'+'.join(map(file_name, methods))}/seed{_span(seeds)}_fold{_span(folds)}"


def _span(numbers: Sequence[int]) -> str:
    return f"{numbers[0]}-{numbers[-1]}" if len(numbers) > 1 else str(numbers[0])


def parsed(name: str) -> tuple[str, list[str], dict[str, range]]:
    """A part's batch, its methods as files name them, and its seeds and folds."""
    if not (found := _NAME.fullmatch(name)):
        raise InputError(f"{name} does not end like Bo10/seed3_fold2 or Bo1+RPND/seed0-9_fold0-4.")
    batch, methods, seed, last_seed, fold, last_fold = found.groups()
    spans = {"seed": (seed, last_seed or seed), "fold": (fold, last_fold or fold)}
    return batch, methods.split("+"), {k: range(int(a), int(b) + 1) for k, (a, b) in spans.items()}


def is_name(name: str) -> bool:
    return bool(_NAME.fullmatch(name))


def named_part(batch: Batch, name: str) -> Batch | None:
    """The part with this name, if it has one of the batch's methods. It may have other cells."""
    stem, methods, spans = parsed(name)
    known = {file_name(method): method for method in batch.cells["method"]}
    if stem != batch.name or not known.keys() & {*methods}:
        return None
    return batch.only(method=[known.get(method, method) for method in methods], **spans)


def _runs(numbers: Iterable[int], size: int) -> Iterator[range]:
    """Consecutive numbers, in fixed blocks of this size."""
    for _, run in groupby(enumerate(sorted(numbers)), lambda n: (n[1] - n[0], n[1] // size)):
        found = [number for _, number in run]
        yield range(found[0], found[-1] + 1)


def cut(batch: Batch, missing: set[Cell]) -> Iterator[Batch]:
    """Parts that hold each missing cell once, and no other."""
    assert batch.sizes
    size = batch.sizes
    seeds: dict[tuple[tuple[str, ...], int], list[int]] = defaultdict(list)
    for seed, fold in product(batch.cells["seed"], batch.cells["fold"]):
        lacking = [method for method in batch.cells["method"] if (method, seed, fold) in missing]
        for first in range(0, len(lacking), size["method"]):
            seeds[tuple(lacking[first : first + size["method"]]), fold].append(seed)
    folds: dict[tuple[tuple[str, ...], range], list[int]] = defaultdict(list)
    for (methods, fold), numbers in seeds.items():
        for run in _runs(numbers, size["seed"]):
            folds[methods, run].append(fold)
    for (methods, run), numbers in folds.items():
        for span in _runs(numbers, size["fold"]):
            yield batch.only(method=[*methods], seed=run, fold=span)
