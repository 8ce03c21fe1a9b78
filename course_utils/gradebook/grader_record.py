"""What the grader found in one submission. It is stored beside the scores, in the same transaction."""

from dataclasses import dataclass, field
from typing import TypeVar

from ..course.errors import CourseError
from ..course.storage import from_json
from ..student.checks.verdict import Verdict

T = TypeVar("T")


@dataclass(frozen=True)
class Scored:
    """One graded cell, before any person has marked it."""

    id: str
    title: str
    section: str
    objective: str  # in words; empty in a notebook without a key
    max_score: float
    written: bool  # marked by a person
    answer: str  # the student's own text: code, or Markdown if `written`
    digest: str
    commented: list[str]  # the cells on which Formgrader takes a comment for it
    auto_score: float | None = None
    verdicts: list[Verdict] = field(default_factory=list)  # one for each part
    error: str = ""  # why their cell stopped, in our words
    doubt: str = ""  # why the automatic score is held for a person; it may quote the student's run
    builds_on: list[str] = field(default_factory=list)  # if marks were lost, the other answers that it uses
    work: str = ""  # like `digest`, but without the points; empty in what version 1 stored
    numbers: list[str] = field(default_factory=list)  # their own, if the question has them
    numbers_id: str = ""  # the ID that their numbers follow from
    variant: int | None = None  # which of the question's variants they are
    values: str = ""  # a digest of what their answer came to
    right_for: list[int] = field(default_factory=list)  # the variants that a wrong answer would fit
    fits: list[str] = field(default_factory=list)  # classmates with those variants; found on reading
    working: list[str] = field(default_factory=list)  # the worked solution on their own numbers
    others_numbers: bool = False  # perhaps a classmate's, or not what they had, so no working is given


@dataclass(frozen=True)
class Record:
    """All that the grader found in one submission, or the `problem` that stopped it."""

    items: list[Scored] = field(default_factory=list)  # with a `problem`, those of the last graded attempt
    repairs: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    problem: str = ""
    try_again: bool = False  # this machine was at fault, so the next run grades it again
    own_cell_ids: list[str] = field(default_factory=list)  # the random ids of cells that they added

    @classmethod
    def from_json(cls, stored: str, whose: str = "a submission") -> "Record":
        """Return the record that the gradebook stored as this text."""
        return from_gradebook(cls, stored, whose)


def from_gradebook(kind: type[T], stored: str, whose: str) -> T:
    """Return a dataclass that the gradebook stored as JSON, or raise if the text is damaged."""
    name = f"The gradebook's record of {whose}"
    try:
        return from_json(kind, stored, name)
    except ValueError:
        raise CourseError(f"{name} is damaged. Restore the gradebook from a backup.") from None
