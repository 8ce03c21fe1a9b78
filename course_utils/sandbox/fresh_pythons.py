"""The back end for systems that cannot fork: each process is a new Python, with no confinement."""

import contextlib
import secrets
import socket
import subprocess
from collections.abc import Iterator

import psutil

from ..course.errors import CourseError
from .launcher import START_SECONDS, Launcher, Started, kill


class FreshPythons(Launcher):
    @contextlib.contextmanager
    def process(self) -> Iterator[Started]:
        token = secrets.token_hex(16)
        log = self.folder / f"{token}.log"
        with socket.create_server(("127.0.0.1", 0)) as server, log.open("wb") as errors:
            started = psutil.Popen(
                self._python(f"from {__package__}.inside.fresh import main; main({server.getsockname()[1]})"),
                env=self._environment() | {"COURSE_TOKEN": token},
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=errors,
            )
            try:
                if not (channel := _accepted(server, started)):
                    said = log.read_text(errors="replace").splitlines() or ["it said nothing"]
                    raise CourseError(f"The process that runs notebooks did not start: {said[-1]}.")
                with channel:
                    channel.settimeout(START_SECONDS)
                    sent, _, pid = channel.recv(100).decode(errors="replace").partition(" ")
                    if sent != token:
                        raise CourseError("Another program answered in place of the notebook's process.")
                    # On Windows a virtual environment's python.exe only starts the real one.
                    yield channel, psutil.Process(int(pid))
            finally:
                kill(started, with_children=True)
                started.wait()


def _accepted(server: socket.socket, started: psutil.Popen) -> socket.socket | None:
    server.settimeout(1)
    for _ in range(START_SECONDS):
        with contextlib.suppress(TimeoutError):
            return server.accept()[0]
        if started.poll() is not None:
            break
    return None
