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
    """What both back ends do. Each process works in a folder of its own, below `folder`."""

    rules: dict[str, list[str]]  # for a process to confine itself by; empty lists where there is no sandbox
    preparing: Future[None] | None = None  # no notebook runs before it ends

    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="course-grading-")).resolve()
        self.closed = False

    def warm(self, libraries: Iterable[str]) -> None:
        """Have these libraries imported before a notebook runs: once for all, if the back end can."""
        raise NotImplementedError

    def start_in_background(self, work: Callable[[], None]) -> None:
        """Start the work in a thread, and return at once. No notebook runs before it ends."""
        thread = ThreadPoolExecutor(1)
        self.preparing = thread.submit(work)
        thread.shutdown(wait=False)

    def process(self) -> contextlib.AbstractContextManager[Started]:
        """Start a process for one notebook, give its socket and its handle, and kill it afterwards."""
        raise NotImplementedError

    def close(self) -> None:
        """Stop, and delete the launcher's folder."""
        self.closed = True
        if self.preparing:
            wait([self.preparing])  # it writes in the folder
        shutil.rmtree(self.folder, ignore_errors=True)

    def _environment(self) -> dict[str, str]:
        """Return a process's environment: nothing of the instructor's but what Python needs."""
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
        """Return a command that runs `code` with this process's import path, less the working folder."""
        path = [entry for entry in sys.path if entry and Path(entry).resolve() != Path.cwd().resolve()]
        # `import_libraries` turns the collector on again.
        prelude = f"import gc, sys; gc.disable(); sys.path[:] = {[*path, str(PACKAGE.parent)]!r}"
        return [sys.executable, "-c", f"{prelude}; {code}"]


class Forks(Launcher):
    """The Linux back end: each process is a fork of a parent that has imported the libraries."""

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
                raise _start_failure(self._log, "has stopped") from error
            try:
                yield ours, child
            finally:
                _kill(child, with_children=not self.rules["readable"])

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
    """The back end for systems that cannot fork: each process is a new Python, with no confinement."""

    def __init__(self) -> None:
        super().__init__()
        self._libraries: list[str] = []
        self.start_in_background(self._list_fonts)

    def _list_fonts(self) -> None:
        """Have matplotlib list the fonts now. It can take longer than a first plot is allowed."""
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
                    raise _start_failure(log, "did not start")
                with channel:
                    channel.settimeout(START_SECONDS)
                    sent, _, pid = channel.recv(100).decode(errors="replace").partition(" ")
                    if sent != token:
                        raise CourseError("Another program answered in place of the notebook's process.")
                    # On Windows a virtual environment's python.exe only starts the real one.
                    yield channel, psutil.Process(int(pid))
            finally:
                _kill(started, with_children=True)
                started.wait()


def _accepted(server: socket.socket, started: psutil.Popen) -> socket.socket | None:
    """Return the new process's connection, or None if it ends or takes too long."""
    server.settimeout(1)
    for _ in range(START_SECONDS):
        with contextlib.suppress(TimeoutError):
            return server.accept()[0]
        if started.poll() is not None:
            break
    return None


def _start_failure(log: Path, what: str) -> CourseError:
    """Return an error that quotes the last line which a process wrote before it was ready."""
    lines = log.read_text(errors="replace").splitlines() if log.exists() else []
    cause = lines[-1] if lines else "run the command again"
    return CourseError(f"The process that runs notebooks {what}: {cause}.")


def _kill(process: psutil.Process, with_children: bool) -> None:
    with contextlib.suppress(psutil.Error):
        for member in [process, *(process.children(recursive=True) if with_children else [])]:
            with contextlib.suppress(psutil.Error):
                member.kill()
