"""The own-number answers whose working has gone out in feedback. One that changes afterwards is held."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from ..course.folder import Course
from ..course.storage import read_record, write_record
from .standing import Standing


@dataclass(frozen=True)
class _Shown:
    answers: dict[str, dict[str, str]] = field(default_factory=dict)  # by student, then by cell: a digest


def answers_shown(course: Course, assignment: str) -> dict[str, dict[str, str]]:
    return read_record(_Shown, _path(course, assignment)).answers


def record_shown(course: Course, assignment: str, standings: Iterable[Standing]) -> None:
    shown = answers_shown(course, assignment)
    for standing in standings:
        for item in standing.items:
            if item.working and not item.others_numbers:
                shown.setdefault(standing.marked_under or standing.student_id, {}).setdefault(
                    item.id, item.work
                )
    if shown:
        write_record(_path(course, assignment), _Shown(shown))


def _path(course: Course, assignment: str) -> Path:
    return course.folder("originals", assignment, "answers-shown.json")
