"""What `collect` records: every file by attempt in the ledger, and a receipt beside each submission."""

from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from ..course.folder import Course
from ..course.storage import from_json, read_record

RECEIPT_FILE = "receipt.json"
TIMESTAMP = "timestamp.txt"  # the time again, for nbgrader


class Fate(StrEnum):
    """What became of a file."""

    GRADED = "graded"
    SUPERSEDED = "superseded"
    CLUTTER = "ignored as clutter"
    ATTENTION = "needs attention"


@dataclass(frozen=True)
class Entry:
    """One line of a report on what became of a download's files."""

    file: str  # its path in the download
    fate: Fate
    student_id: str = ""  # empty if it is nobody's, or nobody can tell whose
    cause: str = ""


class FileKind(StrEnum):
    """What a file turned out to be."""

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
    PATH = "label"  # the name of its folder or file
    INSIDE = "inside"  # only what was typed in the notebook
    CHOSEN = "chosen"  # the instructor collected it alone, named for the student
    BY_HAND = "by hand"  # found in submitted/
    NOBODY = "nobody"


@dataclass
class File:
    """One collected file, as the ledger stores it."""

    name: str
    kind: FileKind
    problem: str = ""
    digest: str = ""
    original: str = ""  # the untouched copy, relative to the course folder
    copy_digest: str = ""  # of the normalised copy
    work: str = ""  # a digest of the cells' text: the same for two saves of the same work
    typed_name: str = ""
    typed_id: str = ""
    fate: Fate = Fate.ATTENTION
    cause: str = ""
    spare: bool = False  # an untouched copy or a further save, beside the notebook that counts


@dataclass
class Attempt:
    """The files that one student handed in at one time."""

    files: list[File]
    student_id: str = ""
    basis: Basis = Basis.NOBODY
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
        """The attempt's notebooks of this assignment, with spare copies last."""
        return sorted((file for file in self.files if file.kind == FileKind.NOTEBOOK), key=lambda f: f.spare)


@dataclass
class Ledger:
    """Every attempt that has been collected for one assignment."""

    attempts: list[Attempt] = field(default_factory=list)  # in the order of collection
    downloads: list[str] = field(default_factory=list)  # a fingerprint of each

    def by_student(self) -> dict[str, list[Attempt]]:
        """Return each student's attempts, oldest first. Those with no owner are under the empty id."""
        found: dict[str, list[Attempt]] = {}
        for attempt in self.attempts:
            found.setdefault(attempt.student_id, []).append(attempt)
        return found


@dataclass(frozen=True)
class Unfinished:
    """A note that is on disk for as long as a download is being collected, so that it outlasts a kill."""

    download: str = ""
    in_ledger: bool = False


@dataclass(frozen=True)
class Receipt:
    """What `collect` knows of a submission, kept beside it as `receipt.json`."""

    name: str = ""  # the student's, as the LMS or the roster has it
    lms: str = ""
    lms_id: str = ""
    original: str = ""  # the untouched file, relative to the course folder
    submitted_at: str = ""  # ISO 8601 with an offset; empty if unknown
    marked_late: bool = False  # by an LMS that gives no time
    problem: str = ""  # why the latest attempt cannot be graded; any notebook beside it is then ignored


def entries(course: Course, assignment: str) -> list[Entry]:
    """Return all the files collected so far, with their present fates."""
    return [
        Entry(file.name, file.fate, attempt.student_id, file.cause)
        for attempt in read_ledger(course, assignment).attempts
        for file in attempt.files
    ]


def read_ledger(course: Course, assignment: str) -> Ledger:
    """Return an assignment's ledger, which is empty if nothing has been collected."""
    return read_record(Ledger, ledger_path(course, assignment))


def ledger_path(course: Course, assignment: str) -> Path:
    """Return where an assignment's ledger is kept."""
    return course.folder("originals", assignment, "ledger.json")


def unfinished_path(course: Course, assignment: str) -> Path:
    """Return where the note of an unfinished collection is kept."""
    return course.folder("originals", assignment, "unfinished.json")


def read_receipt(folder: Path) -> Receipt:
    """Return a submission's receipt: an empty one if the folder was filled by hand, or by nbgrader."""
    path = folder / RECEIPT_FILE
    try:
        return from_json(Receipt, path.read_bytes(), path) if path.is_file() else Receipt()
    except ValueError:
        return Receipt(problem=f"{RECEIPT_FILE} is damaged; collect the download again")
