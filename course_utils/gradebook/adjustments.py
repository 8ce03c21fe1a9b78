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
        if self.kind is AdjustmentKind.DAYS_LATE:
            return f"set to {counted(self.amount, 'day')} late"
        return (
            f"{counted(self.amount, 'minute')} of grace"
            if self.kind is AdjustmentKind.GRACE
            else str(self.kind)
        )

    @property
    def in_words(self) -> str:
        return f"{self.what} on {self.date}: {self.reason}" + (f" ({self.ended})" if self.ended else "")


@dataclass(frozen=True)
class _AdjustmentsFile:
    adjustments: list[Adjustment]


def read_adjustments(course: Course, assignment: str) -> list[Adjustment]:
    """The oldest first."""
    path = _path(course, assignment)
    try:
        return from_json(_AdjustmentsFile, path.read_bytes(), path).adjustments if path.is_file() else []
    except ValueError:
        raise CourseError(
            f"{path} is damaged. Restore it from a backup, or move it away and run `course adjust` again."
        ) from None


def write_adjustments(course: Course, assignment: str, adjustments: list[Adjustment]) -> None:
    write_record(_path(course, assignment), _AdjustmentsFile(adjustments))


def _path(course: Course, assignment: str) -> Path:
    return course.folder("originals", assignment, "adjustments.json")


def with_adjustments(standings: list[Standing], course: Course, assignment: str) -> list[Standing]:
    """A member's days late and grace are the team's; an excuse or a zero is theirs alone."""
    if not (adjustments := read_adjustments(course, assignment)):
        return standings
    holders = StandingFinder(standings, assignment, course.master(assignment).max_score)
    teams = defaultdict(list)
    for standing in standings:
        teams[standing.team].append(standing)
    owned = [(each, holders.of(each.whom) if each.whom else None) for each in adjustments]
    adjusted = dict(holders.by_id)
    # A student's own grace outweighs the class's, whichever came first.
    for adjustment, holder in sorted(owned, key=lambda pair: pair[1] is not None):
        if holder is None:
            concerned = standings
        elif holder.team and adjustment.kind in (AdjustmentKind.DAYS_LATE, AdjustmentKind.GRACE):
            concerned = teams[holder.team]
        else:
            concerned = [holder]
        changed = holder is not None and work_of(holder) != adjustment.work
        for student in (standing.student_id for standing in concerned):
            adjusted[student] = _applied(adjusted[student], adjustment, changed)
    return list(adjusted.values())


def work_of(standing: Standing) -> str:
    """Differs once something else is handed in."""
    if standing.status is Status.NOT_SUBMITTED:
        return ""
    return standing.receipt.original or standing.marked_under or standing.student_id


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

    def of(self, whom: StudentDetails) -> Standing:
        same_id = self.by_id.get(whom.student_id)
        if same_id and same_id.status is not Status.NOT_SUBMITTED and not same_id.person:
            return same_id
        if listed := self._by_roster_id.get(id_key(next(iter(whom.roster_ids), ""))):
            return listed
        if same_id:
            return same_id
        receipt = Receipt(whom.name, whom.lms, whom.lms_id)
        absent = replace(self._absent, student_id=whom.student_id, name=whom.name, receipt=receipt)
        # One who has left the roster must not pass an excuse on to a namesake.
        if not whom.roster_ids and len(fit := candidates(absent, self._roster)) == 1:
            return self._by_person[fit[0]]
        return self.by_id.setdefault(whom.student_id, absent)


def _applied(standing: Standing, adjustment: Adjustment, work_changed: bool) -> Standing:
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
