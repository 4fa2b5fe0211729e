"""Work that is shared among several cores."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from typing import TypeVar

from joblib import effective_n_jobs
from sklearn.utils.parallel import Parallel, delayed

from dichotomies.threads import one_thread

State = TypeVar("State")
Item = TypeVar("Item")
Result = TypeVar("Result")


def in_shares(
    work: Callable[[State, Sequence[Item]], list[Result]],
    state_for: Callable[[int], State],
    items: Sequence[Item],
    n_jobs: int | None,
    threads: bool,
) -> list[Result]:
    """A result for each item. Each worker gets its share of them, and `state_for(workers)`."""
    workers = min(effective_n_jobs(n_jobs), len(items))
    if workers == 1:
        return work(state_for(1), items)
    # A read-only memory map would be a new type to the compiled code.
    run = Parallel(workers, prefer="threads" if threads else "processes", max_nbytes=None)
    with one_thread() if threads else nullcontext():
        shares = run(delayed(work)(state_for(workers), items[i::workers]) for i in range(workers))
    return [shares[i % workers][i // workers] for i in range(len(items))]
