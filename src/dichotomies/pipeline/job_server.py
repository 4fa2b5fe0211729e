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
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module
from multiprocessing.connection import Client, Connection, wait
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event, Thread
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
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # it ends with the process that started it
    gc.set_threshold(50_000)
    _preload(*_AT_FIRST)
    later, end = [*_WHEN_IDLE], sys.stdin.fileno()
    while end not in (ready := wait([listener, end], timeout=0 if later else None)):
        if not ready:
            _preload(later.pop(0))
            continue
        connection = Connection(listener.accept()[0].detach())
        with warnings.catch_warnings(action="ignore"):  # the libraries' idle threads allow for it
            is_fork = os.fork() == 0
        if is_fork:  # it exits as any script does, and so ends the workers that its job started
            listener.close()
            return _work(connection)
        connection.close()
        _reap(os.WNOHANG)
    _reap(0)


def _preload(*modules: str) -> None:
    for module in modules:
        import_module(module)
    gc.freeze()  # or a fork's collector would copy all their memory


def _reap(options: int) -> None:
    with suppress(ChildProcessError):
        while os.waitpid(-1, options)[0]:
            pass


def _work(connection: Connection) -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)
    job, started_ns, sys.path[:] = connection.recv()
    has_ended, is_done = Event(), False

    def end_with_the_script() -> None:
        wait([connection])
        if not has_ended.is_set():
            os._exit(1)

    Thread(target=end_with_the_script, daemon=True).start()
    try:
        with jobs.logged(job.log):
            jobs.run(job, min(started_ns, _IMPORTED_NS))
        is_done = True
    finally:
        has_ended.set()
        sys.stdout.flush()
        connection.send(is_done)


if __name__ == "__main__":
    _serve(socket.socket(fileno=int(sys.argv[1])))
    gc.freeze()  # so that the exit does not go through every object once more
