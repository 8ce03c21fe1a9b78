"""Fingerprints that say whether a stored result is still true."""

import hashlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from ..course import supporting_files
from ..course.drawn_numbers import read_drawn
from ..course.folder import Course
from ..course.master import Master, key_file
from ..course.own_code import files_needed
from ..course.paths import PACKAGE
from ..intake import receipt
from ..intake.find_notebook import first_bytes, submitted_files
from .deciding_code import deciding_cells, without_prose
from .typed_ids import id_claims

_DECLARING = [f"course_utils/exercises/{name}.py" for name in ("__init__", "declare", "rubric")]
NO_NOTEBOOK = ":none"  # ends the stamp of a file that could not be read, so has nothing in autograded/
TRY_AGAIN = ":again"  # ends a stamp that must never pass for unchanged


class Stamper:
    """A stamp is `content:tools`. A change of content outdates a score; the rest only calls for a regrade."""

    def __init__(self, course: Course, assignment: str, tests: str = "") -> None:
        """`tests` stands in for the fingerprint of today's master and key."""
        self._course, self._assignment = course, assignment
        master = course.master(assignment)
        key, files = _key_files(master), supporting_files.for_solutions(master).values()
        self._tests = tests or _what_decides_scores(master, key)
        self._claims = {} if tests else id_claims(course, assignment)
        texts = [cell.source for cell in master.cells]
        self._prose = digest([*texts, *(path.read_bytes() for path in (*key, *files))])

    def content(self, student: str) -> str:
        folder = self._course.folder("submitted", student, self._assignment)
        files = (digest([first_bytes(path)]) for path in submitted_files(folder))
        claim = [repr(self._claims[student])] if student in self._claims else []
        return digest([self._tests, receipt.read_receipt(folder).problem, *files, *claim])

    def whole(self, student: str) -> str:
        folder = self._course.folder("submitted", student, self._assignment)
        limits = vars(self._course.limits) | {"sandbox": None}
        details = [_tools(), self._prose, repr(limits), repr(receipt.read_receipt(folder))]
        return f"{self.content(student)}:{digest(details)}"


def content_of(stamp: str) -> str:
    return stamp.partition(":")[0]


def words_of_key(master: Master) -> str:
    """It changes with whatever a rubric can be made from."""
    cells = (f"{cell.id} {cell.points} {cell.source}" for cell in master.cells)
    return digest([*cells, *(path.read_bytes() for path in _key_files(master))])


def _what_decides_scores(master: Master, key: list[Path]) -> str:
    """The code and points, the key, and the files that the code uses."""
    code = "\n".join(cell.source for cell in master.cells if cell.cell_type == "code")
    used = master.files_named_in(code)
    files = [
        path
        for name, path in supporting_files.for_grading(master).items()
        if path in used or name.startswith("helpers/")
    ]
    contents = (
        without_prose(path.read_text("utf-8", "replace")) if path.suffix == ".py" else path.read_bytes()
        for path in (*key, *files)
    )
    return digest([*deciding_cells(master), *contents, str(read_drawn(master).term)])


def _key_files(master: Master) -> list[Path]:
    """The key, and the oracles that it imports."""

    def holds_oracles(name: str) -> bool:
        return (
            name.startswith(("exercises/", "helpers/", "course_utils/exercises/")) and name not in _DECLARING
        )

    key = [path for path in [key_file(master)] if path.is_file()]
    imported = files_needed(
        [path.read_text("utf-8", "replace") for path in key], master.course_root, holds_oracles
    )
    return [*key, *(path for name, path in imported.items() if holds_oracles(name))]


@cache
def _tools() -> str:
    return digest(path.read_bytes() for path in sorted(PACKAGE.rglob("*.py")) if not path.name[0].isdigit())


def digest(pieces: Iterable[str | bytes]) -> str:
    encoded = (piece.encode(errors="replace") if isinstance(piece, str) else piece for piece in pieces)
    return hashlib.sha256(b"".join(hashlib.sha256(piece).digest() for piece in encoded)).hexdigest()[:32]
