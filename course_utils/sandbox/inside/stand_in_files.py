"""Stand in for the student's own disk and downloads, without letting anything more through the sandbox."""

import builtins
import functools
import io
import os
import re
import urllib.parse
import urllib.request
from collections.abc import Callable
from pathlib import Path
from stat import S_ISDIR
from typing import Any
from unittest.mock import MagicMock

import pandas
import requests

_TAKE_PATHS = {
    **dict.fromkeys(("open", "stat", "lstat", "mkdir", "listdir", "scandir", "remove", "unlink", "rmdir"), 1),
    **dict.fromkeys(("rename", "replace"), 2),
}


def lend_folders(scratch: str) -> None:
    """Make Colab's `/content` the working folder, and keep `/tmp/x.csv` in a folder inside it."""
    temporary, stat = os.path.join(scratch, ".tmp"), os.stat
    os.mkdir(temporary)
    lent = re.compile(r"(/content|/tmp|/var/tmp)(?:/+([^/]*)(.*))?", re.DOTALL)

    def is_real_folder(path: str) -> bool:
        try:
            return S_ISDIR(stat(path).st_mode)
        except (OSError, ValueError):
            return False

    def here(path: Any) -> Any:
        text = os.fspath(path) if isinstance(path, os.PathLike) else path
        if not (found := isinstance(text, str) and lent.fullmatch(text)):
            return path
        root, first, rest = found.groups("")
        if root != "/content" and first and is_real_folder(f"{root}/{first}"):
            return path  # this machine's own, such as the scratch folder: the sandbox decides
        return os.path.join(scratch if root == "/content" else temporary, first) + rest

    def lending(function: Callable[..., Any], paths: int) -> Callable[..., Any]:
        @functools.wraps(function)
        def lender(*arguments: Any, **options: Any) -> Any:
            return function(*map(here, arguments[:paths]), *arguments[paths:], **options)

        return lender

    vars(os).update({name: lending(getattr(os, name), paths) for name, paths in _TAKE_PATHS.items()})
    vars(builtins)["open"] = vars(io)["open"] = lending(open, 1)


class Downloads:
    """Serves the files that a class was told to fetch, at any path or address that ends in their name."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        self.files: dict[str, Path] = {}
        self.addresses_only = False
        self._serve(namespace)

    def _download_at(self, address: Any) -> Path | None:
        """Return the file that this address stands for, if any."""
        address = os.fspath(address) if isinstance(address, os.PathLike) else address
        if not isinstance(address, str) or (self.addresses_only and "://" not in address):
            return None
        if not os.path.isabs(address) and os.path.exists(address):  # they wrote it themselves
            return None
        return next((path for name, path in self.files.items() if _gist(name) == _gist(address)), None)

    def _serve(self, namespace: dict[str, Any]) -> None:
        """Point the usual ways of reading a file or an address at the downloads."""

        def redirected(
            read: Callable[..., Any], keyword: str, place: Callable[[Path], Any]
        ) -> Callable[..., Any]:
            @functools.wraps(read)
            def reader(*arguments: Any, **options: Any) -> Any:
                address = arguments[0] if arguments else options.pop(keyword, None)
                writes = read is _open and "r" not in [*arguments[1:], options.get("mode", "r")][0]
                path = None if writes else self._download_at(address)
                return read(place(path) if path else address, *arguments[1:], **options)

            return reader

        def get(url: str, *_: Any, **__: Any) -> Any:
            if not (path := self._download_at(url)):
                raise OSError("the grader has no network")
            content = path.read_bytes()
            return MagicMock(content=content, text=content.decode(errors="replace"), status_code=200, ok=True)

        vars(requests)["get"] = get
        pandas.read_csv = redirected(pandas.read_csv, "filepath_or_buffer", Path)
        urllib.request.urlopen = redirected(urllib.request.urlopen, "url", Path.as_uri)
        namespace["open"] = redirected(_open, "file", Path)


def _open(*arguments: Any, **options: Any) -> Any:
    return builtins.open(*arguments, **options)  # as it is by then


def _gist(address: str) -> str:
    """Return a file's bare name: `https://a/Tree%20Rings?raw=1` and `tree_rings (1).csv` give `treerings`."""
    name = re.split(r"[/\\\n\t]", urllib.parse.unquote(address.partition("?")[0]))[-1]
    return re.sub(r"\(\d+\)|(\.csv|\.txt)+$|[ _+-]", "", name.lower())
