"""Read the gradebook's rows directly: importing nbgrader alone takes longer than this."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, create_engine, inspect, text
from sqlalchemy.exc import DatabaseError

from ..course.folder import Course
from .database import gradebook_file, is_new, unusable, url_of
from .decisions import Decision, Earlier
from .grader_record import Record, from_gradebook
from .rubrics import Scheme
from .ticks import Marking

SUBMISSIONS = """
    submitted_assignment AS handed JOIN assignment ON assignment.id = handed.assignment_id
    JOIN submitted_notebook AS notebook ON notebook.assignment_id = handed.id
"""
OF_CELLS = """
    JOIN {0} AS entry ON entry.notebook_id = notebook.id JOIN base_cell AS cell ON cell.id = entry.cell_id
    WHERE assignment.name = :assignment
"""


class AssignmentRows:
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

    def has_assignment(self) -> bool:
        return bool(self._rows("SELECT id FROM assignment WHERE name = :assignment"))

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
        rows = self._rows(f"SELECT handed.student_id FROM {SUBMISSIONS} WHERE assignment.name = :assignment")
        return {row.student_id for row in rows}

    def grades(self) -> dict[tuple[str, str], Any]:
        columns = "handed.student_id, cell.name, auto_score, manual_score, extra_credit, needs_manual_grade"
        rows = self._rows(f"SELECT {columns} FROM {SUBMISSIONS} {OF_CELLS.format('grade')}")
        return {(row.student_id, row.name): row for row in rows}

    def comments(self) -> dict[tuple[str, str], str]:
        columns = "handed.student_id, cell.name, manual_comment"
        rows = self._rows(f"SELECT {columns} FROM {SUBMISSIONS} {OF_CELLS.format('comment')}")
        return {(row.student_id, row.name): row.manual_comment for row in rows if row.manual_comment}

    def earlier(self) -> defaultdict[str, list[Decision]]:
        """What has been set aside, by student. Version 1's notes join the new table when that is written."""
        found = defaultdict(list)
        for row in self._all_of("course_earlier_mark"):
            found[row.student].append(Decision(row.cell, note=row.note))
        for row in self._all_of("course_set_aside"):
            whose = f"{row.student}'s earlier marks in {self._assignment}"
            found[row.student] = from_gradebook(Earlier, row.record, whose).decisions
        return found

    def markings(self) -> defaultdict[str, Marking]:
        found: defaultdict[str, Marking] = defaultdict(Marking)
        for row in self._all_of("course_marking"):
            whose = f"{row.student}'s ticks in {self._assignment}"
            found[row.student] = from_gradebook(Marking, row.record, whose)
        return found

    def scheme(self) -> Scheme:
        rows = self._all_of("course_marking_scheme")
        return from_gradebook(Scheme, rows[0].record, f"{self._assignment}'s rubrics") if rows else Scheme()

    def _all_of(self, table: str) -> Any:
        exists = self._connection and inspect(self._connection).has_table(table)
        return self._rows(f"SELECT * FROM {table} WHERE assignment = :assignment") if exists else []


@contextmanager
def stored(course: Course, assignment: str) -> Iterator[AssignmentRows]:
    file = gradebook_file(course)
    if is_new(course):
        yield AssignmentRows(None, assignment)
        return
    engine = create_engine(url_of(file) if file else course.db_url)
    try:
        with engine.connect() as connection:
            yield AssignmentRows(
                connection if inspect(connection).has_table("course_result") else None, assignment
            )
    except DatabaseError as error:
        raise unusable(error) from error
    finally:
        engine.dispose()
