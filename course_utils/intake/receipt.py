"""What `collect` knows of a submission, kept beside it as `receipt.json`."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from ..course.errors import CourseError
from ..course.storage import write_whole

FORMAT = 1
FILE_NAME = "receipt.json"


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
    if not path.is_file():
        return Receipt()
    try:
        stored = json.loads(path.read_bytes())
        if stored.pop("format") > FORMAT:
            raise CourseError(f"{path} was written by a newer release of the course tools. Upgrade them.")
        return Receipt(**stored)
    except (ValueError, TypeError, KeyError, AttributeError):
        return Receipt(problem=f"{FILE_NAME} is damaged; collect the download again")


def write_receipt(folder: Path, receipt: Receipt) -> None:
    write_whole(folder / FILE_NAME, json.dumps({"format": FORMAT, **asdict(receipt)}, indent=1))
