"""Write nbgrader's own gradebook, one transaction a submission, keeping what people have marked."""

import json
import os
import re
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any
from unittest import mock

from nbgrader import api
from nbgrader.utils import compute_checksum
from sqlalchemy import Column, MetaData, String, Table, Text, delete, insert, select, update
from sqlalchemy.exc import DatabaseError

from ..course.folder import Course
from ..course.locked_master import locked_master
from ..course.master import Master, Role
from ..course.released_text import released_source
from ..course.storage import drafted, to_json
from ..intake.receipt import Receipt
from .grader_record import Record, Scored
from .reading import gradebook_file, unusable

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
_CELL_KINDS = {
    api.GradeCell: (Role.TEST, Role.WRITTEN),
    api.SolutionCell: (Role.ANSWER, Role.WRITTEN),
    api.TaskCell: (Role.TASK,),
}


@contextmanager
def open_gradebook(course: Course) -> Iterator[api.Gradebook]:
    file = gradebook_file(course)
    # nbgrader runs `alembic` from PATH to start a gradebook, and our environment may not be active.
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", "")])
    try:
        if file and not file.exists():
            with drafted(file) as draft, mock.patch.dict(os.environ, PATH=path):
                api.Gradebook(f"sqlite:///{draft}", course.course_id).close()
        with api.Gradebook(
            f"sqlite:///{file}?timeout=60" if file else course.db_url, course.course_id
        ) as gradebook:
            TABLES.create_all(gradebook.engine)
            yield gradebook
    except DatabaseError as error:
        raise unusable(error) from error


def register(gradebook: api.Gradebook, master: Master) -> None:
    """Bring the gradebook's cells in line with the master. nbgrader refuses to once there are submissions."""
    db = gradebook.db
    assignment = gradebook.update_or_create_assignment(master.assignment)
    nodes = locked_master(master)
    if assignment.notebooks:
        assignment.notebooks[0].name = master.path.stem
    else:
        db.add(
            api.Notebook(
                name=master.path.stem, assignment=assignment, kernelspec=json.dumps(nodes.metadata.kernelspec)
            )
        )
    notebook = assignment.notebooks[0]

    for kind, roles in _CELL_KINDS.items():
        rows = {row.name: row for row in db.query(kind).filter_by(notebook_id=notebook.id)}
        for cell in master.cells:
            if cell.role in roles:
                row = rows.pop(cell.id, None) or kind(name=cell.id, notebook=notebook)
                if kind is not api.SolutionCell:
                    row.max_score, row.cell_type = cell.points, cell.cell_type
                db.add(row)
        for row in rows.values():
            for table in (api.Grade, api.Comment):
                for entry in db.query(table).filter_by(cell_id=row.id).all():
                    _set_aside(gradebook, entry, "the cell has left the master")
                    db.delete(entry)
            db.delete(row)

    # Stock `nbgrader autograde` restores locked cells from these.
    db.query(api.SourceCell).filter_by(notebook_id=notebook.id).delete()
    for cell, node in zip(master.cells, nodes.cells, strict=True):
        if node.metadata.get("nbgrader", {}).get("grade_id") and (
            cell.locked or cell.role in (Role.ANSWER, Role.WRITTEN, Role.TASK)
        ):
            node.source = cell.source if cell.locked else released_source(master, cell)
            details = {"cell_type": cell.cell_type, "locked": cell.locked, "checksum": compute_checksum(node)}
            db.add(api.SourceCell(name=cell.id, notebook_id=notebook.id, source=node.source, **details))
    db.commit()


def restamp(gradebook: api.Gradebook, assignment: str, stamps: dict[str, str]) -> None:
    for student, stamp in stamps.items():
        row = (RESULTS.c.assignment == assignment) & (RESULTS.c.student == student)
        gradebook.db.execute(update(RESULTS).where(row).values(stamp=stamp))
    gradebook.db.commit()


