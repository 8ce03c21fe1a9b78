"""Give each submission a fresh process, with nothing of the instructor's: a fork, or else a new Python."""

import contextlib
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path

import platformdirs
import psutil

from ..course.errors import CourseError
from ..course.paths import PACKAGE

START_SECONDS = 300
Started = tuple[socket.socket, psutil.Process]


class Launcher:
    rules: dict[str, list[str]]  # for a process to confine itself by; empty lists where there is no sandbox
    preparing: Future[None] | None = None  # no notebook runs before it ends

    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="course-grading-")).resolve()
        self.closed = False

    def warm(self, libraries: Iterable[str]) -> None:
        """Have these imported before a notebook runs: once for all, if the back end can."""
        raise NotImplementedError

    def prepare(self, work: Callable[[], None]) -> None:
        """It goes on beside the caller's own work."""
        beside = ThreadPoolExecutor(1)
        self.preparing = beside.submit(work)
        beside.shutdown(wait=False)

    def process(self) -> contextlib.AbstractContextManager[Started]:
        raise NotImplementedError

    def close(self) -> None:
        self.closed = True
        wait([self.preparing] if self.preparing else [])  # it writes in the folder
        shutil.rmtree(self.folder, ignore_errors=True)

    def _environment(self) -> dict[str, str]:
        """Nothing of the instructor's but what Python needs to start."""
        cache = platformdirs.user_cache_path("knn-course", appauthor=False) / "matplotlib"
        needed = ("SYSTEMROOT", "LD_LIBRARY_PATH", "OPENBLAS_CORETYPE")
        return {
            **{name: os.environ[name] for name in needed if name in os.environ},
            **dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "IPYTHONDIR"), str(self.folder)),
            **dict.fromkeys(
                ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "PYTHONUTF8"), "1"
            ),
            **dict.fromkeys(("PYTHONHASHSEED", "JOBLIB_MULTIPROCESSING"), "0"),
            "PATH": os.defpath,
            "MPLBACKEND": "agg",
            "MPLCONFIGDIR": str(cache),
            "NBGRADER_EXECUTION": "autograde",
        }

    def _python(self, code: str) -> list[str]:
        """A command that imports as this process does, though never from the working folder."""
        path = [entry for entry in sys.path if entry and Path(entry).resolve() != Path.cwd().resolve()]
        # `import_libraries` turns the collector on again.
        prelude = f"import gc, sys; gc.disable(); sys.path[:] = {[*path, str(PACKAGE.parent)]!r}"
        return [sys.executable, "-c", f"{prelude}; {code}"]


def last_line(log: Path) -> str:
    """Of what a process wrote before it was ready."""
    return "".join(log.read_text(errors="replace").splitlines()[-1:]) if log.exists() else ""


def kill(process: psutil.Process, with_children: bool) -> None:
    with contextlib.suppress(psutil.Error):
        for member in [process, *(process.children(recursive=True) if with_children else [])]:
            with contextlib.suppress(psutil.Error):
                member.kill()


class Forks(Launcher):
    def __init__(self) -> None:
        super().__init__()
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._control.settimeout(START_SECONDS)
        self._turn = threading.Lock()
        self._log = self.folder / "start.log"
        with theirs, self._log.open("wb") as log:
            self._parent = subprocess.Popen(
                self._python(
                    f"from {__package__}.inside.start import serve_forks; serve_forks({theirs.fileno()})"
                ),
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
                self._python(f"from {__package__}.inside.start import serve_one; serve_one({arguments})"),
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
