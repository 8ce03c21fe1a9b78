"""The grade file that an instructor exported from an LMS: its people, and which column takes which grades."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..course.errors import CourseError
from ..people.csv_file import CsvFile
from ..people.names import BLACKBOARD, BRIGHTSPACE, CANVAS, MOODLE, Person, squashed, words
from ..people.roster import POINTS_ROWS, Columns, find_columns, header_row, people_in
from ..student.tables.delimited import Row

_CANVAS = re.compile(r"(?P<title>.+?)[ _]?\(\d+\)")  # `Lab 2 (8)`
_BLACKBOARD = re.compile(  # `Lab 2 [Total Pts: 20 Score] |7`
    r"(?i)(?P<title>.*?)\[Total.?Pts:[ _]*(?P<max>(?:up.to.)?[\d.,]+)(?P<shown>[^\]]*)\].*"
)
_BRIGHTSPACE = re.compile(  # `Lab 2 Points Grade <Numeric MaxPoints:20>`
    r"(?i)(?P<title>.+?)[ _]Points[ _]Grade(?:.*?Max.?Points:[ _]*(?P<max>[\d.,]+).*|[ _]*<.*)?"
)
_PARTICIPANT = re.compile(r"[^\W\d][^\d@]{2,30}?(\d+)")  # `Participant 12`, `Teilnehmer/in12`
_MOODLE_ID = {"identifier", "id", "identifiant", "identificador", "identificativo"}
_NOT_GRADES = {"section", "status", "endoflineindicator", "lastaccess", "availability"}
_SMALL_WORDS = {"by", "from", "of", "the", "and", "to", "a", "in", "for", "with"}
_OTHER_WORK = {"quiz", "exam", "test", "midterm", "survey", "discussion", "reading", "total", "attendance"}
_EXACT, _ALL_WORDS, _SOME_WORDS, _A_HINT = 4, 3, 2, 1  # how well a title's words fit an assignment


@dataclass(frozen=True)
class GradeColumn:
    """A column of an LMS's file that is meant for grades."""

    index: int
    heading: str
    title: str  # the heading without what the LMS adds to it
    maximum: str = ""  # as written; empty if the file does not say
    refusal: str = ""  # why it cannot take points


