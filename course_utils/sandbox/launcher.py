"""What every back end does: give each submission a fresh process, with nothing of the instructor's."""

import contextlib
import os
import shutil
import socket
import sys
import tempfile
from collections.abc import Iterable
from concurrent.futures import Future, wait
from pathlib import Path

import platformdirs
import psutil

from ..course.paths import PACKAGE

START_SECONDS = 300
Started = tuple[socket.socket, psutil.Process]


class Launcher:
    """`rules` are what a process needs to confine itself; they are empty where there is no sandbox."""

    proof: Future[None] | None = None  # that the rules hold on this host; no notebook runs before it ends

    def __init__(self, rules: dict[str, list[str]]) -> None:
        self.rules = rules
        self.folder = Path(tempfile.mkdtemp(prefix="course-grading-")).resolve()
        self.closed = False

    def warm(self, libraries: Iterable[str]) -> None:
        """Import these once for all later processes, if the back end can."""

    def process(self) -> contextlib.AbstractContextManager[Started]:
        raise NotImplementedError

    def close(self) -> None:
        self.closed = True
        wait([self.proof] if self.proof else [])  # it writes in the folder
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
        # Collecting garbage all through the imports would add a fifth to their time.
        prelude = f"import gc, sys; gc.set_threshold(200_000); sys.path[:] = {[*path, str(PACKAGE.parent)]!r}"
        return [sys.executable, "-c", f"{prelude}; {code}"]


def kill(process: psutil.Process, with_children: bool) -> None:
    with contextlib.suppress(psutil.Error):
        for member in [process, *(process.children(recursive=True) if with_children else [])]:
            with contextlib.suppress(psutil.Error):
                member.kill()
