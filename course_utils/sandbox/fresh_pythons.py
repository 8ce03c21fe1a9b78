"""The back end for systems that cannot fork: each process is a new Python, with no confinement."""

import contextlib
import secrets
import socket
import subprocess
from collections.abc import Iterable, Iterator

import psutil

from ..course.errors import CourseError
from .launcher import START_SECONDS, Launcher, Started, kill, last_line


class FreshPythons(Launcher):
    def __init__(self) -> None:
        super().__init__()
        self._libraries: list[str] = []
        self.prepare(self._list_fonts)

    def _list_fonts(self) -> None:
        """matplotlib does so once, which can take longer than the statement that first plots is given."""
        command = self._python("import matplotlib.font_manager")
        subprocess.run(command, env=self._environment(), cwd=self.folder, input=b"", capture_output=True)

    def warm(self, libraries: Iterable[str]) -> None:
        self._libraries = list(libraries)

    @contextlib.contextmanager
    def process(self) -> Iterator[Started]:
        token = secrets.token_hex(16)
        log = self.folder / f"{token}.log"
        with socket.create_server(("127.0.0.1", 0)) as server, log.open("wb") as errors:
            arguments = f"{server.getsockname()[1]}, {self._libraries!r}"
            started = psutil.Popen(
                self._python(f"from {__package__}.inside.fresh import main; main({arguments})"),
                env=self._environment() | {"COURSE_TOKEN": token},
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=errors,
            )
            try:
                if not (channel := _accepted(server, started)):
                    said = last_line(log) or "it said nothing"
                    raise CourseError(f"The process that runs notebooks did not start: {said}.")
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
