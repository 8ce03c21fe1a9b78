"""Write nbgrader's own gradebook, one transaction a submission, keeping what people have marked."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any

from nbformat import from_dict
from nbgrader import api, dbutil
from nbgrader.utils import compute_checksum
from sqlalchemy import URL, NullPool, create_engine, select, update
from sqlalchemy.exc import DatabaseError

from ..course.folder import Course
from ..course.master import KERNEL, Cell, Master, Role
from ..course.released_text import released_source
from ..course.rubric import Rubric
from ..course.storage import drafted, to_json
from ..intake.ledger import Receipt
from .database import (
    RESULTS,
    SET_ASIDE,
    add_our_tables,
    gradebook_file,
    gradebook_url,
    is_new,
    put_row,
    row_of,
    unusable,
    url_of,
)
from .decisions import Decision, Earlier, carried_to, earlier_marks, set_aside
from .grader_record import Record, Scored
from .marks import Marks, follow_key
from .reading import AssignmentRows
from .stamps import TRY_AGAIN, content_of, words_of_key

_CELL_KINDS = {
    api.GradeCell: (Role.TEST, Role.WRITTEN),
    api.SolutionCell: (Role.ANSWER, Role.WRITTEN),
    api.TaskCell: (Role.TASK,),
}


@contextmanager
def open_gradebook(course: Course) -> Iterator[api.Gradebook]:
    """Open the gradebook through nbgrader, creating it if there is none."""
    try:
        if (file := gradebook_file(course)) and is_new(course):
            with drafted(file) as draft:
                _create(url_of(draft), course.course_id)
        with api.Gradebook(gradebook_url(course), course.course_id) as gradebook:
            with gradebook.engine.begin() as db:
                add_our_tables(db)
            yield gradebook
    except DatabaseError as error:
        raise unusable(error) from error


def _create(url: URL, course_id: str) -> None:
    """Create nbgrader's tables. Their version is stamped first, or nbgrader would need `alembic` on PATH."""
    from alembic.migration import MigrationContext
    from alembic.script import ScriptDirectory

    with create_engine(url, poolclass=NullPool).begin() as db:
        MigrationContext.configure(db).stamp(ScriptDirectory(dbutil.ALEMBIC_DIR), "head")
    api.Gradebook(url, course_id).close()


