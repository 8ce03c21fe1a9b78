"""The warm parent: imports the libraries once, then forks a child for each socket that it is handed.

It reads no master, key or submission, so a child inherits none. A child gets its job after the fork.
"""

import contextlib
import mimetypes
import os
import shutil
import signal
import socket
import sys

from .confine import obstacle
from .libraries import import_libraries
from .runner import Runner, new_runner

# What notebooks use whatever they teach. A key names the rest.
LIBRARIES = (
    "ipywidgets matplotlib.pyplot pandas scipy.spatial scipy.stats seaborn sklearn.datasets sklearn.metrics "
    "sklearn.model_selection sklearn.pipeline sklearn.preprocessing statistics"
)


def main(control_descriptor: int) -> None:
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
    # First, so that what is imported afterwards finds the stand-ins in place.
    runner = new_runner()
    mimetypes.init()  # it reads /etc, which a child may not
    obstacle()  # builds the system call filter
    import_libraries(LIBRARIES.split(), for_many=True)
    return runner
