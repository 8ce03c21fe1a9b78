"""Fingerprints that say whether a stored result is still true."""

import hashlib
from collections.abc import Iterable
from functools import cache

from ..course import supporting_files
from ..course.folder import Course
from ..course.master import Master, Role, key_file
from ..course.own_code import files_needed
from ..course.paths import PACKAGE
from ..intake import receipt
from ..intake.find_notebook import first_bytes, submitted_files

_DECLARING = ("course_utils/exercises/__init__.py", "course_utils/exercises/declare.py")
NO_NOTEBOOK = ":none"  # ends the stamp of a file that could not be read, so has nothing in autograded/


class Stamper:
    """A stamp is `content:tools`. A change of content outdates a score; the rest only calls for a regrade."""

    def __init__(self, course: Course, assignment: str, tests: str = "") -> None:
        """`tests` stands in for the fingerprint of today's master and key."""
        self._course, self._assignment = course, assignment
        master = course.master(assignment)
        self._tests = tests or _what_decides_scores(master)
        self._prose = digest(cell.source for cell in master.cells)

    def content(self, student: str) -> str:
        folder = self._course.folder("submitted", student, self._assignment)
        files = (digest([first_bytes(path)]) for path in submitted_files(folder))
        return digest([self._tests, receipt.read_receipt(folder).problem, *files])

    def whole(self, student: str) -> str:
        folder = self._course.folder("submitted", student, self._assignment)
        limits = vars(self._course.limits) | {"sandbox": None}
        details = [_tools(), self._prose, repr(limits), repr(receipt.read_receipt(folder))]
        return f"{self.content(student)}:{digest(details)}"


def _what_decides_scores(master: Master) -> str:
    """The code and points, the key with the oracles that it imports, and the files that they use."""

    def holds_oracles(name: str) -> bool:
        return (
            name.startswith(("exercises/", "helpers/", "course_utils/exercises/")) and name not in _DECLARING
        )

    cells = [
        repr(
            (
                cell.grade_id,
                cell.role.value,
                cell.points,
                cell.locked,
                cell.source * (cell.cell_type == "code"),
            )
        )
        for cell in master.as_written
        if cell.role is not Role.TEXT
    ]
    key = [path for path in [key_file(master)] if path.is_file()]
    imported = files_needed(
        [path.read_text("utf-8", "replace") for path in key], master.course_root, holds_oracles
    )
    paths = [*key, *(path for name, path in imported.items() if holds_oracles(name))]
    paths += supporting_files.for_solutions(master).values()
    return digest([*cells, *(path.read_bytes() for path in paths)])


@cache
def _tools() -> str:
    return digest(path.read_bytes() for path in sorted(PACKAGE.rglob("*.py")) if not path.name[0].isdigit())


def digest(pieces: Iterable[str | bytes]) -> str:
    encoded = (piece.encode(errors="replace") if isinstance(piece, str) else piece for piece in pieces)
    return hashlib.sha256(b"".join(hashlib.sha256(piece).digest() for piece in encoded)).hexdigest()[:32]