class Writer:
    """Stores the grader's results for one assignment."""

    def __init__(self, gradebook: api.Gradebook, master: Master) -> None:
        register(gradebook, master)
        self._gradebook, self._db, self._name = gradebook, gradebook.db, master.assignment
        notebook = gradebook.find_notebook(master.path.stem, master.assignment)
        self._notebook_id, self._assignment_id = notebook.id, notebook.assignment_id
        self._earlier = AssignmentRows(self._db.connection(), self._name).earlier()
        self._cell_ids = {
            api.Grade: {cell.name: cell.id for cell in notebook.grade_cells + notebook.task_cells},
            api.Comment: {cell.name: cell.id for cell in notebook.solution_cells + notebook.task_cells},
        }

    def follow_key(self, master: Master, rubrics: dict[str, Rubric]) -> None:
        """Store the key's rubrics while it is loaded, so that the marking page need not run it."""
        marks = Marks(self._db.connection(), self._name)
        if marks.scheme.key != words_of_key(master):
            follow_key(marks, master, rubrics)
        self._db.commit()

    def write(
        self, student: str, stamp: str, record: Record, receipt: Receipt, time: datetime | None
    ) -> dict[str, list[str]]:
        """Store one submission's results, and return the earlier marks of each cell that now waits."""
        db, name = self._db, self._name
        old = db.execute(select(RESULTS).where(row_of(RESULTS, name, student))).first()
        before = Record.from_json(old.record, f"{student} in {name}") if old else Record()
        kept = replace(record, items=before.items) if record.problem else record
        stored_stamp = stamp + TRY_AGAIN if record.try_again else stamp
        # Writing first takes the lock, so Formgrader cannot change a mark between our reading and writing it.
        put_row(db, RESULTS, name, student, stamp=stored_stamp, record=to_json(kept))

        with db.no_autoflush:
            notebook = self._submitted_notebook(student, receipt.name, time)
            notebook.flagged = notebook.flagged or bool(record.problem or record.flags)
            entries = Entries(self._entries(api.Grade, notebook), self._entries(api.Comment, notebook))
        aside, waiting = self._earlier[student], {}
        # Marks that nbgrader took before we kept a record are taken to be for these answers.
        known = {item.id for item in before.items}
        for item in [*before.items, *(replace(i, doubt="") for i in record.items if i.id not in known)]:
            aside = set_aside(aside, entries.take(item.id, item, content_of(old.stamp if old else "")))
        graded_now = [] if record.problem else record.items
        for item in graded_now:
            decision, aside = carried_to(item, content_of(stamp), aside)
            if decision.score is not None:  # the rubric may have been edited while the mark was aside
                score = Marks(db.connection(), name).follow_ticks(student, item, decision.score)
                decision = replace(decision, score=score)
            entries.put(item, decision)
            if not decision.final and (lines := earlier_marks(aside, item)):
                waiting[item.id] = lines
        if aside != self._earlier[student]:
            put_row(db, SET_ASIDE, name, student, record=to_json(Earlier(aside)))
        db.commit()
        self._earlier[student] = aside
        return waiting

    def _submitted_notebook(self, student: str, name: str, time: datetime | None) -> api.SubmittedNotebook:
        db = self._db
        person = db.get(api.Student, student) or api.Student(id=student)
        if name and not (person.first_name or person.last_name):  # Formgrader does not escape names
            person.first_name, _, person.last_name = re.sub(r"[^\w ,.-]", "", name).rpartition(" ")
        handed = _found_or_new(
            db, api.SubmittedAssignment, assignment_id=self._assignment_id, student_id=student
        )
        handed.timestamp = time and time.astimezone(UTC).replace(tzinfo=None)
        notebook = _found_or_new(
            db, api.SubmittedNotebook, assignment_id=handed.id, notebook_id=self._notebook_id
        )
        db.add(person)
        return notebook

    def _entries(self, kind: Any, notebook: api.SubmittedNotebook) -> dict[str, Any]:
        stored = () if notebook in self._db.new else self._db.query(kind).filter_by(notebook_id=notebook.id)
        rows = {row.cell_id: row for row in stored}
        entries = {
            name: rows.get(cell) or kind(id=api.new_uuid(), cell_id=cell, notebook_id=notebook.id)
            for name, cell in self._cell_ids[kind].items()
        }
        self._db.add_all(entries.values())
        return entries


def _found_or_new(db: Any, kind: Any, **keys: str) -> Any:
    row = db.query(kind).filter_by(**keys).one_or_none() or kind(id=api.new_uuid(), **keys)
    db.add(row)
    return row


@dataclass(frozen=True)
class Entries:
    """One submission's grade and comment rows, by the name of their cell."""

    grades: dict[str, api.Grade]
    comments: dict[str, api.Comment]

    def take(self, cell: str, about: Scored | None, stamp: str) -> Decision:
        """Return what a person decided about a cell, and leave the cell unmarked and in the queue."""
        typed = {}
        for name in about.commented if about else [cell]:
            if (row := self.comments.get(name)) and row.manual_comment:
                typed[name], row.manual_comment = row.manual_comment, None
        about = replace(about, verdicts=[]) if about else None
        decision = Decision(cell, comments=typed, about=about, stamp=stamp)
        if grade := self.grades.get(cell):
            final = grade.needs_manual_grade is False  # a new row has None
            decision = replace(
                decision, score=grade.manual_score, extra_credit=grade.extra_credit, final=final
            )
            grade.auto_score = grade.manual_score = grade.extra_credit = None
            grade.needs_manual_grade = True
        return decision

    def put(self, item: Scored, decision: Decision) -> None:
        """Write a cell's automatic score, and the decision that stands for it."""
        grade = self.grades[item.id]
        grade.auto_score, grade.needs_manual_grade = item.auto_score, not decision.final
        grade.manual_score, grade.extra_credit = decision.score, decision.extra_credit
        for name, text in decision.comments.items():
            # An answer cell may have been renamed, or be shared with another exercise.
            if row := self.comments.get(name if name in item.commented else item.commented[0]):
                row.manual_comment = "\n\n".join(dict.fromkeys(filter(None, [row.manual_comment, text])))


