"""Stand-ins for what a student had and the grader lacks: Colab, a keyboard, a shell, a download."""

import builtins
import functools
import getpass
import os
import re
import sys
import types
import urllib.parse
import urllib.request
from collections.abc import Callable
from pathlib import Path
from typing import Any
from unittest.mock import MagicMock

import pandas

MAX_INPUTS = 100


class StandIns:
    """`used` tells the runner that a failing line was working with made-up values."""

    def __init__(self, shell: Any) -> None:
        self.used = False
        self._inputs = 0
        self._downloads: dict[str, Path] = {}
        self._addresses_only = False
        self._shell = shell
        self._disarm_shell()
        self._pretend_to_be_colab()
        self._serve_downloads()

    def begin(self, job: dict[str, Any]) -> None:
        self._downloads = {name: Path(path) for name, path in job["downloads"].items()}
        self._addresses_only = job["is_rehearsal"]
        vars(builtins)["input"] = vars(getpass)["getpass"] = self._input
        self._shell.user_ns.update(exit=sys.exit, quit=sys.exit)
        if job["is_rehearsal"]:  # as on a student's machine, only the set-up cell can bring this package
            ours = [name for name in sys.modules if name.partition(".")[0] == "course_utils"]
            sys.modules.update(dict.fromkeys(ours))  # type: ignore[arg-type]
            return
        # The grader judges outside, so the checks have nothing to do here.
        notebook = sys.modules["course_utils.notebook"] = types.ModuleType("course_utils.notebook")
        vars(notebook).update(connect=lambda _: (_nothing,) * 4, shipped=lambda _, name: job["shipped"][name])

    def _input(self, *_: Any, **__: Any) -> str:
        self.used = True
        self._inputs += 1
        if self._inputs > MAX_INPUTS:
            raise EOFError("nobody is at the keyboard")
        return ""

    def _disarm_shell(self) -> None:
        self._shell.system = _nothing
        self._shell.getoutput = lambda *_, **__: []
        for name in ("pip", "conda", "mamba", "uv", "matplotlib", "load_ext", "reset", "debug", "timeit"):
            self._shell.register_magic_function(_nothing, "line", name)
        for name in ("bash", "sh", "script", "system", "timeit"):
            self._shell.register_magic_function(_nothing, "cell", name)

    def _pretend_to_be_colab(self) -> None:
        def upload(*_: Any, **__: Any) -> dict[str, bytes]:
            self.used = True
            return {name: path.read_bytes() for name, path in self._downloads.items()}

        colab = MagicMock(name="google.colab", __path__=[])
        colab.files.upload = upload
        vars(sys.modules.setdefault("google", types.ModuleType("google")))["colab"] = colab
        sys.modules["google.colab"] = colab
        for name in ("drive", "files", "output", "auth", "userdata", "data_table", "patches"):
            sys.modules[f"google.colab.{name}"] = getattr(colab, name)

    def _download_at(self, address: Any) -> Path | None:
        """The file that the class was told to fetch, if this is a place where a student may keep it."""
        address = os.fspath(address) if isinstance(address, os.PathLike) else address
        if not isinstance(address, str) or (self._addresses_only and "://" not in address):
            return None
        if not os.path.isabs(address) and os.path.exists(address):  # they wrote it themselves
            return None
        return next((path for name, path in self._downloads.items() if _gist(name) == _gist(address)), None)

    def _serve_downloads(self) -> None:
        def redirected(
            read: Callable[..., Any], keyword: str, place: Callable[[Path], Any]
        ) -> Callable[..., Any]:
            @functools.wraps(read)
            def reader(*arguments: Any, **options: Any) -> Any:
                address = arguments[0] if arguments else options.pop(keyword, None)
                writes = read is open and "r" not in [*arguments[1:], options.get("mode", "r")][0]
                path = None if writes else self._download_at(address)
                return read(place(path) if path else address, *arguments[1:], **options)

            return reader

        def get(url: str, *_: Any, **__: Any) -> Any:
            if not (path := self._download_at(url)):
                raise OSError("the grader has no network")
            content = path.read_bytes()
            return MagicMock(content=content, text=content.decode(errors="replace"), status_code=200, ok=True)

        import requests

        requests.get = get  # type: ignore[assignment]
        pandas.read_csv = redirected(pandas.read_csv, "filepath_or_buffer", Path)
        urllib.request.urlopen = redirected(urllib.request.urlopen, "url", Path.as_uri)
        self._shell.user_ns["open"] = redirected(open, "file", Path)


def _gist(address: str) -> str:
    """`https://host/Tree%20Rings?raw=1` and `C:\\Users\\tree_rings (1).csv` both give `treerings`."""
    name = re.split(r"[/\\\n\t]", urllib.parse.unquote(address.partition("?")[0]))[-1]
    return re.sub(r"\(\d+\)|(\.csv|\.txt)+$|[ _+-]", "", name.lower())


def _nothing(*_: Any, **__: Any) -> None:
    return None
