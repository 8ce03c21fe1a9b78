"""Read the gradebook's rows directly: importing nbgrader alone takes longer than this."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, create_engine, inspect, make_url, text
from sqlalchemy.exc import DatabaseError

from ..course.errors import CourseError
from ..course.folder import Course
from .grader_record import Record

_SUBMISSIONS = """
    submitted_assignment AS handed JOIN assignment ON assignment.id = handed.assignment_id
    JOIN submitted_notebook AS notebook ON notebook.assignment_id = handed.id
"""
_OF_CELLS = """
    JOIN {0} AS entry ON entry.notebook_id = notebook.id JOIN base_cell AS cell ON cell.id = entry.cell_id
    WHERE assignment.name = :assignment
"""


def gradebook_file(course: Course) -> Path | None:
    url = make_url(course.db_url)
    return course.root / url.database if url.get_backend_name() == "sqlite" and url.database else None


class Stored:
    """An assignment's rows. Each query runs once, so that all who ask see the same."""

    def __init__(self, connection: Connection | None, assignment: str) -> None:
        self._connection, self._assignment = connection, assignment
        self._fetched: dict[str, Any] = {}

    def _rows(self, query: str) -> Any:
        if self._connection and query not in self._fetched:
            self._fetched[query] = self._connection.execute(
                text(query), {"assignment": self._assignment}
            ).all()
        return self._fetched.get(query, [])

    def stamps(self) -> dict[str, str]:
        return dict(self._rows("SELECT student, stamp FROM course_result WHERE assignment = :assignment"))

    def records(self) -> dict[str, Record]:
        rows = self._rows("SELECT student, record FROM course_result WHERE assignment = :assignment")
        return {who: Record.from_json(record, f"{who} in {self._assignment}") for who, record in rows}

    def due_date(self) -> datetime | None:
        """As set in Formgrader."""
        rows = self._rows("SELECT duedate FROM assignment WHERE name = :assignment AND duedate IS NOT NULL")
        return datetime.fromisoformat(str(rows[0].duedate)).replace(tzinfo=UTC) if rows else None

    def submissions(self) -> set[str]:
        rows = self._rows(f"SELECT handed.student_id FROM {_SUBMISSIONS} WHERE assignment.name = :assignment")
        return {row.student_id for row in rows}

    def grades(self) -> dict[tuple[str, str], Any]:
        columns = "handed.student_id, cell.name, auto_score, manual_score, extra_credit, needs_manual_grade"
        rows = self._rows(f"SELECT {columns} FROM {_SUBMISSIONS} {_OF_CELLS.format('grade')}")
        return {(row.student_id, row.name): row for row in rows}

    def comments(self) -> dict[tuple[str, str], str]:
        columns = "handed.student_id, cell.name, manual_comment"
        rows = self._rows(f"SELECT {columns} FROM {_SUBMISSIONS} {_OF_CELLS.format('comment')}")
        return {(row.student_id, row.name): row.manual_comment for row in rows if row.manual_comment}

    def earlier_marks(self) -> defaultdict[str, list[tuple[str, str]]]:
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
            yield Stored(connection if inspect(connection).has_table("course_result") else None, assignment)
    except DatabaseError as error:
        raise unusable(error) from error
    finally:
        engine.dispose()


def unusable(error: DatabaseError) -> CourseError:
    return CourseError(f"The gradebook cannot be used: {error.orig}.")