def register(gradebook: api.Gradebook, master: Master) -> None:
    """Bring the gradebook's cells in line with the master. nbgrader refuses to once there are submissions."""
    db = gradebook.db
    assignment = gradebook.update_or_create_assignment(master.assignment)
    if assignment.notebooks:
        assignment.notebooks[0].name = master.path.stem
    else:
        db.add(api.Notebook(name=master.path.stem, assignment=assignment, kernelspec=json.dumps(KERNEL)))
    notebook = assignment.notebooks[0]

    if leaving := _update_cells(db, notebook, master):
        _set_marks_aside(gradebook, notebook, {row.name for row in leaving})
        _delete_cells(db, leaving)
    _replace_source_cells(db, notebook, master)
    db.commit()


def _update_cells(db: Any, notebook: api.Notebook, master: Master) -> list[api.BaseCell]:
    """Add or update a row for each cell with points or an answer. Return the rows of cells that have gone."""
    leaving: list[api.BaseCell] = []
    for kind, roles in _CELL_KINDS.items():
        rows = {row.name: row for row in db.query(kind).filter_by(notebook_id=notebook.id)}
        for cell in master.cells:
            if cell.role in roles:
                row = rows.pop(cell.id, None) or kind(name=cell.id, notebook=notebook)
                if kind is not api.SolutionCell:
                    row.max_score, row.cell_type = cell.points, cell.cell_type
                db.add(row)
        leaving += rows.values()
    return leaving


def _delete_cells(db: Any, rows: list[api.BaseCell]) -> None:
    for row in rows:
        for table in (api.Grade, api.Comment):
            for entry in db.query(table).filter_by(cell_id=row.id).all():
                db.delete(entry)
        db.delete(row)


def _replace_source_cells(db: Any, notebook: api.Notebook, master: Master) -> None:
    """Store the cells' text, from which stock `nbgrader autograde` restores locked cells."""
    db.query(api.SourceCell).filter_by(notebook_id=notebook.id).delete()
    for cell in master.cells:
        if cell.grade_id and (cell.locked or cell.role in (Role.ANSWER, Role.WRITTEN, Role.TASK)):
            source = cell.source if cell.locked else released_source(master, cell)
            row = api.SourceCell(name=cell.id, notebook_id=notebook.id, source=source)
            row.cell_type, row.locked, row.checksum = cell.cell_type, cell.locked, _checksum(cell, source)
            db.add(row)


def _checksum(cell: Cell, source: str) -> str:
    marks = {
        "grade": cell.role in _CELL_KINDS[api.GradeCell],
        "solution": cell.role in _CELL_KINDS[api.SolutionCell],
        "locked": cell.locked,
        "grade_id": cell.grade_id,
        "points": cell.points,
    }
    node = {"cell_type": cell.cell_type, "source": source, "metadata": {"nbgrader": marks}}
    return compute_checksum(from_dict(node))


def _set_marks_aside(gradebook: api.Gradebook, notebook: api.Notebook, leaving: set[str]) -> None:
    """Keep everyone's marks on the cells that are `leaving`, in case those come back."""
    db, assignment = gradebook.db, notebook.assignment.name
    rows = AssignmentRows(db.connection(), assignment)
    stamps, records, earlier = rows.stamps(), rows.records(), rows.earlier()
    # Everyone's rows change, so everyone is due for grading, even if the cells are back by then.
    db.execute(update(RESULTS).where(RESULTS.c.assignment == assignment).values(stamp=""))
    for handed in notebook.submissions:
        student = handed.student.id
        entries = Entries(
            {row.name: row for row in handed.grades}, {row.name: row for row in handed.comments}
        )
        aside, stamp = earlier[student], content_of(stamps.get(student, ""))
        items = [i for i in records.get(student, Record()).items if leaving & {i.id, *i.commented}]
        for item in items:
            aside = set_aside(aside, entries.take(item.id, item, stamp))
        for cell in sorted(leaving):  # whatever is on a cell that we have no record of
            aside = set_aside(aside, entries.take(cell, None, stamp))
        if aside != earlier[student]:
            put_row(db, SET_ASIDE, assignment, student, record=to_json(Earlier(aside)))
