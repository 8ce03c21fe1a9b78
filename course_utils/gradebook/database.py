"""Where the gradebook is, how to connect to it, and the tables that we add to nbgrader's."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import (
    URL,
    Column,
    ColumnElement,
    Connection,
    Integer,
    MetaData,
    String,
    Table,
    Text,
    create_engine,
    delete,
    insert,
    inspect,
    make_url,
    select,
)
from sqlalchemy.exc import DatabaseError

from ..course.errors import CourseError
from ..course.folder import GRADEBOOK, Course
from ..course.storage import VERSION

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
VERSIONS = Table("course_version", TABLES, Column("version", Integer, nullable=False))  # one row


@contextmanager
def connected(course: Course) -> Iterator[Connection]:
    """Connect to the gradebook for one transaction: all that is written is saved, or none."""
    engine = create_engine(gradebook_url(course))
    try:
        with engine.begin() as db:
            yield db
    except DatabaseError as error:
        raise unusable(error) from error
    finally:
        engine.dispose()


def add_our_tables(db: Connection) -> None:
    """Create any of our tables that is missing. If none had been, the gradebook is of today's version."""
    if not inspect(db).has_table(RESULTS.name):
        set_version(db, VERSION)
    TABLES.create_all(db)


def stored_version(db: Connection) -> int | None:
    """Return the version that the gradebook states, if it states one."""
    return db.scalar(select(VERSIONS.c.version)) if inspect(db).has_table(VERSIONS.name) else None


def set_version(db: Connection, version: int) -> None:
    """Record which version the gradebook, and all else that is stored about students, is at."""
    VERSIONS.create(db, checkfirst=True)
    db.execute(delete(VERSIONS))
    db.execute(insert(VERSIONS), {"version": version})


def gradebook_url(course: Course) -> URL | str:
    """Return the address of the course's gradebook."""
    file = gradebook_file(course)
    return url_of(file) if file else course.db_url


def gradebook_file(course: Course) -> Path | None:
    """Return the gradebook's path, or None if the settings name a database server."""
    url = make_url(course.db_url or f"sqlite:///{GRADEBOOK}")
    return course.root / url.database if url.get_backend_name() == "sqlite" and url.database else None


def url_of(file: Path) -> URL:
    """Return a file's address. As text, a folder's `?` or `%20` would mean something else in it."""
    return URL.create("sqlite", database=str(file), query={"timeout": "60"})


def is_new(course: Course) -> bool:
    """Whether there is no gradebook yet. An empty file is refused after grading: a failed copy leaves one."""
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
    """Return the setting that Formgrader needs if the folder's path has `?` or `%` in it."""
    file = str(course.root / GRADEBOOK)
    if course.db_url or make_url(f"sqlite:///{file}").database == file:
        return ""
    return (
        "Formgrader cannot find the gradebook in a folder whose path holds ? or %. Add this line to "
        f'nbgrader_config.py, and restart JupyterLab: c.CourseDirectory.db_url = "sqlite:///{GRADEBOOK}"'
    )


def unusable(error: DatabaseError) -> CourseError:
    """Return the error to show for a database that is damaged or locked."""
    return CourseError(f"The gradebook cannot be used: {error.orig}.")


def row_of(table: Table, assignment: str, student: str) -> ColumnElement[bool]:
    """Return the condition that picks one student's row for an assignment."""
    return (table.c.assignment == assignment) & (table.c.student == student)


def put_row(db: Any, table: Table, assignment: str, student: str, **values: str) -> None:
    """Replace one student's row for an assignment."""
    db.execute(delete(table).where(row_of(table, assignment, student)))
    db.execute(insert(table), {"assignment": assignment, "student": student, **values})
