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

TOTAL = "total"
_EXCUSED = {"ex", "excused", "exempt"}

Cells = dict[tuple[int, int], str]  # the new text, by row and column


@dataclass(frozen=True)
class Grade:
    """A student's result in one assignment, or their total."""

    label: str
    known_by: list[Standing]  # the student's work, which says who they are
    score: float | None
    why_none: str  # why there is no score
    excused: bool
    flags: list[str]
    absent: bool = False  # there is nothing to place, so the student claims no row


def fill_column(
    book: LmsGradeFile, column: GradeColumn, title: str, out_of: float, grades: list[Grade], summary: Summary
) -> Cells:
    """Return the column's new cells, scaled to its maximum, and note in `summary` what was done.

    `title` is what the grades are for, and `out_of` is their maximum before scaling.
    """
    rows = _grades_by_row(book, title, grades, summary)
    maximum, decimal_mark = book.maximum(column), book.decimal_mark
    if maximum and not out_of:
        raise CourseError(f"{title} has no points, so there is nothing to scale to {column.heading!r}.")
    cells, notes = {}, []
    for row, grade in rows.items():
        old = book.table.cell(row, column.index)
        if obstacle := _obstacle(book, grade, old):
            summary.leave_out(title, grade.label, obstacle)
            continue
        new, remarks = _scaled(grade.score, out_of, maximum, book.lms)
        cells[row, column.index] = new.replace(".", decimal_mark)
        remarks += [f"filled in, but {flag}" for flag in grade.flags]
        if _is_another_number(old, new):
            remarks.append(f"{old} is replaced by {cells[row, column.index]}")
        notes += [f"{title}: {grade.label}: {remark}" for remark in remarks]
    if maximum is None:
        scale = f"out of {number(out_of)}, not scaled: the file states no maximum"
    else:
        scale = f"{number(out_of)} points scaled to {number(maximum)}"
    summary.lines += [f'{title}: {len(cells)} filled in "{column.heading}", {scale}', *notes]
    return cells


def write_filled(
    book: LmsGradeFile, columns: list[GradeColumn], cells: Cells, output: Path, summary: Summary
) -> None:
    """Write a copy of `book` to `output`, with `cells` filled in.

    Canvas takes every cell that differs from today's for a change, so it gets no other grade column.
    """
    kept = None
    if book.canvas_identity:
        kept = book.canvas_identity | {column.index for column in columns}
    with replacing(output):
        write_whole(output, book.table.with_cells(cells, kept))
    summary.written = len(cells)
    if kept and len(cells) < len(book.people) * len(columns):
        summary.lines.append(
            f"Cells that were not filled are as in {book.path.name}. If you have typed in those columns in "
            "Canvas since, export it again first, or Canvas will propose to undo that."
        )
    if book.lms == MOODLE:
        summary.lines.append(MOODLE_ORDER)


def _obstacle(book: LmsGradeFile, grade: Grade, old: str) -> str:
    """Return why the grade cannot go in a cell that holds `old`, or an empty string if it can."""
    if squashed(old) in _EXCUSED:
        return f"excused in the gradebook ({old})"
    if book.lms == CANVAS and old.upper() == "N/A":
        return "N/A in Canvas, which takes no grade there: assign it to them, or post its anonymous grades"
    if grade.score is not None or (grade.excused and book.lms == CANVAS):
        return ""
    why = "excused; this file has no sign for that, so enter it yourself" if grade.excused else grade.why_none
    return f"{why}; the {old} that the gradebook has stays" if old[:1].isdigit() else why


def _scaled(score: float | None, out_of: float, maximum: float | None, lms: str) -> tuple[str, list[str]]:
    """Return a cell's text, and any remarks on it. No score gives `EX`, Canvas's sign for excused."""
    if score is None:
        return "EX", []
    if not maximum:
        return number(score), []
    points = score * maximum / out_of
    if lms == MOODLE and round(points, 2) > maximum:
        return number(maximum), [f"{number(points)} is cut to the maximum; Moodle takes no more"]
    return number(points), []


