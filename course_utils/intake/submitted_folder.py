"""Make `submitted/` agree with the ledger, without losing what somebody put there by hand."""

from collections.abc import Iterable
from datetime import datetime
from itertools import count
from pathlib import Path

from ..course.errors import CourseError
from ..course.folder import Course
from ..course.storage import write_if_changed, write_record
from .download import Member
from .ledger import Attempt, Basis, Ledger
from .originals import Originals, digest
from .receipt import FILE_NAME, TIMESTAMP, Receipt, read_receipt
from .submission import normalised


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
        if not (folder / FILE_NAME).exists() and (folder / TIMESTAMP).is_file():
            originals.keep(Member(f"{student}-{TIMESTAMP}", (), (folder / TIMESTAMP).read_bytes()))
    return attempts


def update_submitted(course: Course, assignment: str, ledger: Ledger, receipts: dict[str, Receipt]) -> None:
    for student, attempts in ledger.by_student().items():
        folder = course.folder("submitted", student, assignment)
        latest = next((attempt for attempt in attempts if attempt.counts), None)
        if latest is None:
            if student and folder.is_dir():  # its only notebook turned out to be somebody else's
                _withdraw(course, folder)
        elif latest.basis != Basis.BY_HAND or (folder / FILE_NAME).exists():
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
    if not (folder / FILE_NAME).is_file() or read_receipt(folder) != receipt:
        write_record(folder / FILE_NAME, receipt)


def _withdraw(course: Course, folder: Path) -> None:
    shelf = course.folder("originals", folder.name, "withdrawn")
    shelf.mkdir(parents=True, exist_ok=True)
    places = (shelf / f"{folder.parent.name}-{number}" for number in count(1))
    folder.rename(next(path for path in places if not path.exists()))


def _notebooks(folder: Path) -> list[Path]:
    return [path for path in sorted(folder.glob("*.ipynb")) if path.is_file()]
