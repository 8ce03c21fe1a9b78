"""The own-number questions whose working has gone out in feedback. A later answer to one is held."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from ..course.folder import Course
from ..course.storage import read_record, write_record
from .grader_record import Scored
from .standing import Standing

TOO_LATE = "too late"  # in place of the digest of an answer that itself came after the working


@dataclass(frozen=True)
class Shown:
    """Which working has gone out for one assignment."""

    # By student and cell, a digest of their answer when they first got the working.
    answers: dict[str, dict[str, str]] = field(default_factory=dict)
    cells: dict[str, list[str]] = field(default_factory=dict)  # by ID, those whose working went to anyone

    def came_before(self, student: str, item: Scored) -> bool:
        """Whether the working went out, to this student or for their ID, before they gave this answer."""
        if then := self.answers.get(student, {}).get(item.id):
            return then not in (item.values, item.work)  # a digest of its value, or else of its text
        return item.id in self.cells.get(item.numbers_id, [])


def answers_shown(course: Course, assignment: str) -> Shown:
    """Return the record of whose working has gone out."""
    return read_record(Shown, _path(course, assignment))


def write_shown(course: Course, assignment: str, shown: Shown) -> None:
    """Replace the record."""
    write_record(_path(course, assignment), shown)


def record_shown(course: Course, assignment: str, standings: Iterable[Standing]) -> None:
    """Add the working that these students' feedback pages are about to give."""
    shown = answers_shown(course, assignment)
    going_out = [(s, item) for s in standings for item in s.items if item.working and not item.others_numbers]
    for standing, item in going_out:
        for student in sorted(standing.ids):
            answers = shown.answers.setdefault(student, {})
            if shown.came_before(student, item):
                answers.setdefault(item.id, TOO_LATE)
            else:
                answers[item.id] = item.values or item.work
    # The IDs come second: teammates share one, and get their pages together.
    for _, item in going_out:
        if item.numbers_id:
            shown.cells[item.numbers_id] = sorted({*shown.cells.get(item.numbers_id, []), item.id})
    if going_out:
        write_shown(course, assignment, shown)


def _path(course: Course, assignment: str) -> Path:
    return course.folder("originals", assignment, "answers-shown.json")
