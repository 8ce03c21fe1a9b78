"""Start a process for notebooks: a warm parent that forks one for each, or a Python that serves just one.

The parent reads no master, key or submission, so a child inherits none. A child gets its job after the fork.
"""

import contextlib
import gc
import mimetypes
import os
import shutil
import signal
import socket
import sys
import warnings
from collections.abc import Iterable
from importlib import import_module

from .confine import obstacle
from .runner import Runner, new_runner

# What notebooks use whatever they teach. A key names the rest.
LIBRARIES = (
    "ipywidgets matplotlib.pyplot pandas scipy.spatial scipy.stats seaborn sklearn.datasets sklearn.metrics "
    "sklearn.model_selection sklearn.pipeline sklearn.preprocessing statistics"
)


def serve_forks(control_descriptor: int) -> None:
    """Be the warm parent: fork a child for each socket that the grader sends, until the grader goes."""
    control = socket.socket(fileno=control_descriptor)
    runner = _warm_up()
    os.dup2(sys.stdout.fileno(), sys.stderr.fileno())  # to nowhere: the log is for start-up errors alone
    with contextlib.suppress(OSError):
        while (received := socket.recv_fds(control, 1 << 16, 1))[0]:
            if descriptors := received[1]:
                control.send(str(_fork(runner, control, descriptors[0])).encode())
            else:
                import_libraries(received[0].decode().split()[1:], for_many=True)
    # The grader has gone, perhaps killed: take the scratch folders and the children too.
    shutil.rmtree(os.getcwd(), ignore_errors=True)
    os.killpg(0, signal.SIGKILL)


def _fork(runner: Runner, control: socket.socket, channel: int) -> int:
    """Start a child that serves the socket `channel`, and return its process id."""
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    if (pid := os.fork()) == 0:
        try:
            control.close()
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            runner.serve(socket.socket(fileno=channel), forked=True)
        finally:
            os._exit(0)
    os.close(channel)
    return pid


def _warm_up() -> Runner:
    """Do once, before any fork, what every notebook would need done."""
    # First, so that what is imported afterwards finds the stand-ins in place.
    runner = new_runner()
    mimetypes.init()  # it reads /etc, which a child may not
    obstacle()  # builds the system call filter
    import_libraries(LIBRARIES.split(), for_many=True)
    return runner


def serve_one(port: int, libraries: list[str]) -> None:
    """Connect to the grader's port, and serve one notebook in this process."""
    runner = new_runner()
    import_libraries(libraries, for_many=False)
    os.dup2(sys.stdout.fileno(), sys.stderr.fileno())  # to nowhere: the log is for start-up errors alone
    with socket.create_connection(("127.0.0.1", port)) as channel:
        channel.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        channel.sendall(f"{os.environ.pop('COURSE_TOKEN')} {os.getpid()}".encode())
        runner.serve(channel, forked=False)


def import_libraries(names: Iterable[str], for_many: bool) -> None:
    """Import libraries before any notebook runs, so that their time counts against no student.

    A process that serves `for_many` notebooks also calls each module's `warm_up()`, if it has one.
    """
    gc.disable()  # imports make no garbage, and looking for it would add a fifth to their time
    for name in names:
        # A notebook that needs a library which fails here meets the error itself.
        with contextlib.suppress(Exception), warnings.catch_warnings(action="ignore"):
            if (warm_up := vars(import_module(name)).get("warm_up")) and for_many:
                warm_up()
    gc.freeze()  # or a fork's first collection would copy every page
    gc.enable()