class LmsGradeFile:
    """A gradebook from Canvas, Moodle, Blackboard or Brightspace, or an instructor's own sheet."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.table = CsvFile(path)
        self._header = self._find_header()
        self.headings = self.table.rows[self._header]
        self._keys = [squashed(heading) for heading in self.headings]
        who = find_columns(self.headings)
        self.lms, self.columns = self._grade_columns(who)  # `lms` is empty for any other sheet
        if self.lms == MOODLE:
            self.people = self._participants(who)  # by row
        else:
            self.people = people_in(self.table, self._header, who)
        self.canvas_identity = self._canvas_identity(who)
        if not self.people:
            raise CourseError(f"{path} lists no students.")

    @property
    def decimal_mark(self) -> str:
        """The file's decimal mark: `,` if it has a number like `20,00`, or semicolons and no decimals."""
        cells = [self.table.cell(row, column.index) for row in self.people for column in self.columns]
        numbers = [column.maximum for column in self.columns] + cells
        marks = (found[1] for text in numbers if (found := re.fullmatch(r"\d+([.,])(\d\d?|\d{4,})", text)))
        return next(marks, "," if self.table.separator == ";" else ".")

    def maximum(self, column: GradeColumn) -> float | None:
        """Return the column's maximum, or None if the file states none. Refuse a column that is unusable.

        `20,00` gives 20 and `1.000,5` gives 1000.5. `1.000` could be 1 or 1000, so is refused.
        """
        text = re.sub(r"[\s']", "", column.maximum)
        if column.refusal:
            raise CourseError(f"{self.path}: the column {column.heading!r} {column.refusal}.")
        if not text and self.lms not in (CANVAS, MOODLE):  # those two always state one
            return None
        if self.lms == BLACKBOARD and re.fullmatch(r"\d{1,3}(,\d{3})+", text):
            text = text.replace(",", "")
        found = re.fullmatch(r"(\d+|\d{1,3}(?:[.,]\d{3})+)(?:[.,](\d+))?", text)
        doubtful = self.lms != MOODLE and re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", text)
        value = float(f"{re.sub('[.,]', '', found[1])}.{found[2] or 0}") if found and not doubtful else 0
        if not value:
            raise CourseError(
                f"{self.path}: the maximum of {column.heading!r} is {column.maximum!r}, to which grades "
                "cannot be scaled. Make it a plain number above zero, such as 100."
            )
        return value

    def has_grades(self, column: GradeColumn) -> bool:
        """Whether any student has a number in the column."""
        return any(re.search(r"\d", self.table.cell(row, column.index)) for row in self.people)

    def _find_header(self) -> int:
        """Return the row of headings. In an unknown language, that is the row above `Deelnemer 12,...`."""
        header = self.table.header(lambda row: _moodle_identifier(row) is not None)
        if header is None:
            header = header_row(self.table)
        if header is not None:
            return header
        first_participant = self.table.header(
            lambda row: len(row) > 5 and bool(_PARTICIPANT.fullmatch(row[0]))
        )
        if not first_participant:
            raise CourseError(
                f"{self.path} has no row of column names that says who is who, such as Student, Username or "
                "Identifier. Give the file as the LMS exported it."
            )
        return first_participant - 1

    def _grade_columns(self, who: Columns) -> tuple[str, list[GradeColumn]]:
        """Return which LMS wrote the file, as its headings show, and the file's grade columns."""
        headings = {at: text for at, text in enumerate(self.headings) if 0 < len(text) < 1000}
        if found := _matching(_BLACKBOARD, headings):
            return BLACKBOARD, [_blackboard_column(at, m) for at, m in found if m["max"][0].isdigit()]
        if found := _matching(_BRIGHTSPACE, headings):
            return BRIGHTSPACE, [GradeColumn(at, m[0], m["title"], m["max"] or "") for at, m in found]
        if column := self._moodle_column():
            return MOODLE, [column]
        points = self.table.header(lambda row: any(squashed(cell) == "pointspossible" for cell in row))
        if points is not None:
            return CANVAS, _canvas_columns(self._other_columns(headings, who, points))
        if CANVAS in who.lms_ids:
            raise CourseError(f"{self.path} has no Points Possible row. Export it from Canvas again.")
        return "", self._other_columns(headings, who, self._points_row(who))

    def _other_columns(
        self, headings: dict[int, str], who: Columns, points_row: int | None
    ) -> list[GradeColumn]:
        """Return the columns that do not describe the student, each with its maximum from `points_row`."""
        taken = {*who.ids, *who.names, who.team}
        return [
            GradeColumn(at, text, text, "" if points_row is None else self.table.cell(points_row, at))
            for at, text in headings.items()
            if at not in taken and squashed(text) not in _NOT_GRADES
        ]

    def _canvas_identity(self, who: Columns) -> set[int]:
        """Return the columns by which Canvas knows a student, up to Section. Other files have none."""
        if self.lms == CANVAS and "section" in self._keys and "id" in self._keys:
            return {*range(self._keys.index("section") + 1), *who.ids, *who.names}
        return set()

    def _points_row(self, who: Columns) -> int | None:
        """Return any row of maxima: Google Classroom's `Points,,,20`, or the like in another sheet."""
        for row in range(self._header + 1, len(self.table.rows)):
            if not who.person(self.table, row) and POINTS_ROWS & set(map(squashed, self.table.rows[row])):
                return row
        return None

    def _moodle_column(self) -> GradeColumn | None:
        """Return the one grade column of a Moodle worksheet, or None if the file is not a worksheet."""
        rows, keys = list(self._participant_ids()), self._keys
        if not rows:
            return None
        if "scale" in keys and "grade" in keys:
            refusal = "takes words from a scale, not points"
            return GradeColumn(keys.index("grade"), "Grade", "", refusal=refusal)
        if "grade" in keys and "maximumgrade" in keys:
            grade, maximum = keys.index("grade"), keys.index("maximumgrade")
        elif translated := self._translated_maximum(rows):
            # In any language, the grade stands before its maximum.
            grade, maximum = translated - 1, translated
        else:
            return None
        maxima = self._values(maximum, rows)
        if len({re.sub(r"[.,]0*$", "", text) for text in maxima}) > 1:
            raise CourseError(f"{self.path}: {self.headings[maximum]!r} is not the same in every row.")
        return GradeColumn(grade, self.headings[grade], self.path.stem, min(maxima, default=""))

    def _translated_maximum(self, rows: list[int]) -> int | None:
        """Return the column of maxima in a worksheet that is not in English, or None if there is none.

        That is the last column with the same number, such as `20,00`, in every row. There must be at least
        three columns before it and two after, and one word, such as `Teilnehmer/in`, in every identifier.
        """
        identifier, width = self._identifier(), len(self.headings)
        prefixes = {squashed(self.table.cell(row, identifier).rstrip("0123456789")) for row in rows}
        constant = [at for at in range(width) if _is_constant_decimal(self._values(at, rows))]
        if constant and 3 <= constant[-1] < width - 2 and len(prefixes) == 1:
            return constant[-1]
        return None

    def _values(self, column: int, rows: list[int]) -> set[str]:
        return {self.table.cell(row, column) for row in rows} - {""}

    def _identifier(self) -> int:
        """Return the column that holds `Participant 12` in a Moodle worksheet: by name, or else the first."""
        return _moodle_identifier(self.headings) or next(at for at, text in enumerate(self.headings) if text)

    def _participant_ids(self) -> dict[int, str]:
        """Return Moodle's participant numbers, by row."""
        rows = range(self._header + 1, len(self.table.rows))
        column = self._identifier()
        return {row: m[1] for row in rows if (m := _PARTICIPANT.fullmatch(self.table.cell(row, column)))}

    def _participants(self, who: Columns) -> dict[int, Person]:
        """Return the people in a Moodle worksheet by row, each with their participant number."""
        ids = [at for at in who.ids if at != self._identifier()]
        who = replace(who, ids=ids)
        people = {}
        for row, number in self._participant_ids().items():
            person = who.person(self.table, row) or Person("", ())
            people[row] = replace(person, lms_ids={MOODLE: number})
        return people


