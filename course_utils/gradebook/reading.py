"""What the grader found, stored in nbgrader's gradebook beside the scores and in the same transaction."""

import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sqlalchemy import (
    Column,
    Connection,
    MetaData,
    String,
    Table,
    Text,
    create_engine,
    inspect,
    make_url,
    text,
)
from sqlalchemy.exc import DatabaseError

from ..course.errors import CourseError
from ..course.folder import Course
from ..student.checks.verdict import Outcome, Verdict

FORMAT = 1
TABLES = MetaData()
RESULTS = Table(
    "course_result",
    TABLES,
    Column("assignment", String(128), primary_key=True),
    Column("student", String(128), primary_key=True),
    Column("stamp", String(128), nullable=False),
    Column("record", Text, nullable=False),
)
EARLIER_MARKS = Table(
    "course_earlier_mark",
    TABLES,
    Column("assignment", String(128), nullable=False),
    Column("student", String(128), nullable=False),
    Column("cell", String(128), nullable=False),
    Column("note", Text, nullable=False),
)

_SUBMISSIONS = """
    submitted_assignment AS handed JOIN assignment ON assignment.id = handed.assignment_id
    JOIN submitted_notebook AS notebook ON notebook.assignment_id = handed.id
"""
_OF_CELLS = """
    JOIN {0} AS entry ON entry.notebook_id = notebook.id JOIN base_cell AS cell ON cell.id = entry.cell_id
    WHERE assignment.name = :assignment
"""


@dataclass(frozen=True)
class Scored:
    """One graded cell, before any person has marked it."""

    id: str
    title: str
    section: str
    objective: str
    max_score: float
    written: bool
    answer: str
    digest: str
    commented: list[str]  # the cells on which Formgrader takes a comment for it
    auto_score: float | None = None
    verdicts: list[Verdict] = field(default_factory=list)
    error: str = ""
    doubt: str = ""


@dataclass(frozen=True)
class Record:
    items: list[Scored] = field(default_factory=list)  # with a `problem`, those of the last graded attempt
    repairs: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    problem: str = ""

    def to_json(self) -> str:
        return json.dumps({"format": FORMAT, **vars(self)}, default=vars)

    @classmethod
    def from_json(cls, stored: str) -> "Record":
        values = json.loads(stored)
        if values.pop("format") > FORMAT:
            raise CourseError(
                "The gradebook was written by a newer release of the course tools. Upgrade them."
            )
        for item in values["items"]:
            item["verdicts"] = [Verdict(**v | {"outcome": Outcome(v["outcome"])}) for v in item["verdicts"]]
        return cls(**values | {"items": [Scored(**item) for item in values["items"]]})


def gradebook_file(course: Course) -> Path | None:
    url = make_url(course.db_url)
    return course.root / url.database if url.get_backend_name() == "sqlite" and url.database else None


class Stored:
    """Reads an assignment's rows directly: importing nbgrader alone takes longer than this."""

    def __init__(self, connection: Connection | None, assignment: str) -> None:
        self._connection, self._assignment = connection, assignment

    def _rows(self, query: str) -> Any:
        return (
            self._connection.execute(text(query), {"assignment": self._assignment})
            if self._connection
            else []
        )

    def stamps(self) -> dict[str, str]:
        return {
            row.student: row.stamp
            for row in self._rows("SELECT student, stamp FROM course_result WHERE assignment = :assignment")
        }

    def records(self) -> dict[str, Record]:
        rows = self._rows("SELECT student, record FROM course_result WHERE assignment = :assignment")
        return {row.student: Record.from_json(row.record) for row in rows}

    def submissions(self) -> dict[str, Any]:
        rows = self._rows(
            f"SELECT handed.student_id, notebook.flagged, assignment.duedate FROM {_SUBMISSIONS} "
            "WHERE assignment.name = :assignment"
        )
        return {row.student_id: row for row in rows}

    def grades(self) -> dict[tuple[str, str], Any]:
        columns = "handed.student_id, cell.name, auto_score, manual_score, extra_credit, needs_manual_grade"
        rows = self._rows(f"SELECT {columns} FROM {_SUBMISSIONS} {_OF_CELLS.format('grade')}")
        return {(row.student_id, row.name): row for row in rows}

    def comments(self) -> dict[tuple[str, str], str]:
        columns = "handed.student_id, cell.name, manual_comment"
        rows = self._rows(f"SELECT {columns} FROM {_SUBMISSIONS} {_OF_CELLS.format('comment')}")
        return {(row.student_id, row.name): row.manual_comment for row in rows if row.manual_comment}

    def earlier_marks(self) -> dict[str, list[tuple[str, str]]]:
        marks = defaultdict(list)
        for row in self._rows("SELECT * FROM course_earlier_mark WHERE assignment = :assignment"):
            marks[row.student].append((row.cell, row.note))
        return marks


@contextmanager
def stored(course: Course, assignment: str) -> Iterator[Stored]:
    file = gradebook_file(course)
    if file and not file.exists():
        yield Stored(None, assignment)
        return
    engine = create_engine(f"sqlite:///{file}?timeout=60" if file else course.db_url)
    try:
        with engine.connect() as connection:
            yield Stored(connection if inspect(connection).has_table(RESULTS.name) else None, assignment)
    except DatabaseError as error:
        raise unusable(error) from error
    finally:
        engine.dispose()


def unusable(error: DatabaseError) -> CourseError:
    return CourseError(f"The gradebook cannot be used: {error.orig}.")
