"""Slow work on a master, kept until anything that it could depend on changes. Deleting it loses nothing."""

import os
import platform
import sys
from contextlib import suppress
from pathlib import Path

from .folder import Course
from .paths import PACKAGE
from .storage import digest_of_all, write_whole
from .supporting_files import OWN_PACKAGES

FOLDER = ".course-cache"


class KeptWork:
    """The stored result of one job on an assignment.

    Make it before doing the job, so that an edit during the job outdates the result.
    """

    def __init__(self, course: Course, assignment: str, job: str, *settings: str) -> None:
        self._path = course.root / FOLDER / f"{assignment}.{job}"
        own_code = [course.root / name for name in OWN_PACKAGES]
        inputs: list[bytes | str] = [repr((_machine(), course.limits, settings))]
        for folder in (course.folder("source", assignment), *own_code, PACKAGE):
            for path in _files_in(folder):
                inputs += [os.fsencode(path), path.read_bytes()]
        self._inputs = digest_of_all(inputs)

    def read(self) -> bytes:
        """Return the stored result, or no bytes if there is none or it is out of date."""
        with suppress(OSError):
            seal, _, content = self._path.read_bytes().partition(b"\n")
            if seal == self._seal(content):
                return content
        return b""

    def write(self, content: bytes) -> None:
        """Store the result, under a digest of it and of all that it was made from."""
        write_whole(self._path.with_name(".gitignore"), "*\n")  # it holds answers
        write_whole(self._path, self._seal(content) + b"\n" + content)

    def _seal(self, content: bytes) -> bytes:
        return digest_of_all([self._inputs, content]).encode()


def _files_in(folder: Path) -> list[Path]:
    found: list[Path] = []
    for parent, folders, names in os.walk(folder, followlinks=True):
        folders[:] = set(folders) - {"__pycache__", ".ipynb_checkpoints"}
        found += filter(Path.is_file, (Path(parent, name) for name in names))
    return sorted(found)


def _machine() -> list[str]:
    """Describe this machine, its Python, and each library's version as its `.dist-info` folder names it."""
    libraries = [path.name for place in sys.path for path in Path(place).glob("*.dist-info")]
    return [platform.node(), platform.release(), sys.executable, sys.version, *sorted(libraries)]
