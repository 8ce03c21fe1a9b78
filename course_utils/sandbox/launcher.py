"""What every back end does: give each submission a fresh process, with nothing of the instructor's."""

import contextlib
import os
import shutil
import socket
import sys
import tempfile
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path

import platformdirs
import psutil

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
