"""Save marks in nbgrader's own rows. It takes no turn at the course's lock, so grading can go on."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from sqlalchemy import Connection, select, text, update

from ..course.errors import CourseError
from ..course.folder import Course
from ..course.master import Master
from ..course.rubric import Rubric, criterion_in
from ..course.storage import to_json
from .database import (
    MARKING,
    RESULTS,
    SCHEMES,
    add_our_tables,
    connected,
    is_new,
    put_row,
    row_of,
)
from .grader_record import Record, Scored, from_gradebook
from .reading import OF_CELLS, SUBMISSIONS, AssignmentRows
from .rubrics import RubricLine, Scheme, following_key
from .stamps import words_of_key
from .ticks import IncomingMark, Mark, Marking, Ticked


@contextmanager
def open_marks(course: Course, assignment: str) -> Iterator["Marks"]:
    """Open an assignment's marks for one transaction: all that is written is saved, or none."""
    if is_new(course):
        raise CourseError(f"Nothing has been graded yet. Start with `course grade {assignment} DOWNLOAD`.")
    with connected(course) as db:
        add_our_tables(db)
        yield Marks(db, assignment)


class Marks:
    """Reads and writes one assignment's marks and rubrics."""

    def __init__(self, connection: Connection, assignment: str) -> None:
        self.db, self.assignment = connection, assignment
        # Writing first takes the lock, so nothing changes between our reading a mark and replacing it.
        connection.execute(
            update(SCHEMES).where(SCHEMES.c.assignment == assignment).values(assignment=assignment)
        )
        self.scheme = AssignmentRows(connection, assignment).scheme()

    def put_scheme(self, scheme: Scheme) -> None:
        """Replace the stored rubrics."""
        self.db.execute(SCHEMES.delete().where(SCHEMES.c.assignment == self.assignment))
        self.db.execute(SCHEMES.insert(), {"assignment": self.assignment, "record": to_json(scheme)})
        self.scheme = scheme

    def lines(self, cell: str) -> list[RubricLine]:
        """Return the lines of a cell's rubric."""
        return self.scheme.rubrics.get(cell, [])

    def answer(self, student: str, cell: str) -> Scored | None:
        """Return an answer as last graded. None if the latest attempt could not be, or the cell has gone."""
        record = self._record(RESULTS, Record, student)
        found = next((item for item in record.items if item.id == cell), None)
        return found if not record.problem and self._row("grade", student, cell) else None

    def marking(self, student: str) -> Marking:
        """Return a student's ticks and disputed marks."""
        return self._record(MARKING, Marking, student)

    def mark(self, student: str, item: Scored) -> Mark:
        """Return the mark that an answer has now."""
        grade = self._row("grade", student, item.id)
        comment = self._row("comment", student, item.commented[0])
        words = (comment.manual_comment or "") if comment else ""
        return self.marking(student).mark(item, grade.manual_score, grade.needs_manual_grade, words)

    def put(self, student: str, item: Scored, mark: Mark) -> None:
        """Save a mark. A finished one settles the answer's disputes, and taking it back opens them again."""
        score = mark.score(self.lines(item.id), item.max_score)
        waiting = not mark.done or (score is None and item.auto_score is None)
        self._set("grade", student, item.id, manual_score=score, needs_manual_grade=waiting)
        self._set("comment", student, item.commented[0], manual_comment=mark.comment or None)
        ticked = None
        if score is not None and (mark.ticks or mark.marker):
            ticked = Ticked(item.id, item.digest, score, mark.ticks, mark.typed is not None, mark.marker)
        marking = self.marking(student).with_ticks(item, ticked)
        disputes = marking.disputes(item.id)
        offers = [replace(each, open=waiting) if each in disputes else each for each in marking.offers]
        self._put_marking(student, replace(marking, offers=offers))

    def keep(self, student: str, offer: IncomingMark) -> None:
        """Record a mark that came from elsewhere, without applying it."""
        marking = self.marking(student)
        if offer not in marking.offers:
            self._put_marking(student, replace(marking, offers=[*marking.offers, offer]))

    def follow_ticks(self, student: str, item: Scored, score: float | None) -> float | None:
        """Return what a ticked score is worth by the rubric as it is now, and update its record."""
        before = self.marking(student)
        after, worth = before.following(item, score, self.lines(item.id))
        if after != before:
            self._put_marking(student, after)
        return worth

    def rescore(self, cell: str) -> int:
        """Work out each ticked score of a cell again, and return how many moved."""
        moved = 0
        for student, marking in AssignmentRows(self.db, self.assignment).markings().items():
            if any(each.cell == cell for each in marking.ticked) and (item := self.answer(student, cell)):
                score = self._row("grade", student, cell).manual_score
                if (worth := self.follow_ticks(student, item, score)) != score:
                    self._set("grade", student, cell, manual_score=worth)
                    moved += 1
        return moved

    def ticked_lines(self) -> set[str]:
        """Return the ids of the rubric lines that are ticked on any answer."""
        markings = AssignmentRows(self.db, self.assignment).markings().values()
        return {line for m in markings for each in m.ticked for line, has in each.ticks.items() if has}

    def _put_marking(self, student: str, marking: Marking) -> None:
        put_row(self.db, MARKING, self.assignment, student, record=to_json(marking))

    def _record(self, table: Any, kind: Any, student: str) -> Any:
        found = self.db.scalar(select(table.c.record).where(row_of(table, self.assignment, student)))
        return from_gradebook(kind, found, f"{student} in {self.assignment}") if found else kind()

    def _row(self, table: str, student: str, cell: str) -> Any:
        # nbgrader indexes its rows by cell first, so naming the cell's id spares a scan of the class.
        query = f"""SELECT entry.* FROM {SUBMISSIONS} {OF_CELLS.format(table)}
            AND handed.student_id = :student
            AND entry.cell_id IN (SELECT id FROM base_cell WHERE name = :cell)"""
        values = {"assignment": self.assignment, "student": student, "cell": cell}
        return self.db.execute(text(query), values).first()

    def _set(self, table: str, student: str, cell: str, **values: Any) -> None:
        if row := self._row(table, student, cell):
            columns = ", ".join(f"{name} = :{name}" for name in values)
            self.db.execute(text(f"UPDATE {table} SET {columns} WHERE id = :id"), {**values, "id": row.id})
        elif any(values.values()):
            raise CourseError(f"The gradebook has no place for a {table} on {cell}.")


def changed_rubrics(scheme: Scheme, master: Master) -> dict[str, Rubric] | None:
    """Return the key's rubrics if it has changed, else None. That runs the key, so hold no lock."""
    if scheme.key == words_of_key(master):
        return None
    from ..exercises.key import Key

    return Key(master).rubrics


def follow_key(marks: Marks, master: Master, declared: dict[str, Rubric]) -> int:
    """Bring the stored rubrics in line with the key's, and return how many scores moved."""
    old, ticked = marks.scheme, marks.ticked_lines()
    points = {cell.id: cell.points for cell in master.cells}
    rubrics = old.rubrics | {
        cell: following_key(marks.lines(cell), rubric, master, points.get(cell, 0), ticked)
        for cell, rubric in declared.items()
    }
    notes = {
        cell: [master.with_numbers(str(line)) for line in rubric if not criterion_in(line)]
        for cell, rubric in declared.items()
    }
    secret = old.secret or secrets.token_hex(16)
    marks.put_scheme(replace(old, secret=secret, key=words_of_key(master), rubrics=rubrics, notes=notes))
    return sum(marks.rescore(cell) for cell in rubrics if rubrics[cell] != old.rubrics.get(cell))
