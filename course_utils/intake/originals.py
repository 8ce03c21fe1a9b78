"""Keep each file untouched under `originals/`, and make `submitted/` agree with the ledger."""

import hashlib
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
from ..course.storage import write_if_changed, write_record, write_whole
from .download import Member
from .find_notebook import without_spares
from .ledger import RECEIPT_FILE, TIMESTAMP, Attempt, Basis, File, FileKind, Ledger, Receipt, read_receipt
from .submission import check_assignment, identity, normalised, read_cells


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


class Originals:
    def __init__(self, course: Course, assignment: str, ledger: Ledger) -> None:
        self._course, self._assignment = course, assignment
        self._master, self._others = course.master(assignment), course.readable_masters()
        files = [file for attempt in ledger.attempts for file in attempt.files]
        self._known = {file.digest: file for file in files if file.kind == FileKind.NOTEBOOK}
        self._stored = {(file.digest, _file_name(file.name)): file.original for file in files}
        self._written: list[Path] = []

    def keep(self, member: Member) -> File:
        if member.content is None:
            return File(member.name, member.kind or FileKind.REFUSED, member.problem)
        content_id, name = digest(member.content), _file_name(member.name)
        if member.kind:
            seen = File(member.name, member.kind, member.problem)
        else:
            seen = self._known.get(content_id) or self._examine(member.name, member.content)
        if member.in_own_zip and seen.kind != FileKind.NOTEBOOK:  # the zip itself is kept
            return replace(seen, digest=content_id)
        root, fresh = self._course.root, self._course.folder("originals", self._assignment, content_id[:12])
        original = self._stored.get((content_id, name)) or os.path.relpath(fresh / name, root)
        if not (root / original).is_file():
            write_whole(root / original, member.content)
            self._written += [] if self._stored.get((content_id, name)) else [root / original]
        original = original.replace(os.sep, "/")
        return replace(seen, name=member.name, digest=content_id, original=original, spare=False)

    def forget_new(self) -> None:
        """A refused download may be another term's, and must not end up in this one's archive."""
        for path in self._written:
            path.unlink()
            with suppress(OSError):
                path.parent.rmdir()

    def set_spares_aside(self, attempt: Attempt) -> None:
        """For good: a later change to the master must not put the choice in doubt."""
        root, files = self._course.root, dict(enumerate(f for f in attempt.notebooks if not f.spare))
        if len(files) > 1:
            with suppress(OSError, Unreadable):  # without its originals, a person chooses
                cells = {at: read_cells((root / file.original).read_bytes()) for at, file in files.items()}
                for at in files.keys() - without_spares(cells, self._master):
                    files[at].spare = True

    def _examine(self, name: str, content: bytes) -> File:
        try:
            cells = read_cells(content)
        except Unreadable as error:
            return File(
                name, FileKind.DAMAGED if name.lower().endswith(".ipynb") else FileKind.OTHER, str(error)
            )
        typed_name, typed_id = (text if re.search(r"[^\W_]", text) else "" for text in identity(cells))
        file = File(name, FileKind.NOTEBOOK, typed_name=typed_name, typed_id=typed_id)
        try:
            check_assignment(cells, self._master, self._others)
        except Unreadable as error:
            return replace(file, kind=FileKind.FOREIGN, problem=str(error))
        work = "\0".join(cell.source.strip() for cell in cells if cell.source.strip())
        return replace(file, copy_digest=digest(normalised(content)), work=digest(work.encode()))


def _file_name(name: str) -> str:
    """Short enough, and legal on Windows too: `ada/what?.ipynb` gives `what_.ipynb`."""
    stem, suffix = os.path.splitext(name.rpartition("/")[2])
    return sanitize_filename(sanitize_filename(stem, "_", max_len=100) + suffix[:10], "_").strip(".") or "_"


def found_by_hand(
    course: Course, assignment: str, ledger: Ledger, students: Iterable[str], originals: Originals
) -> list[Attempt]:
    """Notebooks in these students' folders that we did not put there, each kept as an attempt."""
    attempts, history = [], ledger.by_student()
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
        new.submitted_at, new.late, new.download = was.submitted_at, was.marked_late, len(ledger.downloads)
        attempts.append(new)
        if not (folder / RECEIPT_FILE).exists() and (folder / TIMESTAMP).is_file():
            originals.keep(Member(f"{student}-{TIMESTAMP}", (), (folder / TIMESTAMP).read_bytes()))
    return attempts


def update_submitted(course: Course, assignment: str, ledger: Ledger, receipts: dict[str, Receipt]) -> None:
    for student, attempts in ledger.by_student().items():
        folder = course.folder("submitted", student, assignment)
        latest = next((attempt for attempt in attempts if attempt.counts), None)
        if latest is None:
            if student and folder.is_dir():  # its only notebook turned out to be somebody else's
                _withdraw(course, folder)
        elif latest.basis != Basis.BY_HAND or (folder / RECEIPT_FILE).exists():
            _fill(course, folder, latest, receipts[student])


def _fill(course: Course, folder: Path, attempt: Attempt, receipt: Receipt) -> None:
    if not receipt.problem:
        target, file = folder / course.master(folder.name).path.name, attempt.notebooks[0]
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
    shelf = course.folder("originals", folder.name, "withdrawn")
    shelf.mkdir(parents=True, exist_ok=True)
    places = (shelf / f"{folder.parent.name}-{number}" for number in count(1))
    folder.rename(next(path for path in places if not path.exists()))


def _notebooks(folder: Path) -> list[Path]:
    return [path for path in sorted(folder.glob("*.ipynb")) if path.is_file()]