def match_columns(
    book: LmsGradeFile, assignments: Sequence[str], everything: Sequence[str]
) -> dict[str, GradeColumn]:
    """Return the column whose title best fits each assignment. A doubt stops the export.

    An assignment that no title fits is left out. `everything` is all of the course's assignments.
    """
    fits = {(a, c): likeness(a, c.title, everything) for a in everything for c in book.columns}
    best_use = {c: max(fits[a, c] for a in everything) for c in book.columns}
    matched: dict[str, GradeColumn] = {}
    for assignment in assignments:
        # The columns that fit this assignment, and fit no other assignment better.
        own = {c: fits[assignment, c] for c in book.columns if fits[assignment, c] == best_use[c] > (0, 0)}
        if not own:
            continue
        column, *tied = [c for c, fit in own.items() if fit == max(own.values())]
        if tied or column in matched.values():
            raise undecided(
                book, f"has more than one column, or one shared column, that could be {assignment}"
            )
        if own[column][0] == _A_HINT and book.has_grades(column):
            raise undecided(book, f"has grades under {column.title!r}, which may or may not be {assignment}")
        matched[assignment] = column
    if not matched:
        raise undecided(book, f"has no column whose title fits {', '.join(assignments)}")
    return matched


def named_column(book: LmsGradeFile, wanted: str, what: str = "ASSIGNMENT") -> GradeColumn:
    """Return the one column called `wanted`: by heading, else by title, else by whole words of a heading.

    `lab 2` finds `Lab 2: Trees (8)`. `what` is the argument that an error message tells the user to give.
    """
    key = squashed(wanted)
    found = (
        [column for column in book.columns if squashed(column.heading) == key]
        or [column for column in book.columns if squashed(column.title) == key]
        or [column for column in book.columns if _spaced(wanted) in _spaced(column.heading)]
    )
    if len(found) != 1:
        raise undecided(
            book, f"has {'more than one' if found else 'no'} grade column called {wanted!r}", what
        )
    return found[0]


