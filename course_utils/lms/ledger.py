"""Every file that was ever collected for an assignment, by attempt, and what became of it."""

import json
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any

from ..course import Course
from ..errors import CourseError
from ..files import write_whole

FORMAT = 1


class Fate(StrEnum):
    GRADED = "graded"
    SUPERSEDED = "superseded"
    CLUTTER = "ignored as clutter"
    ATTENTION = "needs attention"


@dataclass(frozen=True)
class Entry:
    file: str  # its path in the download
    fate: Fate
    student_id: str = ""  # empty if it is nobody's, or nobody can tell whose
    cause: str = ""


class Kind(StrEnum):
    NOTEBOOK = "notebook"  # of this assignment
    FOREIGN = "foreign"  # a notebook of something else
    DAMAGED = "damaged"  # named as a notebook or a zip, but unreadable
    REFUSED = "refused"  # never read
    OTHER = "other"
    ARCHIVE = "archive"  # a student's zip; its files are listed too
    CLUTTER = "clutter"


class Basis(StrEnum):
    """How we know whose an attempt is."""

    LMS = "lms"
    LABEL = "label"  # the name of its folder or file
    INSIDE = "inside"  # only what was typed in the notebook
    CHOSEN = "chosen"  # the instructor collected it alone, named for the student
    BY_HAND = "by hand"  # found in submitted/
    NOBODY = "nobody"


@dataclass
class File:
    name: str
    kind: str
    problem: str = ""
    digest: str = ""
    original: str = ""  # the untouched copy, relative to the course folder
    copy_digest: str = ""  # of the normalised copy
    work: str = ""  # a digest of the cells' text: the same for two saves of the same work
    typed_name: str = ""
    typed_id: str = ""
    fate: str = Fate.ATTENTION
    cause: str = ""


@dataclass
class Attempt:
    files: list[File]
    student_id: str = ""
    basis: str = Basis.NOBODY
    name: str = ""
    lms: str = ""
    lms_id: str = ""
    prefix: str = ""  # the part of the file's name that stands for its sender
    order: int = 0  # grows with each attempt in one LMS; 0 is unknown
    submitted_at: str = ""
    late: bool = False
    download: int = 0  # how many downloads had been collected before the one that brought it
    counts: bool = False  # this is the attempt in submitted/

    @property
    def notebooks(self) -> list[File]:
        return [file for file in self.files if file.kind == Kind.NOTEBOOK]


@dataclass
class Ledger:
    attempts: list[Attempt] = field(default_factory=list)  # in the order of collection
    downloads: list[str] = field(default_factory=list)  # a fingerprint of each

    def by_student(self) -> dict[str, list[Attempt]]:
        found: dict[str, list[Attempt]] = {}
        for attempt in self.attempts:
            found.setdefault(attempt.student_id, []).append(attempt)
        return found


def entries(course: Course, assignment: str) -> list[Entry]:
    """All files collected so far, with their present fates."""
    return [
        Entry(file.name, Fate(file.fate), attempt.student_id, file.cause)
        for attempt in read_ledger(course, assignment).attempts
        for file in attempt.files
    ]


def read_ledger(course: Course, assignment: str) -> Ledger:
    path = _path(course, assignment)
    stored = read_record(path)
    try:
        attempts = [
            Attempt(**{**attempt, "files": [File(**file) for file in attempt["files"]]})
            for attempt in stored.get("attempts", [])
        ]
    except (TypeError, KeyError):
        raise damaged(path) from None
    return Ledger(attempts, stored.get("downloads", []))


def write_ledger(course: Course, assignment: str, ledger: Ledger) -> None:
    write_record(_path(course, assignment), asdict(ledger))


def read_record(path: Path) -> dict[str, Any]:
    if not path.is_file():
        return {}
    try:
        stored = json.loads(path.read_bytes())
        if stored.pop("format") > FORMAT:
            raise CourseError(f"{path} was written by a newer release of the course tools. Upgrade them.")
    except (ValueError, TypeError, KeyError, AttributeError):
        raise damaged(path) from None
    return stored


def write_record(path: Path, record: dict[str, Any]) -> None:
    write_if_changed(path, json.dumps({"format": FORMAT, **record}).encode())


def write_if_changed(path: Path, content: bytes) -> None:
    if not path.is_file() or path.read_bytes() != content:
        write_whole(path, content)


def damaged(path: Path) -> CourseError:
    return CourseError(f"{path} is damaged. Move it away, then collect the downloads again, oldest first.")


def _path(course: Course, assignment: str) -> Path:
    return course.folder("originals", assignment, "ledger.json")
