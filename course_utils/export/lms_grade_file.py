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
_EXACT, _ALL_WORDS, _SOME_WORDS, _A_HINT = 4, 3, 2, 1


@dataclass(frozen=True)
class GradeColumn:
    index: int
    heading: str
    title: str
    maximum: str = ""  # as written; empty if the file does not say
    refusal: str = ""  # why it cannot take points


class LmsGradeFile:
    def __init__(self, path: Path) -> None:
        self.path, self.table = path, CsvFile(path)
        worksheet = self.table.header(lambda row: _moodle_identifier(row) is not None)
        header = header_row(self.table) if worksheet is None else worksheet
        if header is None:
            header = self._above_participants()
        self._header, self.headings = header, self.table.rows[header]
        who = find_columns(self.headings)
        self.lms, self.columns = self._grade_columns(who)
        self.people = self._participants(who) if self.lms == MOODLE else people_in(self.table, header, who)
        keys = [squashed(heading) for heading in self.headings]
        # The columns by which Canvas knows a student end with Section. Empty for any other file.
        is_canvas = self.lms == CANVAS and "section" in keys and "id" in keys
        self.canvas_identity = (
            {*range(keys.index("section") + 1), *who.ids, *who.names} if is_canvas else set()
        )
        if not self.people:
            raise CourseError(f"{path} lists no students.")

    @property
    def decimal_mark(self) -> str:
        """`,` if the file has a number such as `20,00`, or has no decimals and is split by semicolons."""
        cells = [self.table.cell(row, column.index) for row in self.people for column in self.columns]
        numbers = [column.maximum for column in self.columns] + cells
        marks = (found[1] for text in numbers if (found := re.fullmatch(r"\d+([.,])(\d\d?|\d{4,})", text)))
        return next(marks, "," if self.table.separator == ";" else ".")

    def maximum(self, column: GradeColumn) -> float | None:
        """`20,00` gives 20 and `1.000,5` gives 1000.5. `1.000` could be 1 or 1000, so is refused."""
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
        return any(re.search(r"\d", self.table.cell(row, column.index)) for row in self.people)

    def _grade_columns(self, who: Columns) -> tuple[str, list[GradeColumn]]:
        headings = [(at, text) for at, text in enumerate(self.headings) if 0 < len(text) < 1000]
        if found := [(at, m) for at, text in headings if (m := _BLACKBOARD.fullmatch(text))]:
            return BLACKBOARD, [_blackboard_column(at, m) for at, m in found if m["max"][0].isdigit()]
        if found := [(at, m) for at, text in headings if (m := _BRIGHTSPACE.fullmatch(text))]:
            return BRIGHTSPACE, [GradeColumn(at, m[0], m["title"], m["max"] or "") for at, m in found]
        if column := self._moodle_column():
            return MOODLE, [column]
        points = self.table.header(lambda row: any(squashed(cell) == "pointspossible" for cell in row))
        if CANVAS in who.lms_ids and points is None:
            raise CourseError(f"{self.path} has no Points Possible row. Export it from Canvas again.")
        taken = {*who.ids, *who.names, who.team}
        maxima = self._points_row(who) if points is None else points
        columns = [
            GradeColumn(at, text, text, "" if maxima is None else self.table.cell(maxima, at))
            for at, text in headings
            if at not in taken and squashed(text) not in _NOT_GRADES
        ]
        if points is None:
            return "", columns
        titled = [replace(c, title=m["title"]) if (m := _CANVAS.fullmatch(c.title)) else c for c in columns]
        return CANVAS, [c for c in titled if c.title != c.heading or re.match(r"\d", c.maximum)]

    def _points_row(self, who: Columns) -> int | None:
        """Google Classroom's `Points,,,20`, or the like in an instructor's own sheet."""
        for row in range(self._header + 1, len(self.table.rows)):
            if not who.person(self.table, row) and POINTS_ROWS & set(map(squashed, self.table.rows[row])):
                return row
        return None

    def _moodle_column(self) -> GradeColumn | None:
        """In any language the grade stands before its maximum: `Bewertung`, then `20,00` in every row."""
        rows = list(self._participant_ids())
        keys = [squashed(heading) for heading in self.headings]
        if not rows:
            return None
        if "scale" in keys and "grade" in keys:
            return GradeColumn(
                keys.index("grade"), "Grade", "", refusal="takes words from a scale, not points"
            )
        values = [{self.table.cell(row, at) for row in rows} - {""} for at in range(len(keys))]
        if "grade" in keys and "maximumgrade" in keys:
            grade, maximum = keys.index("grade"), keys.index("maximumgrade")
        else:
            alike = [at for at, v in enumerate(values) if len(v) == 1 and re.fullmatch(r"\d+[.,]\d+", min(v))]
            word = {squashed(self.table.cell(row, self._identifier()).rstrip("0123456789")) for row in rows}
            if not alike or alike[-1] < 3 or len(keys) < alike[-1] + 3 or len(word) > 1:
                return None
            grade, maximum = alike[-1] - 1, alike[-1]
        if len({re.sub(r"[.,]0*$", "", text) for text in values[maximum]}) > 1:
            raise CourseError(f"{self.path}: {self.headings[maximum]!r} is not the same in every row.")
        return GradeColumn(grade, self.headings[grade], self.path.stem, min(values[maximum], default=""))

    def _identifier(self) -> int:
        return _moodle_identifier(self.headings) or next(at for at, text in enumerate(self.headings) if text)

    def _participant_ids(self) -> dict[int, str]:
        rows, column = range(self._header + 1, len(self.table.rows)), self._identifier()
        return {row: m[1] for row in rows if (m := _PARTICIPANT.fullmatch(self.table.cell(row, column)))}

    def _participants(self, who: Columns) -> dict[int, Person]:
        ids = [at for at in who.ids if at != self._identifier()]
        who = replace(who, ids=ids)
        people = {}
        for row, number in self._participant_ids().items():
            person = who.person(self.table, row) or Person("", ())
            people[row] = replace(person, lms_ids={MOODLE: number})
        return people

    def _above_participants(self) -> int:
        """Headings in a language that we do not know are the row above `Deelnemer 12,...`."""
        first = self.table.header(lambda row: len(row) > 5 and bool(_PARTICIPANT.fullmatch(row[0])))
        if not first:
            raise CourseError(
                f"{self.path} has no row of column names that says who is who, such as Student, Username or "
                "Identifier. Give the file as the LMS exported it."
            )
        return first - 1


