"""Read people from a table: the instructor's roster, or the rows of an LMS's gradebook."""

import re
from dataclasses import dataclass
from pathlib import Path

from ..course.errors import CourseError
from ..course.folder import Course
from ..student.tables.delimited import Row
from .csv_file import MAX_TITLE_ROWS, CsvFile
from .names import BLACKBOARD, CANVAS, Directory, Person, id_key, squashed

# Column names without case, spaces or punctuation; the most official first.
_IDS = (
    "studentid studentnumber studentno idnumber orgdefinedid sisuserid id userid matrikelnummer "
    "username sisloginid loginid login netid email emailaddress emailadresse"
)
_NAMES = "name fullname studentname student vollstandigername nomcomplet nombrecompleto"
_FIRST_NAMES = "firstname givenname forename first vorname prenom nombre"
_LAST_NAMES = "lastname surname familyname last nachname nom apellidos"
_TEAMS = "team teamname projectteam teamid teamnumber group groupname projectgroup groups gruppe groupe grupo"
_NO_VALUE = {"", "-", "–", "—", "n/a", "#n/a", "na", "none", "null", "nan", "?", "tbd"}
_NOT_PEOPLE = {"pointspossible", "studenttest", "teststudent"}  # rows that Canvas adds
# Rows that describe the columns, as in Google Classroom's grade file.
POINTS_ROWS = {"points", "maxpoints", "maximumpoints", "maximum", "outof", "puntos", "punkte", "pontos"}
_ABOUT_COLUMNS = {*POINTS_ROWS, "pointspossible", "date", "duedate", "fecha", "datum"}
_SUMMARY = re.compile(
    r"(grand|sub|class)?(totals?|totale|average|median|count|gesamt|summe|number)"
    r"(count|number)?(of)?\d*(students?|enrolled)?\d*"
)
MAX_NAMES_SHOWN = 10


@dataclass(frozen=True)
class Columns:
    """The columns of a table that say who is who."""

    ids: list[int]
    names: list[int]  # one for the whole name, or the first and the last
    team: int | None
    lms_ids: dict[str, int]

    def person(self, table: CsvFile, row: int) -> Person | None:
        """Return the person in a row, or None if the row is blank, a summary or a label."""

        def value(column: int | None) -> str:
            text = table.cell(row, column)
            return "" if text.lower() in _NO_VALUE else text

        name = " ".join(filter(None, (table.cell(row, column) for column in self.names)))
        ids = tuple(filter(None, (value(column).lstrip("#'") for column in self.ids)))
        lms_ids = {lms: value(column) for lms, column in self.lms_ids.items() if value(column)}
        added_by_canvas = CANVAS in self.lms_ids and (squashed(name) in _NOT_PEOPLE or not ids)
        text = squashed("".join(table.cell(row, column) for column in sorted({*self.ids, *self.names})))
        is_summary = _SUMMARY.fullmatch(text)  # `Total, 24`, but not `24, Total` or `Count, Ada`
        if added_by_canvas or is_summary or text in _ABOUT_COLUMNS or not squashed(name + "".join(ids)):
            return None
        return Person(name, ids, value(self.team), lms_ids)


def find_columns(header: Row) -> Columns:
    """Return the columns that a header names.

    `Surname, First name, E-mail, Group` gives the names in 1 and 0, an ID in 2 and the team in 3.
    """
    keys = [squashed(title) for title in header]

    def find(titles: str) -> list[int]:
        return [keys.index(title) for title in titles.split() if title in keys]

    first, last, whole = find(_FIRST_NAMES)[:1], find(_LAST_NAMES)[:1], find(_NAMES)[:1]
    names = first + (last or whole) if first else whole + last
    lms_ids = {}
    if "id" in keys and "section" in keys and any(key.startswith("sis") for key in keys):
        lms_ids[CANVAS] = keys.index("id")
    if "username" in keys and any("totalpts" in key for key in keys):
        lms_ids[BLACKBOARD] = keys.index("username")
    teams = find(_TEAMS)
    return Columns(find(_IDS), names, teams[0] if teams else None, lms_ids)


def header_row(table: CsvFile) -> int | None:
    """Return the first of the rows that name the most columns of people, or None if no row names any.

    That finds `ID, Name`, and not a `Name` above it.
    """

    def known(row: Row) -> int:
        columns = find_columns(row)
        return len(columns.ids + columns.names)

    most = max(map(known, table.rows[:MAX_TITLE_ROWS]), default=0)
    return table.header(lambda row: known(row) == most) if most else None


def people_in(table: CsvFile, header: int, columns: Columns) -> dict[int, Person]:
    """Return the people below the header, by row.

    A repeated header is nobody, nor is a note below the table, such as `Exported: today`.
    """
    rows = [row for row in range(header + 1, len(table.rows)) if table.rows[row] != table.rows[header]]
    people = {row: person for row in rows if (person := columns.person(table, row))}
    filled = {row: sum(map(bool, table.rows[row])) for row in people}
    last = max((row for row in people if filled[row] > 1), default=len(table.rows))

    def is_note(row: int) -> bool:
        text = max(table.rows[row], key=len)
        prose = text.startswith("#") or ":" in text or len(text.split()) > 5
        return filled[row] == 1 and row > last and (prose or not any(table.rows[row - 1]))

    return {row: person for row, person in people.items() if not is_note(row)}


def roster_path(course: Course) -> Path:
    """Return where the roster is, or would be."""
    return course.root / (course.policy.roster or "roster.csv")


def how_roster_was_read(course: Course) -> str:
    """Return a warning if names in the roster rest on a guess at its encoding, or else nothing.

    Nothing in a file tells Windows-1252's £ from Windows-1250's Ł.
    """
    path = roster_path(course)
    if not path.is_file() or CsvFile(path).encoding.startswith("utf"):
        return ""
    people = read_roster(course).people
    texts = (text for person in people for text in (person.name, person.team, *person.ids))
    accented = list(dict.fromkeys(text for text in texts if not text.isascii()))
    if not accented:
        return ""
    more = f" and {len(accented) - MAX_NAMES_SHOWN} more" if len(accented) > MAX_NAMES_SHOWN else ""
    return (
        f"{path.name} is not UTF-8, so it was read as Windows-1252 (Western European), which gives: "
        f"{'; '.join(accented[:MAX_NAMES_SHOWN])}{more}. If any of these is wrong, open it in your "
        'spreadsheet and save it as "CSV UTF-8".'
    )


def read_roster(course: Course) -> Directory:
    """Return the people on the roster: nobody, if the course has none."""
    path = roster_path(course)
    if not course.policy.roster and not path.exists():
        return Directory([])
    table = CsvFile(path)
    header = header_row(table)
    if header is None:
        raise CourseError(
            f"{path} needs a row of column names with `student_id` or `name`, and may have `team`."
        )
    people: dict[tuple[str, ...] | int, tuple[int, Person]] = {}
    for row, person in people_in(table, header, find_columns(table.rows[header])).items():
        key = tuple(map(id_key, person.ids)) or row  # rows without an ID are never one person
        first_row, first = people.setdefault(key, (row, person))
        if (squashed(first.name), squashed(first.team)) != (squashed(person.name), squashed(person.team)):
            raise CourseError(
                f"{path}: lines {table.line(first_row)} and {table.line(row)} have the same ID, "
                f"{person.ids[0]}, but another name or team. Keep one."
            )
    return Directory(person for _, person in people.values())
