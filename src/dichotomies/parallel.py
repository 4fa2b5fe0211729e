"""Work on one training set, shared among several cores."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from typing import TYPE_CHECKING, Any

from joblib import effective_n_jobs
from sklearn.utils.parallel import Parallel, delayed

from dichotomies.threads import one_thread

if TYPE_CHECKING:
    from dichotomies.nodes import Nodes


def in_shares(nodes: "Nodes", work: Callable[..., list[Any]], items: Sequence[Any]) -> list[Any]:
    """`work(nodes, items)`, which gives a result for each item, on `nodes.n_jobs` cores."""
    workers = min(effective_n_jobs(nodes.n_jobs), len(items))
    if workers <= 1:
        return work(nodes, items)
    threads = nodes.learner.compiled  # which releases the GIL
    # A read-only memory map would be a new type to the compiled code.
    run = Parallel(workers, prefer="threads" if threads else "processes", max_nbytes=None)
    with one_thread() if threads else nullcontext():
        shares = run(
            delayed(work)(nodes.for_worker(workers), items[i::workers]) for i in range(workers)
        )
    return [shares[i % workers][i // workers] for i in range(len(items))]
