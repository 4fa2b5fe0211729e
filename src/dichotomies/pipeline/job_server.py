"""Starting a local run's jobs as forks of one process that has imported the libraries.

That takes two seconds, which is longer than most jobs work. The server imports none of this
package's methods or a user's, so each job still loads and records its own code.
"""

import atexit
import gc
import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib import import_module
from multiprocessing import get_context
from multiprocessing.connection import Client, Connection, wait
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from typing import IO

from dichotomies.pipeline import jobs
from dichotomies.pipeline.records import Job

ADDRESS = "DICHOTOMIES_JOB_SERVER"
FEWEST_JOBS = 5  # for fewer, the server's imports cost more than their own
_AT_FIRST = ("pandas", "sklearn.ensemble")
_WHEN_IDLE = ("numba", "skops.io", "jinja2", "matplotlib.backends.backend_pdf", "fontTools.subset")
_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
_LONGEST_ADDRESS = 107  # bytes
_IMPORTED_NS = time.time_ns()  # a later edit to the modules above does not reach a fork


@contextmanager
def serving(here: Path = Path(), stderr: IO[bytes] | None = None) -> Iterator[dict[str, str]]:
    """Yield the variables by which jobs in the folder `here` find the server, if there is one."""
    with TemporaryDirectory() as private:
        address = Path(private, "jobs")
        # Elsewhere it is not safe to fork after those imports.
        if sys.platform != "linux" or len(bytes(address)) > _LONGEST_ADDRESS:
            yield {}
            return
        with socket.create_server(str(address), family=socket.AF_UNIX, backlog=1024) as listener:
            server = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, str(listener.fileno())],
                pass_fds=[listener.fileno()],
                stdin=subprocess.PIPE,  # which closes when this process ends, however it ends
                stderr=stderr,
                cwd=here,
                env=os.environ | _ONE_THREAD,
            )
        with server:
            yield {ADDRESS: str(address)}


def offer(count: int, is_local: bool) -> None:
    """Before this process starts `count` jobs. `is_local` says that they share its Python."""
    if not is_local:
        os.environ.pop(ADDRESS, None)
    elif count >= FEWEST_JOBS and ADDRESS not in os.environ:
        atexit.register((until_exit := ExitStack()).close)
        os.environ.update(until_exit.enter_context(serving()))


def run(job: Job, started_ns: int) -> None:
    """Have the server do the job or, without one, do it in this process."""
    try:
        connection = Client(os.environ[ADDRESS], "AF_UNIX")
    except (KeyError, OSError):
        connection = None
    if not connection:
        with jobs.logged(job.log):
            return jobs.run(job, started_ns)
    try:
        connection.send((job, started_ns, sys.path))
        is_done = connection.recv()
    except (EOFError, OSError):
        sys.exit(f"The job {job.name} was killed, perhaps for lack of memory.")
    if not is_done:  # its log says why
        sys.exit(1)


def _serve(listener: socket.socket) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # a fork ends with the script that waits for it
    gc.set_threshold(50_000)
    _preload(*_AT_FIRST)
    later, end = [*_WHEN_IDLE], sys.stdin.fileno()
    while end not in (ready := wait([listener, end], timeout=0 if later else None)):
        if ready:
            with Connection(listener.accept()[0].detach()) as connection:
                get_context("fork").Process(target=_work, args=(listener, connection)).start()
        else:
            _preload(later.pop(0))


def _preload(*modules: str) -> None:
    for module in modules:
        import_module(module)
    gc.freeze()  # or a fork's collector would copy all their memory


def _work(listener: socket.socket, connection: Connection) -> None:
    listener.close()
    job, started_ns, sys.path[:] = connection.recv()
    Thread(target=_end_with, args=(connection,), daemon=True).start()
    is_done = False
    try:
        with jobs.logged(job.log):
            jobs.run(job, min(started_ns, _IMPORTED_NS))
        is_done = True
    finally:
        sys.stdout.flush()
        connection.send(is_done)


def _end_with(connection: Connection) -> None:
    wait([connection])
    os._exit(1)


if __name__ == "__main__":
    _serve(socket.socket(fileno=int(sys.argv[1])))
