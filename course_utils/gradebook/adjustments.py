"""Excuses, zeros and lateness: the instructor's record of them, and what they do to the standings."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from datetime import timedelta
from enum import StrEnum
from pathlib import Path

from ..course.errors import CourseError
from ..course.folder import Course
from ..course.storage import from_json, write_record
from ..intake.ledger import Receipt
from ..people.names import Directory, id_key
from ..student.words import counted
from .match_people import candidates
from .standing import Standing, Status


class AdjustmentKind(StrEnum):
    """What an adjustment does, in the words that are stored."""

    EXCUSED = "excused"
    ZERO = "counted as 0"
    DAYS_LATE = "days late"
    GRACE = "grace"


@dataclass(frozen=True)
class StudentDetails:
    """Enough to find a student again: one who handed in nothing may get another id when they do."""

    student_id: str
    name: str = ""
    roster_ids: list[str] = field(default_factory=list)
    lms: str = ""
    lms_id: str = ""


@dataclass(frozen=True)
class Adjustment:
    """One excuse, zero, number of days late or period of grace, as stored."""

    kind: AdjustmentKind
    reason: str
    date: str
    amount: int = 0  # days late, or minutes of grace
    whom: StudentDetails | None = None  # None is the whole class
    for_everyone: bool = False  # given to all at once, and so withdrawn at once
    work: str = ""  # what had been handed in at the time
    ended: str = ""  # when and why it was withdrawn or replaced

    @property
    def what(self) -> str:
        """The adjustment in a few words, such as `set to 2 days late`."""
        if self.kind is AdjustmentKind.DAYS_LATE:
            return f"set to {counted(self.amount, 'day')} late"
        if self.kind is AdjustmentKind.GRACE:
            return f"{counted(self.amount, 'minute')} of grace"
        return str(self.kind)

    @property
    def in_words(self) -> str:
        """The adjustment with its date, its reason and, if it has ended, why."""
        return f"{self.what} on {self.date}: {self.reason}" + (f" ({self.ended})" if self.ended else "")


@dataclass(frozen=True)
class _AdjustmentsFile:
    """The contents of `adjustments.json`."""

    adjustments: list[Adjustment]


class StandingFinder:
    """Finds the standing that an adjustment is about. Without a roster, an absent student has none yet."""

    def __init__(self, standings: list[Standing], assignment: str, max_score: float) -> None:
        self.by_id = {standing.student_id: standing for standing in standings}
        self._by_person = {standing.person: standing for standing in standings if standing.person}
        self._roster = Directory(self._by_person)
        self._by_roster_id = {id_key(p.ids[0]): each for p, each in self._by_person.items() if p.ids}
        self._absent = Standing(
            "", "", assignment, Status.NOT_SUBMITTED, max_score, reason="nothing was handed in"
        )

    def of(self, details: StudentDetails) -> Standing:
        """Return a student's standing, adding a `not submitted` one to `by_id` if they have none."""
        same_id = self.by_id.get(details.student_id)
        if same_id and same_id.status is not Status.NOT_SUBMITTED and not same_id.person:
            return same_id
        roster_id = details.roster_ids[0] if details.roster_ids else ""
        if listed := self._by_roster_id.get(id_key(roster_id)):
            return listed
        if same_id:
            return same_id
        receipt = Receipt(details.name, details.lms, details.lms_id)
        absent = replace(self._absent, student_id=details.student_id, name=details.name, receipt=receipt)
        # One who has left the roster must not pass an excuse on to a namesake.
        if not details.roster_ids and len(fit := candidates(absent, self._roster)) == 1:
            return self._by_person[fit[0]]
        return self.by_id.setdefault(details.student_id, absent)


def read_adjustments(course: Course, assignment: str) -> list[Adjustment]:
    """Return an assignment's adjustments, oldest first, including those that have ended."""
    path = _path(course, assignment)
    try:
        return from_json(_AdjustmentsFile, path.read_bytes(), path).adjustments if path.is_file() else []
    except ValueError:
        raise CourseError(
            f"{path} is damaged. Restore it from a backup, or move it away and run `course adjust` again."
        ) from None


def write_adjustments(course: Course, assignment: str, adjustments: list[Adjustment]) -> None:
    """Replace the record of an assignment's adjustments."""
    write_record(_path(course, assignment), _AdjustmentsFile(adjustments))


def with_adjustments(standings: list[Standing], course: Course, assignment: str) -> list[Standing]:
    """Return the standings with the instructor's adjustments applied.

    A member's days late and grace are the team's; an excuse or a zero is that member's alone.
    """
    if not (adjustments := read_adjustments(course, assignment)):
        return standings
    finder = StandingFinder(standings, assignment, course.master(assignment).max_score)
    teams = defaultdict(list)
    for standing in standings:
        teams[standing.team].append(standing)
    owned = [(each, finder.of(each.whom) if each.whom else None) for each in adjustments]
    adjusted = dict(finder.by_id)
    # A student's own grace outweighs the class's, whichever came first.
    for adjustment, own in sorted(owned, key=lambda pair: pair[1] is not None):
        if own is None:
            concerned = standings
        elif own.team and adjustment.kind in (AdjustmentKind.DAYS_LATE, AdjustmentKind.GRACE):
            concerned = teams[own.team]
        else:
            concerned = [own]
        changed = own is not None and work_of(own) != adjustment.work
        for student in (standing.student_id for standing in concerned):
            adjusted[student] = _applied(adjusted[student], adjustment, changed)
    return list(adjusted.values())


def work_of(standing: Standing) -> str:
    """Return a text that identifies what was handed in, and so changes with a resubmission.

    It is empty if nothing was handed in.
    """
    if standing.status is Status.NOT_SUBMITTED:
        return ""
    return standing.receipt.original or standing.marked_under or standing.student_id


def _applied(standing: Standing, adjustment: Adjustment, work_changed: bool) -> Standing:
    """Return a standing with one adjustment noted and, unless that has ended or lapsed, applied."""
    note = adjustment.in_words
    if adjustment.ended:
        pass
    elif adjustment.kind is AdjustmentKind.EXCUSED:
        standing = replace(standing, excused=True)
    elif adjustment.kind is AdjustmentKind.GRACE:
        standing = replace(standing, grace=timedelta(minutes=adjustment.amount))
    elif adjustment.kind is AdjustmentKind.DAYS_LATE:
        again = ["other work was handed in after the days late were set"] if work_changed else []
        standing = replace(standing, days_late_given=adjustment.amount, flags=standing.flags + again)
    elif standing.status in (Status.NOT_SUBMITTED, Status.NEEDS_ATTENTION) and not work_changed:
        standing = replace(standing, counts_as_zero=True)
    else:
        note += " (lapsed: there is work to go by now)"
    return replace(standing, adjustments=[*standing.adjustments, note])


def _path(course: Course, assignment: str) -> Path:
    return course.folder("originals", assignment, "adjustments.json")
