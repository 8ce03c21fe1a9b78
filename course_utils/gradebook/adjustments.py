"""What the instructor has ruled about a grade, and why. Nothing is ever removed from the record."""

from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from ..course.errors import CourseError
from ..course.folder import Course
from ..course.storage import from_json, write_record
from ..student.words import counted


class Kind(StrEnum):
    EXCUSED = "excused"
    ZERO = "counted as 0"
    DAYS_LATE = "days late"
    GRACE = "grace"


@dataclass(frozen=True)
class Whom:
    """Enough to find a student again: one who handed in nothing may get another id when they do."""

    student_id: str
    name: str = ""
    roster_ids: list[str] = field(default_factory=list)
    lms: str = ""
    lms_id: str = ""


@dataclass(frozen=True)
class Adjustment:
    kind: Kind
    reason: str
    date: str
    amount: int = 0  # days late, or minutes of grace
    whom: Whom | None = None  # None is the whole class
    for_everyone: bool = False  # given to all at once, and so withdrawn at once
    work: str = ""  # what had been handed in at the time
    ended: str = ""  # when and why it was withdrawn or replaced

    @property
    def what(self) -> str:
        if self.kind is Kind.DAYS_LATE:
            return f"set to {counted(self.amount, 'day')} late"
        return f"{counted(self.amount, 'minute')} of grace" if self.kind is Kind.GRACE else str(self.kind)

    @property
    def in_words(self) -> str:
        return f"{self.what} on {self.date}: {self.reason}" + (f" ({self.ended})" if self.ended else "")


@dataclass(frozen=True)
class _Stored:
    adjustments: list[Adjustment]


def read_adjustments(course: Course, assignment: str) -> list[Adjustment]:
    """The oldest first."""
    path = _path(course, assignment)
    try:
        return from_json(_Stored, path.read_bytes(), path).adjustments if path.is_file() else []
    except ValueError:
        raise CourseError(
            f"{path} is damaged. Restore it from a backup, or move it away and run `course adjust` again."
        ) from None


def write_adjustments(course: Course, assignment: str, adjustments: list[Adjustment]) -> None:
    write_record(_path(course, assignment), _Stored(adjustments))


def _path(course: Course, assignment: str) -> Path:
    return course.folder("originals", assignment, "adjustments.json")
