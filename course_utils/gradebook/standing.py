"""Where a student stands in an assignment: what feedback, the class report and export are made from."""

import math
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from enum import StrEnum

from ..intake.ledger import Receipt
from ..people.names import Person
from ..student.checks.verdict import Outcome, overall
from ..student.words import counted
from .grader_record import Scored
from .ticks import RubricRemark


class Status(StrEnum):
    """How far a student's work has got towards a final score."""

    GRADED = "graded"
    NEEDS_MARKING = "needs marking"  # a written answer or a doubtful one waits for a person
    NEEDS_ATTENTION = "needs attention"  # could not be graded
    NOT_GRADED = "not graded yet"  # the submission or the tests have changed since the last run
    NOT_SUBMITTED = "not submitted"


@dataclass(frozen=True)
class Item(Scored):
    """A graded cell with what a person added. `doubt` and `earlier_marks` are not for its student."""

    score: float | None = None  # with any manual mark and extra credit; None until a written answer is marked
    comment: str = ""
    needs_marking: bool = False
    earlier_marks: list[str] = field(default_factory=list)  # from before the answer or its points changed
    by_person: bool = False  # `score` was given by a marker
    marker: str = ""  # the assistant who gave it, if one did
    told: list[RubricRemark] = field(default_factory=list)  # what the answer had and lacked, by the rubric

    @property
    def outcome(self) -> Outcome | None:
        """The outcome of all its parts together, or None if the grader gave no verdict."""
        return overall(self.verdicts) if self.verdicts else None


@dataclass(frozen=True)
class Standing:
    """One student's result in one assignment, with their team, lateness and adjustments."""

    student_id: str
    name: str
    assignment: str
    status: Status
    max_score: float
    items: list[Item] = field(default_factory=list)  # empty unless GRADED or NEEDS_MARKING
    reason: str = ""  # for any status but GRADED; for the instructor, as it may name paths and classmates
    cause: str = ""  # what the student may be told of NEEDS_ATTENTION, if anything
    faulty_files: list[str] = field(default_factory=list)  # those in the download that `reason` is about
    repairs: list[str] = field(default_factory=list)  # for the instructor
    flags: list[str] = field(default_factory=list)  # for the instructor: worth a look
    receipt: Receipt = field(default_factory=Receipt)
    person: Person | None = None  # in the roster
    typed_id: str = ""
    own_cell_ids: list[str] = field(default_factory=list)  # the random ids of cells that they added
    team: str = ""  # in team work only
    team_senders: list[str] = field(default_factory=list)  # the team's ids under submitted/
    marked_under: str = ""  # for team work, the id in Formgrader, if it is not the student's own
    submitted_at: datetime | None = None  # in the course's time zone; None is unknown
    marked_late: bool = False  # by an LMS that gives no time
    due: datetime | None = None  # with any extension
    days_extended: int = 0  # past the class's due date
    penalty: float = 0  # points taken for lateness
    excused: bool = False
    counts_as_zero: bool = False  # the instructor said so, of work that is missing or cannot be graded
    days_late_given: int | None = None  # past the class's due date, whatever the times say
    grace: timedelta = timedelta(0)
    adjustments: list[str] = field(default_factory=list)  # for the instructor: each with its reason

    @property
    def label(self) -> str:
        """The student's name and id, as in `Ada King (aking)`, or the id alone."""
        named = self.name and self.name != self.student_id
        return f"{self.name} ({self.student_id})" if named else self.student_id

    @property
    def settled(self) -> str:
        """What the instructor has put in the place of a score, if anything."""
        if self.excused:
            return "excused"
        return "counted as 0" if self.counts_as_zero else ""

    @property
    def awaits_marking(self) -> bool:
        """Whether the final score waits for a marker."""
        return self.status is Status.NEEDS_MARKING and not self.settled

    @property
    def ids(self) -> set[str]:
        """The student's own id, and the ids under which their team handed in."""
        return {self.student_id, *self.team_senders}

    @property
    def earned(self) -> float:
        """The sum of the scores so far, before any penalty."""
        return sum(item.score or 0 for item in self.items)

    @property
    def so_far(self) -> float | None:
        """The total of what has been marked, less any penalty."""
        return round(self.earned - self.penalty, 2) if self.items else None

    @property
    def score(self) -> float | None:
        """The final total. There is none until nothing is left to mark, nor for one who is excused."""
        if self.settled:
            return None if self.excused else 0.0
        return self.so_far if self.status is Status.GRADED else None

    @property
    def days_late(self) -> int | None:
        """The days late, counting each started day. None without a due date or a time of handing in."""
        if self.days_late_given is not None:
            return max(self.days_late_given - self.days_extended, 0)
        if not (self.submitted_at and self.due):
            return None
        delay = self.submitted_at.astimezone(UTC) - self.due
        return math.ceil(delay / timedelta(days=1)) if delay > self.grace else 0

    @property
    def is_late(self) -> bool:
        """Whether the work was late: by the days if they are known, or else by the LMS's word."""
        return self.marked_late if self.days_late is None else self.days_late > 0

    @property
    def lateness(self) -> str:
        """The lateness in words, such as `2 days late`. Empty if nothing is known and nothing was due."""
        if self.days_late is None and self.marked_late:
            perhaps = ", perhaps within their extension" if self.days_extended else ""
            return f"late by an unknown time{perhaps}"
        if self.days_late is None:
            return "time unknown" if self.due else ""
        return f"{counted(self.days_late, 'day')} late" if self.days_late else "on time"


def with_items(standing: Standing, items: list[Item]) -> Standing:
    """Return the standing with these items, and as NEEDS_MARKING if any of them waits for a person."""
    if waiting := sum(item.needs_marking for item in items):
        reason = f"{counted(waiting, 'answer')} to mark with `course mark`"
        standing = replace(standing, status=Status.NEEDS_MARKING, reason=reason)
    return replace(standing, items=items)


def not_graded_yet(assignment: str, students: list[str]) -> str:
    """Return the message that these students' work must be graded first."""
    some = ", ".join(students[:5])
    if len(students) > 5:
        some += ", ..."
    return (
        f"The work of {counted(len(students), 'student')} ({some}) is new, or it or the tests have changed. "
        f"Run `course grade {assignment}` first."
    )


def what_is_next(standings: list[Standing], assignment: str) -> str:
    """Return the message that names the instructor's next commands."""
    if any(each.awaits_marking for each in standings):
        return f"Next: `course mark {assignment}`, then `course feedback {assignment}`."
    return f"Next: `course feedback {assignment}`."
