"""Best-of-K on several cores."""

from joblib import Parallel, delayed, effective_n_jobs

from dichotomies.nodes import Nodes
from dichotomies.selection import leaders
from dichotomies.tree import Dichotomy


def best_in_parallel(nodes: Nodes, trees: list[Dichotomy], n_jobs: int | None) -> Dichotomy:
    """Each worker finds the best of its share, so the earliest of their best is the best of all."""
    workers = min(effective_n_jobs(n_jobs), len(trees))
    if len(trees) == 1:
        return trees[0]
    if workers == 1:
        return leaders(nodes, trees)[-1][2]
    prefer = "threads" if nodes.learner.releases_gil else "processes"
    # A read-only memory map would be a new type to the compiled code.
    shares = Parallel(workers, prefer=prefer, max_nbytes=None)(
        delayed(leaders)(nodes.for_worker(workers), trees[i::workers]) for i in range(workers)
    )
    winners = [(share[-1][0], share[-1][1] * workers + i) for i, share in enumerate(shares)]
    return trees[min(winners)[1]]