def undecided(book: LmsGradeFile, problem: str, what: str = "ASSIGNMENT") -> CourseError:
    """Return an error that states `problem`, lists the grade columns, and says how to name one."""
    listed = "; ".join(column.heading for column in book.columns) or "none"
    return CourseError(
        f"{book.path} {problem}. Its grade columns: {listed}. Give the {what} argument and --column, "
        f'as in `course export {what} --into {book.path.name} --column "TITLE" -o upload.csv`.'
    )


def likeness(assignment: str, title: str, everything: Sequence[str]) -> tuple[int, int]:
    """Return how well a title fits an assignment: a rank for the words, then a tie-break for the number.

    >>> [likeness("02_trees", title, ["02_trees"]) for title in ("Week 6 trees", "Lab 2", "Quiz 2")]
    [(3, 0), (1, 1), (0, 0)]
    """
    if squashed(title) == squashed(assignment):
        return _EXACT, 1
    own, numbers = _terms(assignment)
    said, said_numbers = _terms(re.sub(r"(?i)\b(week|wk|unit|module|chapter)[\s_]*\d+", " ", title))
    if (said - own) & _OTHER_WORK:
        return 0, 0
    same_number = bool(numbers & said_numbers)
    # The words that are in no other assignment's name.
    telling = own.difference(*(_terms(other)[0] for other in everything if other != assignment))
    if own and own <= said:
        return _ALL_WORDS, int(same_number)
    if (telling and telling <= said) or (same_number and own & said):
        return _SOME_WORDS, (2 if telling & said else 0) + int(same_number)
    return (_A_HINT, 1) if same_number or telling & said else (0, 0)


def _terms(text: str) -> tuple[set[str], set[int]]:
    """Return the words and the numbers in a title: `The colours of lab02` gives `color` and `lab`, and 2."""
    pieces = [piece for word in words(text) for piece in re.findall(r"[0-9]+|[^0-9]+", word)]
    digits = {piece for piece in pieces if piece.isascii() and piece.isdigit()}
    names = {piece.replace("our", "or").removesuffix("s") for piece in pieces if piece not in digits}
    return names - _SMALL_WORDS, set(map(int, digits))


def _spaced(text: str) -> str:
    """Return the words with a space on each side, so that `in` finds only whole words."""
    return f" {' '.join(words(text))} "


def _matching(pattern: re.Pattern[str], headings: dict[int, str]) -> list[tuple[int, re.Match[str]]]:
    return [(at, found) for at, text in headings.items() if (found := pattern.fullmatch(text))]


def _blackboard_column(index: int, found: re.Match[str]) -> GradeColumn:
    """Return the column that a Blackboard heading describes. One shown as a percentage is out of 100."""
    shown = squashed(found["shown"])
    refusal = "" if shown in ("", "score", "percentage") else "does not take points; set its display to Score"
    maximum = "100" if shown == "percentage" else found["max"]
    return GradeColumn(index, found[0], found["title"].strip(" _"), maximum, refusal)


def _canvas_columns(columns: list[GradeColumn]) -> list[GradeColumn]:
    """Return the columns that are assignments: those headed like `Lab 2 (8)`, or with a number as maximum."""
    assignments = []
    for column in columns:
        if found := _CANVAS.fullmatch(column.heading):
            assignments.append(replace(column, title=found["title"]))
        elif re.match(r"\d", column.maximum):
            assignments.append(column)
    return assignments


def _moodle_identifier(row: Row) -> int | None:
    """Return where Moodle's Identifier is in a row of headings that also has Grade, or else None."""
    keys = [squashed(cell) for cell in row]
    return next((at for at, key in enumerate(keys) if key in _MOODLE_ID and "grade" in keys), None)


def _is_constant_decimal(values: set[str]) -> bool:
    return len(values) == 1 and bool(re.fullmatch(r"\d+[.,]\d+", min(values)))
