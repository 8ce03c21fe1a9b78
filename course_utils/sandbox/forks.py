"""The Linux back end: each process is a fork of a parent that has imported the libraries."""

import contextlib
import os
import socket
import subprocess
import threading
from collections.abc import Iterable, Iterator

import psutil

from ..course.errors import CourseError
from .launcher import START_SECONDS, Launcher, Started, kill, last_line


class Forks(Launcher):
    def __init__(self) -> None:
        super().__init__()
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._control.settimeout(START_SECONDS)
        self._turn = threading.Lock()
        self._log = self.folder / "start.log"
        with theirs, self._log.open("wb") as log:
            self._parent = subprocess.Popen(
                self._python(f"from {__package__}.inside.warm import main; main({theirs.fileno()})"),
                pass_fds=[theirs.fileno()],
                env=self._environment(),
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=log,
                start_new_session=True,
            )

    def warm(self, libraries: Iterable[str]) -> None:
        # It has no reply, so it need not wait its turn behind the proof.
        with contextlib.suppress(OSError):  # `process` says why the parent has stopped
            self._control.send(" ".join(["import", *libraries]).encode())

    @contextlib.contextmanager
    def process(self) -> Iterator[Started]:
        ours, theirs = socket.socketpair()
        with ours:
            try:
                with self._turn, theirs:
                    socket.send_fds(self._control, [b"+"], [theirs.fileno()])
                    child = psutil.Process(int(self._control.recv(32)))
            except (OSError, ValueError, psutil.Error) as error:
                cause = last_line(self._log) or "run the command again"
                raise CourseError(f"The process that runs notebooks has stopped: {cause}.") from error
            try:
                yield ours, child
            finally:
                kill(child, with_children=not self.rules["readable"])

    def close(self) -> None:
        if self.closed:
            return
        self.closed = True
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self._parent.pid, 9)
        self._parent.wait()
        self._control.close()
        super().close()
