"""What `collect` knows of a submission, kept beside it as `receipt.json`."""

from dataclasses import dataclass
from pathlib import Path

from ..course.storage import from_json

FILE_NAME = "receipt.json"
TIMESTAMP = "timestamp.txt"  # the time again, for nbgrader


@dataclass(frozen=True)
class Receipt:
    name: str = ""  # the student's, as the LMS or the roster has it
    lms: str = ""
    lms_id: str = ""
    original: str = ""  # the untouched file, relative to the course folder
    submitted_at: str = ""  # ISO 8601 with an offset; empty if unknown
    marked_late: bool = False  # by an LMS that gives no time
    problem: str = ""  # why the latest attempt cannot be graded; any notebook beside it is then ignored


def read_receipt(folder: Path) -> Receipt:
    """A folder that was filled by hand, or by nbgrader, has none."""
    path = folder / FILE_NAME
    try:
        return from_json(Receipt, path.read_bytes(), path) if path.is_file() else Receipt()
    except ValueError:
        return Receipt(problem=f"{FILE_NAME} is damaged; collect the download again")
