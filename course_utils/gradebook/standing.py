"""Where a student stands in an assignment: what feedback, the class report and export are made from."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from ..intake.receipt import Receipt
from ..student.checks.verdict import Outcome, Verdict


class Status(StrEnum):
    GRADED = "graded"
    NEEDS_MARKING = "needs marking"  # a written answer or a doubtful one waits in Formgrader
    NEEDS_ATTENTION = "needs attention"  # could not be graded
    NOT_GRADED = "not graded yet"  # the submission or the tests have changed since the last run
    NOT_SUBMITTED = "not submitted"


@dataclass(frozen=True)
class Item:
    """One graded cell. All but `doubt` and `earlier_marks` is safe to show to its student."""

    id: str
    title: str
    section: str
    objective: str  # in words; empty in a notebook without a key
    max_score: float
    score: float | None  # with any manual mark and extra credit; None until a written answer is marked
    written: bool  # marked by a person
    answer: str  # the student's own text: code, or Markdown if `written`
    outcome: Outcome | None  # None if `written`
    verdicts: list[Verdict] = field(default_factory=list)  # one per part, with `detail` emptied
    error: str = ""  # why their cell stopped, in our words
    comment: str = ""  # the marker's
    needs_marking: bool = False
    doubt: str = ""  # why a person should look at an automatic score
    earlier_marks: list[str] = field(default_factory=list)  # manual marks on answers since changed


@dataclass(frozen=True)
class Standing:
    student_id: str
    name: str
    assignment: str
    status: Status
    max_score: float
    reason: str = ""  # for any status but GRADED
    items: list[Item] = field(default_factory=list)  # empty unless GRADED or NEEDS_MARKING
    penalty: float = 0  # points taken for lateness
    submitted_at: datetime | None = None  # in the course's time zone; None is unknown
    lateness: str = ""  # such as "on time", "2 days late" or "time unknown"; empty with no due date
    repairs: list[str] = field(default_factory=list)  # for the instructor
    flags: list[str] = field(default_factory=list)  # for the instructor: worth a look
    receipt: Receipt = field(default_factory=Receipt)
    marked_under: str = ""  # for team work, the id in Formgrader, if it is not the student's own

    @property
    def so_far(self) -> float | None:
        """The total of what has been marked, less any penalty."""
        return round(sum(item.score or 0 for item in self.items) - self.penalty, 2) if self.items else None

    @property
    def score(self) -> float | None:
        """The final total. There is none until nothing is left to mark."""
        return self.so_far if self.status is Status.GRADED else None
