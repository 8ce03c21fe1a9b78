"""When work was handed in, and what that costs under the course's policy."""

import math
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from dateutil import parser

from ..course.errors import CourseError
from ..course.folder import Course
from ..intake.receipt import Receipt
from .standing import Item


@dataclass(frozen=True)
class Lateness:
    words: str = ""
    share_lost: float = 0

    def penalty(self, items: list[Item]) -> float:
        return round(sum(item.score or 0 for item in items) * self.share_lost, 2)


def submitted_at(folder: Path, receipt: Receipt) -> datetime | None:
    """From our receipt, or else from nbgrader's `timestamp.txt`."""
    try:
        time = parser.parse(receipt.submitted_at or (folder / "timestamp.txt").read_text()[:100])
    except (OSError, ValueError, OverflowError):
        return None
    return time.replace(tzinfo=time.tzinfo or UTC)


def extensions_of(course: Course, assignment: str) -> dict[str, datetime]:
    """The new due dates, by whatever the instructor called each student."""
    given = _of(course, assignment, course.policy.extensions) or {}
    if not isinstance(given, dict):
        raise CourseError(
            'nbgrader_config.py: write c.Course.extensions as {"02": {"student id": "2027-01-31"}}.'
        )
    return {str(who): course.moment(str(text)) for who, text in given.items()}


def due_date(course: Course, assignment: str, student: str, in_gradebook: Any) -> datetime | None:
    """The student's extension, else the due date in the settings, else the one set in Formgrader."""
    if extended := extensions_of(course, assignment).get(student):
        return extended
    if text := _of(course, assignment, course.policy.due):
        return course.moment(str(text))
    return parser.parse(str(in_gradebook)).replace(tzinfo=UTC) if in_gradebook else None


def lateness(course: Course, time: datetime | None, due: datetime | None, marked_late: bool) -> Lateness:
    if time is None or due is None:
        return Lateness("late by an unknown time" if marked_late else "time unknown" if due else "")
    days = math.ceil((time - due) / timedelta(days=1))
    if days <= 0:
        return Lateness("on time")
    return Lateness(f"{days} day{'s' * (days > 1)} late", min(days * course.policy.late_penalty_per_day, 1))


def _of(course: Course, assignment: str, setting: dict[str, Any]) -> Any:
    return next((value for prefix, value in setting.items() if course.assignment(prefix) == assignment), None)