def _is_another_number(old: str, new: str) -> bool:
    """Whether the cell `old` holds a number other than `new`. `2,50` is no change from `2.5`."""
    old = old.replace(",", ".")
    trimmed = old.rstrip("0").rstrip(".") if "." in old else old
    return old[:1].isdigit() and trimmed != new


def _grades_by_row(book: LmsGradeFile, title: str, grades: list[Grade], summary: Summary) -> dict[int, Grade]:
    """Return the grade for each row that is beyond doubt one student's, and list the rest in `summary`."""
    claims, in_doubt = _claims(book, title, grades, summary)
    rows = {}
    for row, person in book.people.items():
        claimants = claims.get(person, [])
        owner = _owner(person, claimants)
        if owner:
            rows[row] = owner
        for grade in claimants:
            if grade is not owner:
                rivals = ", ".join(other.known_by[0].student_id for other in claimants if other is not grade)
                summary.leave_out(title, grade.label, f"{rivals} fits the same row of {book.path.name}")
        if not claimants and person not in in_doubt:
            ids = [*person.ids, *person.lms_ids.values()]
            summary.leave_out(title, person.name or ids[0], "not submitted: no submission fits this row")
    return rows


def _claims(
    book: LmsGradeFile, title: str, grades: list[Grade], summary: Summary
) -> tuple[dict[Person, list[Grade]], set[Person]]:
    """Return the grades that fit each person alone, and the people who are one of several that a grade fits.

    A grade that fits nobody, or several people, is listed in `summary`.
    """
    people = Directory(book.people.values())
    claims: dict[Person, list[Grade]] = defaultdict(list)
    in_doubt: set[Person] = set()
    for grade in grades:
        found = _candidates(grade, people, any_worksheet=title == TOTAL)
        if grade.absent:
            if not found:
                summary.leave_out(title, grade.label, grade.why_none)
        elif _are_one_student(found):
            for person in found:
                claims[person].append(grade)
        else:
            in_doubt.update(found)
            how = "Add" if found else "Export the gradebook with names, or add"
            mend = f"{how} a roster row with their student_id and {grade.known_by[0].student_id} as login"
            summary.leave_out(
                title, grade.label, f"{len(found) or 'no'} rows of {book.path.name} fit. {mend}"
            )
    return claims, in_doubt


def _are_one_student(people: list[Person]) -> bool:
    """Whether the rows are of exactly one student, who may be listed twice if in two sections."""
    return len({(person.name, person.ids, *person.lms_ids.values()) for person in people}) == 1


def _owner(person: Person, claimants: list[Grade]) -> Grade | None:
    """Return the grade that takes a person's row: the only claimant, or the only one with its LMS number."""
    best = [grade for grade in claimants if _has_lms_number_of(person, grade)] or claimants
    return best[0] if len(best) == 1 else None


def _candidates(grade: Grade, people: Directory, any_worksheet: bool) -> list[Person]:
    """Return the people whose grade this may be. The LMS's own number decides, where there is one.

    With `any_worksheet`, as for a total, the file may be a Moodle worksheet whose numbers are all new.
    """
    known = grade.known_by
    numbered = [s for s in known if s.receipt.lms_id and people.knows_ids_of(s.receipt.lms)]
    found = [person for standing in numbered or known for person in candidates(standing, people)]
    if not found and any_worksheet and people.knows_ids_of(MOODLE):
        unnumbered = (replace(s, receipt=replace(s.receipt, lms_id="")) for s in known)
        found = [person for standing in unnumbered for person in candidates(standing, people)]
    return list(dict.fromkeys(found))


def _has_lms_number_of(person: Person, grade: Grade) -> bool:
    return any(person.lms_ids.get(each.receipt.lms) == each.receipt.lms_id for each in grade.known_by)
