"""Where the gradebook is, how to connect to it, and the tables that we add to nbgrader's."""

from pathlib import Path
from typing import Any

from sqlalchemy import URL, Column, ColumnElement, MetaData, String, Table, Text, delete, insert, make_url
from sqlalchemy.exc import DatabaseError

from ..course.errors import CourseError
from ..course.folder import GRADEBOOK, Course

TABLES = MetaData()


def gradebook_file(course: Course) -> Path | None:
    """None if the settings name a database server."""
    url = make_url(course.db_url or f"sqlite:///{GRADEBOOK}")
    return course.root / url.database if url.get_backend_name() == "sqlite" and url.database else None


def url_of(file: Path) -> URL:
    """Never by way of text, in which a folder's `?` or `%20` means something else."""
    return URL.create("sqlite", database=str(file), query={"timeout": "60"})


def is_new(course: Course) -> bool:
    """SQLite takes an empty file for a new database, but a failed copy or a full disk leaves one too."""
    file = gradebook_file(course)
    if not file or (file.exists() and file.stat().st_size):
        return False
    if file.exists() and any(course.folder("autograded").glob("*/*/*.ipynb")):
        raise CourseError(
            f"{file} is empty (0 bytes), although work has been graded here. Restore it from a backup. "
            "Without one, delete it and grade again; all marks must then be typed again."
        )
    return True


def advice_for_formgrader(course: Course) -> str:
    """nbgrader does put the folder's path into a URL as it is, and so would open some other file."""
    file = str(course.root / GRADEBOOK)
    if course.db_url or make_url(f"sqlite:///{file}").database == file:
        return ""
    return (
        "Formgrader cannot find the gradebook in a folder whose path holds ? or %. Add this line to "
        f'nbgrader_config.py, and restart JupyterLab: c.CourseDirectory.db_url = "sqlite:///{GRADEBOOK}"'
    )


def unusable(error: DatabaseError) -> CourseError:
    return CourseError(f"The gradebook cannot be used: {error.orig}.")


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
