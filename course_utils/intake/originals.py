"""Keep each file untouched under `originals/`, and make `submitted/` agree with the ledger."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from itertools import count
from pathlib import Path

from pathvalidate import sanitize_filename

from ..course.errors import CourseError, Unreadable
from ..course.folder import Course
from ..course.storage import digest, write_if_changed, write_record, write_whole
from .download import Member
from .find_notebook import without_spares
from .ledger import RECEIPT_FILE, TIMESTAMP, Attempt, Basis, File, FileKind, Ledger, Receipt, read_receipt
from .submission import check_assignment, identity, normalised, read_cells


class Originals:
    """The untouched copies of the files that were handed in for one assignment."""

    def __init__(self, course: Course, assignment: str, ledger: Ledger) -> None:
        self._course, self._assignment = course, assignment
        self._master = course.master(assignment)
        self._others = course.readable_masters()
        files = [file for attempt in ledger.attempts for file in attempt.files]
        self._known = {file.digest: file for file in files if file.kind == FileKind.NOTEBOOK}
        self._stored = {(file.digest, _file_name(file.name)): file.original for file in files}
        self._written: list[Path] = []

    def keep(self, member: Member) -> File:
        """Store a file of a download, and return the ledger's record of what the file is."""
        if member.content is None:
            return File(member.name, member.kind or FileKind.REFUSED, member.problem)
        content_id = digest(member.content)
        if member.kind:
            seen = File(member.name, member.kind, member.problem)
        else:
            seen = self._known.get(content_id) or self._examine(member.name, member.content)
        if member.in_own_zip and seen.kind != FileKind.NOTEBOOK:  # the zip itself is kept
            return replace(seen, digest=content_id)
        original = self._store(member.content, content_id, _file_name(member.name))
        return replace(seen, name=member.name, digest=content_id, original=original, spare=False)

    def forget_new(self) -> None:
        """Delete the originals that this download added.

        A refused download may be another term's, and must not end up in this one's archive.
        """
        for path in self._written:
            path.unlink()
            with suppress(OSError):
                path.parent.rmdir()

    def set_spares_aside(self, attempt: Attempt) -> None:
        """Mark an attempt's untouched copies and further saves as spare.

        This is for good: a later change to the master must not put the choice in doubt.
        """
        root = self._course.root
        files = dict(enumerate(file for file in attempt.notebooks if not file.spare))
        if len(files) > 1:
            with suppress(OSError, Unreadable):  # without its originals, a person chooses
                cells = {at: read_cells((root / file.original).read_bytes()) for at, file in files.items()}
                for at in files.keys() - without_spares(cells, self._master):
                    files[at].spare = True

    def _store(self, content: bytes, content_id: str, name: str) -> str:
        """Write a file unless it is there already. Return its path, relative to the course folder."""
        root = self._course.root
        recorded = self._stored.get((content_id, name))
        folder = self._course.folder("originals", self._assignment, content_id[:12])
        original = recorded or os.path.relpath(folder / name, root)
        if not (root / original).is_file():
            write_whole(root / original, content)
            if not recorded:
                self._written.append(root / original)
        return original.replace(os.sep, "/")

    def _examine(self, name: str, content: bytes) -> File:
        """Return a file's record: its kind and, for a notebook, its typed name and ID and its digests."""
        try:
            cells = read_cells(content)
        except Unreadable as error:
            kind = FileKind.DAMAGED if name.lower().endswith(".ipynb") else FileKind.OTHER
            return File(name, kind, str(error))
        typed_name, typed_id = (text if re.search(r"[^\W_]", text) else "" for text in identity(cells))
        file = File(name, FileKind.NOTEBOOK, typed_name=typed_name, typed_id=typed_id)
        try:
            check_assignment(cells, self._master, self._others)
        except Unreadable as error:
            return replace(file, kind=FileKind.FOREIGN, problem=str(error))
        work = "\0".join(cell.source.strip() for cell in cells if cell.source.strip())
        return replace(file, copy_digest=digest(normalised(content)), work=digest(work))