def _moodle_identifier(row: Row) -> int | None:
    keys = [squashed(cell) for cell in row]
    return next((at for at, key in enumerate(keys) if key in _MOODLE_ID and "grade" in keys), None)


def _blackboard_column(index: int, found: re.Match[str]) -> GradeColumn:
    shown = squashed(found["shown"])
    refusal = "" if shown in ("", "score", "percentage") else "does not take points; set its display to Score"
    maximum = "100" if shown == "percentage" else found["max"]
    return GradeColumn(index, found[0], found["title"].strip(" _"), maximum, refusal)


def match_columns(
    book: LmsGradeFile, assignments: Sequence[str], everything: Sequence[str]
) -> dict[str, GradeColumn]:
    """An assignment that no title fits is left out. `everything` is all of the course's assignments."""
    fits = {(a, c): likeness(a, c.title, everything) for a in everything for c in book.columns}
    best_use = {c: max(fits[a, c] for a in everything) for c in book.columns}
    matched: dict[str, GradeColumn] = {}
    for assignment in assignments:
        own = {c: fits[assignment, c] for c in book.columns if fits[assignment, c] == best_use[c] > (0, 0)}
        best = [column for column, fit in own.items() if fit == max(own.values())]
        if len(best) > 1 or (best and best[0] in matched.values()):
            raise undecided(
                book, f"has more than one column, or one shared column, that could be {assignment}"
            )
        if best and own[best[0]][0] == _A_HINT and book.has_grades(best[0]):
            raise undecided(book, f"has grades under {best[0].title!r}, which may or may not be {assignment}")
        if best:
            matched[assignment] = best[0]
    if not matched:
        raise undecided(book, f"has no column whose title fits {', '.join(assignments)}")
    return matched


def named_column(book: LmsGradeFile, wanted: str, what: str = "ASSIGNMENT") -> GradeColumn:
    """By its heading, else its title, else whole words of it: `lab 2` finds `Lab 2: Trees (8)`."""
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
    listed = "; ".join(column.heading for column in book.columns) or "none"
    return CourseError(
        f"{book.path} {problem}. Its grade columns: {listed}. Give the {what} argument and --column, "
        f'as in `course export {what} --into {book.path.name} --column "TITLE" -o upload.csv`.'
    )


def likeness(assignment: str, title: str, everything: Sequence[str]) -> tuple[int, int]:
    """How well the words agree, and then whether the number does.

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
    telling = own.difference(*(_terms(other)[0] for other in everything if other != assignment))
    if own and own <= said:
        return _ALL_WORDS, int(same_number)
    if (telling and telling <= said) or (same_number and own & said):
        return _SOME_WORDS, same_number + 2 * bool(telling & said)
    return (_A_HINT, 1) if same_number or telling & said else (0, 0)


def _terms(text: str) -> tuple[set[str], set[int]]:
    """`The colours of lab02` gives the words `color` and `lab`, and the number 2."""
    pieces = [piece for word in words(text) for piece in re.findall(r"[0-9]+|[^0-9]+", word)]
    names = {
        piece.replace("our", "or").removesuffix("s")
        for piece in pieces
        if not piece.isascii() or not piece.isdigit()
    }
    return names - _SMALL_WORDS, {int(piece) for piece in pieces if piece.isascii() and piece.isdigit()}


def _spaced(text: str) -> str:
    return f" {' '.join(words(text))} "
