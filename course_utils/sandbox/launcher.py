"""Two ways to get a fresh process for a submission: a fork of a warm parent, or a real kernel."""

import contextlib
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import psutil

from ..course.errors import CourseError
from ..course.folder import Course
from ..course.paths import PACKAGE
from .inside.confine import obstacle
from .readable_paths import allowed_paths

START_SECONDS = 300
Started = tuple[socket.socket, psutil.Process]


class Launcher:
    """`rules` are what a process needs to confine itself; they are empty where there is no sandbox."""

    def __init__(self, rules: dict[str, list[str]]) -> None:
        self.rules = rules
        self.folder = Path(tempfile.mkdtemp(prefix="knn-grading-")).resolve()
        self.closed = False

    def process(self) -> contextlib.AbstractContextManager[Started]:
        raise NotImplementedError

    def close(self) -> None:
        self.closed = True
        shutil.rmtree(self.folder, ignore_errors=True)

    def _environment(self) -> dict[str, str]:
        """Nothing of the instructor's but what Python needs to start."""
        cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "knn-course", "matplotlib")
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
        prelude = f"import sys; sys.path[:] = {[*path, str(PACKAGE.parent)]!r}"
        return [sys.executable, "-c", f"{prelude}; {code}"]


class Forks(Launcher):
    def __init__(self, rules: dict[str, list[str]]) -> None:
        super().__init__(rules)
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

    @contextlib.contextmanager
    def process(self) -> Iterator[Started]:
        ours, theirs = socket.socketpair()
        with ours:
            try:
                with self._turn, theirs:
                    socket.send_fds(self._control, [b"+"], [theirs.fileno()])
                    child = psutil.Process(int(self._control.recv(32)))
            except (OSError, ValueError, psutil.Error) as error:
                said = self._log.read_text(errors="replace").splitlines() if self._log.exists() else []
                cause = said[-1] if said else "run the command again"
                raise CourseError(f"The process that runs notebooks has stopped: {cause}.") from error
            try:
                yield ours, child
            finally:
                _kill(child, with_children=not self.rules["readable"])

    def close(self) -> None:
        self.closed = True
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self._parent.pid, 9)
        self._parent.wait()
        self._control.close()
        super().close()


class Kernels(Launcher):
    @contextlib.contextmanager
    def process(self) -> Iterator[Started]:
        from jupyter_client import KernelManager
        from jupyter_client.kernelspec import KernelSpec

        token = secrets.token_hex(16)
        manager: Any = KernelManager(connection_file=str(self.folder / f"{token}.json"))
        start = self._python("from ipykernel.kernelapp import launch_new_instance as start; start()")
        options = ["-f", "{connection_file}", "--HistoryManager.enabled=False"]
        manager._kernel_spec = KernelSpec(argv=[*start, *options])
        with socket.create_server(("127.0.0.1", 0)) as server:
            quiet = dict.fromkeys(("stdout", "stderr"), subprocess.DEVNULL)
            manager.start_kernel(env=self._environment(), cwd=str(self.folder), **quiet)
            client, kernel = manager.client(), psutil.Process(manager.provisioner.pid)
            try:
                client.start_channels(hb=False)
                client.wait_for_ready(START_SECONDS)
                client.execute(
                    f"__import__('importlib').import_module('{__package__}.inside.kernel')"
                    f".main({server.getsockname()[1]}, '{token}')"
                )
                server.settimeout(START_SECONDS)
                with server.accept()[0] as channel:
                    if channel.recv(len(token)).decode() != token:
                        raise CourseError("Another program answered in place of the kernel.")
                    # On Windows a virtual environment's python.exe only starts the real one.
                    yield channel, next(iter(kernel.children()), kernel) if os.name == "nt" else kernel
            finally:
                client.stop_channels()
                _kill(kernel, with_children=True)
                manager.shutdown_kernel(now=True)


def launcher_for(course: Course, trusted: bool) -> Launcher:
    """`trusted` code, the instructor's own or simulated, may run where there is no sandbox."""
    limits = course.limits
    missing = "a real kernel has no sandbox" if limits.real_kernel else obstacle()
    if missing and limits.sandbox and not trusted:
        raise CourseError(
            f"Students' code cannot be confined here: {missing}. Grade in WSL or on a Linux host, "
            "or accept that it runs with all your rights and use `course grade --no-sandbox`."
        )
    readable, listable = allowed_paths(course) if limits.sandbox and not missing else ([], [])
    kind = Kernels if limits.real_kernel or sys.platform != "linux" else Forks
    return kind({"readable": readable, "listable": listable})


def _kill(process: psutil.Process, with_children: bool) -> None:
    with contextlib.suppress(psutil.Error):
        for member in [process, *(process.children(recursive=True) if with_children else [])]:
            with contextlib.suppress(psutil.Error):
                member.kill()
