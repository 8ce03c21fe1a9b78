"""The tables that we add to nbgrader's gradebook, and one student's rows in them."""

from typing import Any

from sqlalchemy import Column, ColumnElement, MetaData, String, Table, Text, delete, insert

TABLES = MetaData()


def _by_student(name: str, *columns: Column[str]) -> Table:
    keys = (Column(key, String(128), primary_key=True) for key in ("assignment", "student"))
    return Table(name, TABLES, *keys, *columns, Column("record", Text, nullable=False))


RESULTS = _by_student("course_result", Column("stamp", String(128), nullable=False))  # a `Record`
SET_ASIDE = _by_student("course_set_aside")  # an `Earlier`
MARKING = _by_student("course_marking")  # a `Marking`
SCHEMES = Table(
    "course_marking_scheme",
    TABLES,
    Column("assignment", String(128), primary_key=True),
    Column("record", Text, nullable=False),  # a `Scheme`
)


def row_of(table: Table, assignment: str, student: str) -> ColumnElement[bool]:
    return (table.c.assignment == assignment) & (table.c.student == student)


def put_row(db: Any, table: Table, assignment: str, student: str, **values: str) -> None:
    db.execute(delete(table).where(row_of(table, assignment, student)))
    db.execute(insert(table), {"assignment": assignment, "student": student, **values})
