"""Fingerprints that say whether a stored result is still true."""

import hashlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from ..course.folder import Course
from ..course.paths import PACKAGE, key_file
from ..intake import receipt
from ..intake.submission import MAX_NOTEBOOK_BYTES

MAX_FILES = 200
NO_NOTEBOOK = ":none"  # ends the stamp of a file that could not be read, so has nothing in autograded/


def handed_in(folder: Path) -> list[Path]:
    """The student's files in their folder under `submitted/`. Links are never followed."""
    ours = (receipt.FILE_NAME, "timestamp.txt")
    files = [
        path
        for path in folder.rglob("*")
        if path.name not in ours
        and not any(name.startswith((".", "__")) for name in path.relative_to(folder).parts)
        and not path.is_symlink()
        and path.is_file()
    ]
    return sorted(files, key=lambda path: (path.suffix.lower() != ".ipynb", path))[:MAX_FILES]


def head(path: Path) -> bytes:
    """Enough of a file to read it as a notebook, or to know that it is too large."""
    with path.open("rb") as file:
        return file.read(min(path.stat().st_size, MAX_NOTEBOOK_BYTES) + 1)


class Stamper:
    """A stamp is `content:tools`. A change of content outdates a score; new tools only call for a regrade."""

    def __init__(self, course: Course, assignment: str) -> None:
        self._course, self._assignment = course, assignment
        master = course.master(assignment)
        key = [path for path in [key_file(master)] if master.has_key and path.is_file()]
        self._tests = _digest(
            [repr(master.cells), *(path.read_bytes() for path in key + master.supporting_files)]
        )

    def content(self, student: str) -> str:
        folder = self._course.folder("submitted", student, self._assignment)
        files = (_digest([head(path)]) for path in handed_in(folder))
        return _digest([self._tests, receipt.read_receipt(folder).problem, *files])

    def whole(self, student: str) -> str:
        folder = self._course.folder("submitted", student, self._assignment)
        limits = vars(self._course.limits) | {"sandbox": None}
        details = [_tools(), repr(limits), repr(receipt.read_receipt(folder))]
        return f"{self.content(student)}:{_digest(details)}"


@cache
def _tools() -> str:
    return _digest(path.read_bytes() for path in sorted(PACKAGE.rglob("*.py")) if not path.name[0].isdigit())


def _digest(pieces: Iterable[str | bytes]) -> str:
    digest = hashlib.sha256()
    for piece in pieces:
        digest.update(
            hashlib.sha256(piece.encode(errors="replace") if isinstance(piece, str) else piece).digest()
        )
    return digest.hexdigest()[:32]
