"""Stand-ins for what a student had and the grader lacks: Colab, a keyboard, a shell, more processes."""

import builtins
import concurrent.futures
import getpass
import multiprocessing
import os
import re
import shlex
import sys
import types
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any
from unittest.mock import MagicMock

from ...student.checks.json_values import unpack_input
from ...student.checks.variants import Variants
from ...student.words import plain_id
from .stand_in_files import Downloads, lend_folders

MAX_INPUTS = 100


class StandIns:
    """Puts the stand-ins in place. `used` tells the runner that a line was working with made-up values."""

    def __init__(self, shell: Any) -> None:
        self.used = False
        self._inputs = 0
        self._shell = shell
        self._downloads = Downloads(shell.user_ns)
        self._disarm_shell()
        self._pretend_to_be_colab()

    def begin(self, job: dict[str, Any], check: Callable[..., None]) -> None:
        """Set up what differs between submissions, and what the master's set-up cell imports."""
        self._downloads.files = {name: Path(path) for name, path in job["downloads"].items()}
        self._downloads.addresses_only = job["is_rehearsal"]
        lend_folders(job["scratch"])
        vars(builtins)["input"] = vars(getpass)["getpass"] = self._input
        vars(multiprocessing)["Pool"] = _Pool
        vars(concurrent.futures)["ProcessPoolExecutor"] = concurrent.futures.ThreadPoolExecutor
        self._shell.user_ns.update(exit=sys.exit, quit=sys.exit)
        if job["is_rehearsal"]:  # as on a student's machine, only the set-up cell can bring this package
            ours = [name for name in sys.modules if name.partition(".")[0] == "course_utils"]
            sys.modules.update(dict.fromkeys(ours))  # type: ignore[arg-type]
            return

        def own_numbers(exercise: str) -> Any:
            self.used |= plain_id(self._shell.user_ns.get("student_id")) not in ("", job["student_id"])
            theirs = Variants(**job["own_numbers"][exercise])
            return theirs.values(unpack_input(theirs.drawn[0]))

        notebook = sys.modules["course_utils.notebook"] = types.ModuleType("course_utils.notebook")
        vars(notebook).update(
            own_numbers=own_numbers,
            connect=lambda _: (check, _nothing, _nothing, check),
            shipped=lambda _, name: job["shipped"][name],
        )

    def _input(self, *_: Any, **__: Any) -> str:
        self.used = True
        self._inputs += 1
        if self._inputs > MAX_INPUTS:
            raise EOFError("nobody is at the keyboard")
        return ""

    def _made_up(self, *_: Any, **__: Any) -> Any:
        self.used = True
        return MagicMock()

    def _system(self, command: str) -> None:
        """Stand in for a shell command. Only `mkdir` does anything, as later lines write there."""
        for found in re.finditer(r"(?:^|&&|;)\s*mkdir\s([^&;|]+)", command):
            for folder in shlex.split(self._shell.var_expand(found[1], depth=1), comments=True):
                if not folder.startswith("-"):
                    os.makedirs(folder, exist_ok=True)

    def _disarm_shell(self) -> None:
        self._shell.system, self._shell.getoutput = self._system, self._made_up
        for name in ("pip", "conda", "mamba", "uv", "matplotlib", "load_ext", "reset", "debug", "timeit"):
            self._shell.register_magic_function(_nothing, "line", name)
        for name in ("bash", "sh", "script", "system", "timeit"):
            self._shell.register_magic_function(_nothing, "cell", name)
        self._shell.register_magic_function(lambda line: self._system(f"mkdir {line}"), "line", "mkdir")

    def _pretend_to_be_colab(self) -> None:
        def upload(*_: Any, **__: Any) -> dict[str, bytes]:
            self.used = True
            return {name: path.read_bytes() for name, path in self._downloads.files.items()}

        colab = MagicMock(name="google.colab", __path__=[])
        colab.files.upload = upload
        colab.drive.mount = lambda place, *_, **__: os.makedirs(f"{place}/MyDrive", exist_ok=True)
        vars(sys.modules.setdefault("google", types.ModuleType("google")))["colab"] = colab
        sys.modules["google.colab"] = colab
        for name in ("drive", "files", "output", "auth", "userdata", "data_table", "patches"):
            sys.modules[f"google.colab.{name}"] = getattr(colab, name)


class _Pool:
    """Stands in for `multiprocessing.Pool`, one job after another. Even a thread pool needs semaphores."""

    def __init__(self, processes: Any = None, initializer: Any = None, initargs: Any = (), **_: Any) -> None:
        if initializer:
            initializer(*initargs)

    def __enter__(self) -> "_Pool":
        return self

    def starmap(self, function: Callable[..., Any], jobs: Iterable[Any], chunksize: Any = None) -> list[Any]:
        return [function(*job) for job in jobs]

    def map(self, function: Callable[..., Any], jobs: Iterable[Any], chunksize: Any = None) -> list[Any]:
        return [function(job) for job in jobs]

    def apply(self, function: Callable[..., Any], args: Any = (), kwds: Any = None) -> Any:
        return function(*args, **(kwds or {}))

    def apply_async(self, *arguments: Any, **options: Any) -> Any:
        result = self.apply(*arguments, **options)
        return types.SimpleNamespace(get=lambda timeout=None: result, wait=_nothing)

    def close(self, *_: Any) -> None:
        return None

    imap = imap_unordered = map
    join = terminate = __exit__ = close


def _nothing(*_: Any, **__: Any) -> None:
    return None
