"""Slow work on a master, kept until anything that it could depend on changes. Deleting it loses nothing."""

import hashlib
import os
import platform
import sys
from contextlib import suppress
from pathlib import Path

from .folder import Course
from .paths import PACKAGE
from .storage import write_whole

FOLDER = ".course-cache"


class KeptWork:
    """What `job` made of an assignment. Make it before the work, so that an edit meanwhile outdates it."""

    def __init__(self, course: Course, assignment: str, job: str, *settings: str) -> None:
        self._path = course.root / FOLDER / f"{assignment}.{job}"
        folders = [course.folder("source", assignment), course.root / "exercises", course.root / "helpers"]
        self._state = hashlib.sha256(repr((_machine(), course.limits, settings)).encode())
        for folder in (*folders, PACKAGE):
            for path in _files_in(folder):
                self._state.update(os.fsencode(path) + hashlib.sha256(path.read_bytes()).digest())

    def read(self) -> bytes:
        """Empty if there is none, or it is out of date."""
        with suppress(OSError):
            stored = self._path.read_bytes()
            seal, content = stored[: self._state.digest_size], stored[self._state.digest_size :]
            if seal == self._seal(content):
                return content
        return b""

    def write(self, content: bytes) -> None:
        write_whole(self._path.with_name(".gitignore"), "*\n")  # it holds answers
        write_whole(self._path, self._seal(content) + content)

    def _seal(self, content: bytes) -> bytes:
        seal = self._state.copy()
        seal.update(content)
        return seal.digest()


def _files_in(folder: Path) -> list[Path]:
    found: list[Path] = []
    for parent, folders, names in os.walk(folder, followlinks=True):
        folders[:] = set(folders) - {"__pycache__", ".ipynb_checkpoints"}
        found += filter(Path.is_file, (Path(parent, name) for name in names))
    return sorted(found)


def _machine() -> list[str]:
    """An installed library's name and version are in the name of its `.dist-info` folder."""
    libraries = [path.name for place in sys.path for path in Path(place).glob("*.dist-info")]
    return [platform.node(), platform.release(), sys.executable, sys.version, *sorted(libraries)]
