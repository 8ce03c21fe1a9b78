"""Stand-ins for what a student had and the grader lacks: Colab, a keyboard, a shell, the lesson's URL."""

import builtins
import functools
import getpass
import io
import os
import re
import sys
import types
import urllib.request
from collections.abc import Callable
from pathlib import Path
from typing import Any
from unittest.mock import MagicMock

import pandas

from ...student.knn import classified_data as data

_THE_LESSONS_FILE = re.compile(
    r"(^|[/\\\n\t])classified(%20|[ _+-])?data( ?\(\d+\))?(\.csv|\.txt)?(\?.*)?$", re.I
)
MAX_INPUTS = 100


class StandIns:
    """`used` tells the runner that a failing line was working with made-up values."""

    def __init__(self, shell: Any) -> None:
        self.used = False
        self._inputs = 0
        self._shell = shell
        self._disarm_shell()
        self._pretend_to_be_colab()
        self._serve_the_lessons_file()

    def begin(self, shipped: dict[str, Any]) -> None:
        self._path = Path(data.FILE_NAME).resolve()
        self._table = self._path.read_bytes()
        vars(data)["local_copy"] = lambda: self._table
        vars(builtins)["input"] = vars(getpass)["getpass"] = self._input
        self._shell.user_ns.update(exit=sys.exit, quit=sys.exit)

        # The grader judges outside, so the checks have nothing to do here.
        notebook = sys.modules["course_utils.notebook"] = types.ModuleType("course_utils.notebook")
        vars(notebook).update(connect=lambda _: (_nothing,) * 4, shipped=lambda _, name: shipped[name])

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
            return {data.FILE_NAME: self._table}

        colab = MagicMock(name="google.colab", __path__=[])
        colab.files.upload = upload
        vars(sys.modules.setdefault("google", types.ModuleType("google")))["colab"] = colab
        sys.modules["google.colab"] = colab
        for name in ("drive", "files", "output", "auth", "userdata", "data_table", "patches"):
            sys.modules[f"google.colab.{name}"] = getattr(colab, name)

    def _serve_the_lessons_file(self) -> None:
        def redirected(
            read: Callable[..., Any], keyword: str, instead: Callable[[], Any]
        ) -> Callable[..., Any]:
            @functools.wraps(read)
            def reader(*arguments: Any, **options: Any) -> Any:
                address = arguments[0] if arguments else options.pop(keyword, None)
                name = os.fspath(address) if isinstance(address, (str, os.PathLike)) else None
                if isinstance(name, str) and _THE_LESSONS_FILE.search(name):
                    address = instead()
                return read(address, *arguments[1:], **options)

            return reader

        def get(url: str, *_: Any, **__: Any) -> Any:
            if not _THE_LESSONS_FILE.search(url):
                raise OSError("the grader has no network")
            return MagicMock(content=self._table, text=self._table.decode(), status_code=200, ok=True)

        import requests

        requests.get = get  # type: ignore[assignment]
        pandas.read_csv = redirected(pandas.read_csv, "filepath_or_buffer", lambda: io.BytesIO(self._table))
        urllib.request.urlopen = redirected(urllib.request.urlopen, "url", lambda: self._path.as_uri())
        self._shell.user_ns["open"] = redirected(open, "file", lambda: self._path)


def _nothing(*_: Any, **__: Any) -> None:
    return None