def found_by_hand(
    course: Course, assignment: str, ledger: Ledger, students: Iterable[str], originals: Originals
) -> list[Attempt]:
    """Keep the notebooks that somebody put in these students' folders by hand. Return them as attempts."""
    attempts = []
    history = ledger.by_student()
    for student in sorted(students):
        folder = course.folder("submitted", student, assignment)
        own = history.get(student, [])
        known = {file.copy_digest for attempt in own for file in attempt.notebooks}
        known |= {file.digest for attempt in own if attempt.basis == Basis.BY_HAND for file in attempt.files}
        files = [
            originals.keep(Member(f"submitted/{student}/{assignment}/{path.name}", (), content))
            for path in _notebooks(folder)
            if digest(content := path.read_bytes()) not in known
        ]
        if not files:
            continue
        was = read_receipt(folder)  # a mended notebook is as early or as late as it was before
        new = Attempt(files, student, Basis.BY_HAND, was.name, was.lms, was.lms_id)
        new.submitted_at, new.late = was.submitted_at, was.marked_late
        new.download = len(ledger.downloads)
        attempts.append(new)
        if not (folder / RECEIPT_FILE).exists() and (folder / TIMESTAMP).is_file():
            originals.keep(Member(f"{student}-{TIMESTAMP}", (), (folder / TIMESTAMP).read_bytes()))
    return attempts


def update_submitted(course: Course, assignment: str, ledger: Ledger, receipts: dict[str, Receipt]) -> None:
    """Make `submitted/` agree with the ledger. Call `found_by_hand` first, so that nothing is lost."""
    for student, attempts in ledger.by_student().items():
        folder = course.folder("submitted", student, assignment)
        latest = next((attempt for attempt in attempts if attempt.counts), None)
        if latest is None:
            if student and folder.is_dir():  # its only notebook turned out to be somebody else's
                _withdraw(course, folder)
        elif latest.basis != Basis.BY_HAND or (folder / RECEIPT_FILE).exists():
            _fill(course, folder, latest, receipts[student])


def _file_name(name: str) -> str:
    """Return a name that is short enough, and legal on Windows too: `ada/what?.ipynb` gives `what_.ipynb`."""
    stem, suffix = os.path.splitext(name.rpartition("/")[2])
    return sanitize_filename(sanitize_filename(stem, "_", max_len=100) + suffix[:10], "_").strip(".") or "_"


def _fill(course: Course, folder: Path, attempt: Attempt, receipt: Receipt) -> None:
    """Write an attempt's notebook, timestamp and receipt into its student's folder."""
    if not receipt.problem:
        target = folder / course.master(folder.name).path.name
        file = attempt.notebooks[0]
        if not target.is_file() or digest(target.read_bytes()) != file.copy_digest:
            original = course.root / file.original
            if not original.is_file():
                raise CourseError(f"{original} is missing. Collect the download that held {file.name} again.")
            write_if_changed(target, normalised(original.read_bytes()))
        for other in _notebooks(folder):
            if not other.samefile(target):
                other.unlink()  # `found_by_hand` has kept it
    if receipt.submitted_at:
        time = datetime.fromisoformat(receipt.submitted_at)
        write_if_changed(folder / TIMESTAMP, f"{time:%Y-%m-%d %H:%M:%S} UTC".encode())
    else:
        (folder / TIMESTAMP).unlink(missing_ok=True)
    if not (folder / RECEIPT_FILE).is_file() or read_receipt(folder) != receipt:
        write_record(folder / RECEIPT_FILE, receipt)


def _withdraw(course: Course, folder: Path) -> None:
    """Move a student's folder from `submitted/` to `withdrawn/` among the originals."""
    shelf = course.folder("originals", folder.name, "withdrawn")
    shelf.mkdir(parents=True, exist_ok=True)
    places = (shelf / f"{folder.parent.name}-{number}" for number in count(1))
    folder.rename(next(path for path in places if not path.exists()))


def _notebooks(folder: Path) -> list[Path]:
    return [path for path in sorted(folder.glob("*.ipynb")) if path.is_file()]