def give_mark(
    gradebook: api.Gradebook, master: Master, student: str, item: Scored, score: float, comment: str = ""
) -> None:
    """What Formgrader does when a person types a score, and perhaps a comment."""
    where = (master.path.stem, master.assignment, student)
    grade = gradebook.find_grade(item.id, *where)
    grade.manual_score, grade.needs_manual_grade = score, False
    if comment:
        gradebook.find_comment(item.commented[0], *where).manual_comment = comment
    gradebook.db.commit()


class Writer:
    def __init__(self, gradebook: api.Gradebook, master: Master) -> None:
        register(gradebook, master)
        self._gradebook, self._db, self._name = gradebook, gradebook.db, master.assignment
        notebook = gradebook.find_notebook(master.path.stem, master.assignment)
        self._notebook_id, self._assignment_id = notebook.id, notebook.assignment_id
        self._cell_ids = {
            api.Grade: {cell.name: cell.id for cell in notebook.grade_cells + notebook.task_cells},
            api.Comment: {cell.name: cell.id for cell in notebook.solution_cells + notebook.task_cells},
        }

    def write(
        self, student: str, stamp: str, record: Record, receipt: Receipt, time: datetime | None
    ) -> None:
        db = self._db
        mine = (RESULTS.c.assignment == self._name) & (RESULTS.c.student == student)
        previous = db.execute(select(RESULTS.c.record).where(mine)).scalar()
        before = Record.from_json(previous, f"{student} in {self._name}") if previous else Record()
        if record.problem:
            record = replace(record, items=before.items)
        # Writing first takes the lock, so Formgrader cannot change a mark between our reading and writing it.
        db.execute(delete(RESULTS).where(mine))
        row = {"assignment": self._name, "student": student, "stamp": stamp, "record": to_json(record)}
        db.execute(insert(RESULTS), row)

        notebook = self._submitted_notebook(student, receipt.name, time)
        notebook.flagged = notebook.flagged or bool(record.problem or record.flags)
        grades, comments = self._entries(api.Grade, notebook), self._entries(api.Comment, notebook)
        if record.problem:
            for grade in grades.values():
                grade.auto_score, grade.needs_manual_grade = None, True
        else:
            earlier = {item.id: item for item in before.items}
            for item in record.items:
                remarks = [comments[name] for name in item.commented if name in comments]
                self._update(grades[item.id], remarks, item, earlier.get(item.id))
        db.commit()

    def _update(
        self, grade: api.Grade, remarks: list[api.Comment], item: Scored, before: Scored | None
    ) -> None:
        overruled = False
        if before and before.digest != item.digest:
            overruled = grade.manual_score is not None and item.auto_score not in (item.max_score, None)
            why = f"the answer or its points have changed; the answer was: {before.answer or '(blank)'}"
            for entry in (grade, *remarks):
                _set_aside(self._gradebook, entry, why)
        # A doubt that the marker has resolved stays resolved while nothing changes.
        same = before and (before.digest, before.doubt, grade.auto_score) == (
            item.digest,
            item.doubt,
            item.auto_score,
        )
        if grade.manual_score is not None:
            grade.needs_manual_grade = False
        elif item.auto_score is None or not same:
            grade.needs_manual_grade = (
                item.auto_score is None or bool(item.doubt) or (overruled and bool(item.answer))
            )
        grade.auto_score = item.auto_score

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
        rows = {row.cell_id: row for row in self._db.query(kind).filter_by(notebook_id=notebook.id)}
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


def _set_aside(gradebook: api.Gradebook, entry: api.Grade | api.Comment, why: str) -> None:
    """Move what a person entered to the record of earlier marks."""
    names = {"manual_score": "Mark", "extra_credit": "Extra credit", "manual_comment": "Comment"}
    for column, name in names.items():
        if (value := getattr(entry, column, None)) not in (None, ""):
            where = {"assignment": entry.assignment.name, "student": entry.student.id, "cell": entry.name}
            gradebook.db.execute(
                insert(EARLIER_MARKS).values(**where, note=f"{name}: {value} (set aside: {why})")
            )
            setattr(entry, column, None)
