"""Read the gradebook's rows directly: importing nbgrader alone takes longer than this."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, inspect, text

from ..course.folder import Course
from .database import RESULTS, connected, is_new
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
    """What the gradebook holds about one assignment. Each query runs once, so all who ask see the same."""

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
        """Whether the assignment has been released or graded."""
        return bool(self._rows("SELECT id FROM assignment WHERE name = :assignment"))

    def stamps(self) -> dict[str, str]:
        """Return each student's stamp."""
        return dict(self._rows("SELECT student, stamp FROM course_result WHERE assignment = :assignment"))

    def records(self) -> dict[str, Record]:
        """Return what the grader found in each student's submission."""
        rows = self._rows("SELECT student, record FROM course_result WHERE assignment = :assignment")
        return {who: Record.from_json(record, f"{who} in {self._assignment}") for who, record in rows}

    def due_date(self) -> datetime | None:
        """Return the due date that was set in Formgrader, if any."""
        rows = self._rows("SELECT duedate FROM assignment WHERE name = :assignment AND duedate IS NOT NULL")
        return datetime.fromisoformat(str(rows[0].duedate)).replace(tzinfo=UTC) if rows else None

    def submissions(self) -> set[str]:
        """Return the ids of the students whose work nbgrader's tables have."""
        rows = self._rows(f"SELECT handed.student_id FROM {SUBMISSIONS} WHERE assignment.name = :assignment")
        return {row.student_id for row in rows}

    def grades(self) -> dict[tuple[str, str], Any]:
        """Return nbgrader's row of scores, by student and cell."""
        columns = "handed.student_id, cell.name, auto_score, manual_score, extra_credit, needs_manual_grade"
        rows = self._rows(f"SELECT {columns} FROM {SUBMISSIONS} {OF_CELLS.format('grade')}")
        return {(row.student_id, row.name): row for row in rows}

    def comments(self) -> dict[tuple[str, str], str]:
        """Return the markers' comments, by student and cell."""
        columns = "handed.student_id, cell.name, manual_comment"
        rows = self._rows(f"SELECT {columns} FROM {SUBMISSIONS} {OF_CELLS.format('comment')}")
        return {(row.student_id, row.name): row.manual_comment for row in rows if row.manual_comment}

    def earlier(self) -> defaultdict[str, list[Decision]]:
        """Return each student's marks that have been set aside."""
        found: defaultdict[str, list[Decision]] = defaultdict(list)
        for row in self._all_of("course_set_aside"):
            whose = f"{row.student}'s earlier marks in {self._assignment}"
            found[row.student] = from_gradebook(Earlier, row.record, whose).decisions
        return found

    def markings(self) -> defaultdict[str, Marking]:
        """Return each student's ticks and disputed marks."""
        found: defaultdict[str, Marking] = defaultdict(Marking)
        for row in self._all_of("course_marking"):
            whose = f"{row.student}'s ticks in {self._assignment}"
            found[row.student] = from_gradebook(Marking, row.record, whose)
        return found

    def scheme(self) -> Scheme:
        """Return the rubrics as they are marked by."""
        rows = self._all_of("course_marking_scheme")
        return from_gradebook(Scheme, rows[0].record, f"{self._assignment}'s rubrics") if rows else Scheme()

    def _all_of(self, table: str) -> Any:
        exists = self._connection and inspect(self._connection).has_table(table)
        return self._rows(f"SELECT * FROM {table} WHERE assignment = :assignment") if exists else []


@contextmanager
def stored(course: Course, assignment: str) -> Iterator[AssignmentRows]:
    """Open an assignment's rows for reading. There are none if nothing has been released or graded."""
    if is_new(course):
        yield AssignmentRows(None, assignment)
        return
    with connected(course) as db:
        yield AssignmentRows(db if inspect(db).has_table(RESULTS.name) else None, assignment)
