"""Put grades in one column of an LMS's grade file, each in the row that is beyond doubt its student's."""

from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from ..course.errors import CourseError
from ..course.storage import write_whole
from ..gradebook.match_people import candidates
from ..gradebook.standing import Standing
from ..people.names import CANVAS, MOODLE, Directory, Person, squashed
from .lms_grade_file import GradeColumn, LmsGradeFile
from .output import MOODLE_ORDER, Summary, number, replacing

Cells = dict[tuple[int, int], str]
TOTAL = "total"
_EXCUSED = {"ex", "excused", "exempt"}


@dataclass(frozen=True)
class Grade:
    """A student's result in one assignment, or their total."""

    label: str
    known_by: list[Standing]  # their work, which says who they are
    score: float | None
    why_none: str
    excused: bool
    flags: list[str]
    absent: bool = False  # there is nothing of theirs to place, so they claim no row


def fill_column(
    book: LmsGradeFile, column: GradeColumn, title: str, ours: float, grades: list[Grade], summary: Summary
) -> Cells:
    """`title` is what the grades are for, and `ours` their maximum."""
    rows = _rows(book, title, grades, summary)
    theirs, mark = book.maximum(column), book.decimal_mark
    if theirs and not ours:
        raise CourseError(f"{title} has no points, so there is nothing to scale to {column.heading!r}.")
    cells, notes = {}, []
    for row, grade in rows.items():
        old, who = book.table.cell(row, column.index), f"{title}: {grade.label}"
        if obstacle := _obstacle(book, grade, old):
            summary.leave_out(title, grade.label, obstacle)
            continue
        new = "EX"
        if grade.score is not None:
            points = grade.score * theirs / ours if theirs else grade.score
            if theirs and book.lms == MOODLE and round(points, 2) > theirs:
                notes.append(f"{who}: {number(points)} is cut to the maximum; Moodle takes no more")
                points = theirs
            new = number(points)
        cells[row, column.index] = new.replace(".", mark)
        notes += [f"{who}: filled in, but {flag}" for flag in grade.flags]
        was = old.replace(",", ".")  # `2,50` is no change from 2.5
        if old[:1].isdigit() and (was.rstrip("0").rstrip(".") if "." in was else was) != new:
            notes.append(f"{who}: {old} is replaced by {cells[row, column.index]}")
    scale = f"{number(ours)} points scaled to {number(theirs)}"
    if theirs is None:
        scale = f"out of {number(ours)}, not scaled: the file states no maximum"
    summary.lines += [f'{title}: {len(cells)} filled in "{column.heading}", {scale}', *notes]
    return cells


def write_filled(
    book: LmsGradeFile, columns: list[GradeColumn], cells: Cells, output: Path, summary: Summary
) -> None:
    """Canvas takes every cell that differs from today's for a change, so it gets no other grade column."""
    kept = book.canvas_identity and {*book.canvas_identity, *(column.index for column in columns)}
    with replacing(output):
        write_whole(output, book.table.with_cells(cells, kept or None))
    summary.written = len(cells)
    if kept and len(cells) < len(book.people) * len(columns):
        summary.lines.append(
            f"Cells that were not filled are as in {book.path.name}. If you have typed in those columns in "
            "Canvas since, export it again first, or Canvas will propose to undo that."
        )
    if book.lms == MOODLE:
        summary.lines.append(MOODLE_ORDER)


def _obstacle(book: LmsGradeFile, grade: Grade, old: str) -> str:
    if squashed(old) in _EXCUSED:
        return f"excused in the gradebook ({old})"
    if book.lms == CANVAS and old.upper() == "N/A":
        return "N/A in Canvas, which takes no grade there: assign it to them, or post its anonymous grades"
    if grade.score is not None or (grade.excused and book.lms == CANVAS):
        return ""
    why = "excused; this file has no sign for that, so enter it yourself" if grade.excused else grade.why_none
    return why + (f"; the {old} that the gradebook has stays" if old[:1].isdigit() else "")


def _rows(book: LmsGradeFile, title: str, grades: list[Grade], summary: Summary) -> dict[int, Grade]:
    """The grade for each row that belongs, beyond doubt, to one student. The rest is listed."""
    people, file = Directory(book.people.values()), book.path.name
    claims: dict[Person, list[Grade]] = defaultdict(list)
    in_doubt: set[Person] = set()
    for grade in grades:
        found = _candidates(grade, people, any_worksheet=title == TOTAL)
        if grade.absent:
            if not found:
                summary.leave_out(title, grade.label, grade.why_none)
        elif len({(person.name, person.ids, *person.lms_ids.values()) for person in found}) == 1:
            for person in found:  # a student in two sections may be listed twice
                claims[person].append(grade)
        else:
            in_doubt.update(found)
            how = "Export the gradebook with names, or add" if not found else "Add"
            mend = f"{how} a roster row with their student_id and {grade.known_by[0].student_id} as login"
            summary.leave_out(title, grade.label, f"{len(found) or 'no'} rows of {file} fit. {mend}")
    rows = {}
    for row, person in book.people.items():
        claimants = claims.get(person, [])
        vouched = [g for g in claimants if any(_vouches(person, standing) for standing in g.known_by)]
        if len(sure := vouched or claimants) == 1:
            rows[row] = sure[0]
        for grade in claimants:
            if grade is not rows.get(row):
                rivals = ", ".join(other.known_by[0].student_id for other in claimants if other is not grade)
                summary.leave_out(title, grade.label, f"{rivals} fits the same row of {file}")
        if not claimants and person not in in_doubt:
            who = person.name or next(iter((*person.ids, *person.lms_ids.values())))
            summary.leave_out(title, who, "not submitted: no submission fits this row")
    return rows


def _candidates(grade: Grade, people: Directory, any_worksheet: bool) -> list[Person]:
    """The LMS's own number decides. A total may go to a Moodle worksheet whose numbers are all new to us."""
    known = grade.known_by
    numbered = [s for s in known if s.receipt.lms_id and people.knows_ids_of(s.receipt.lms)]
    found = [person for standing in numbered or known for person in candidates(standing, people)]
    if not found and any_worksheet and people.knows_ids_of(MOODLE):
        unnumbered = (replace(s, receipt=replace(s.receipt, lms_id="")) for s in known)
        found = [person for standing in unnumbered for person in candidates(standing, people)]
    return list(dict.fromkeys(found))


def _vouches(person: Person, standing: Standing) -> bool:
    return person.lms_ids.get(standing.receipt.lms) == standing.receipt.lms_id
