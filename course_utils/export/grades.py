"""Grades out: a plain CSV file, or the instructor's own export from the LMS, filled in."""

import csv
import io
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from ..course.errors import CourseError
from ..course.folder import Course
from ..course.storage import write_whole
from ..gradebook.copying.groups import similar_work
from ..gradebook.copying.handed_out import handed_out
from ..gradebook.copying.similar_to import similar_to
from ..gradebook.final_standings import final_standings
from ..gradebook.lateness import unused_extensions
from ..gradebook.match_people import candidates
from ..gradebook.standing import Standing, Status
from ..intake.ledger import Fate, entries
from ..people.names import MOODLE, Directory, Person, squashed
from ..people.roster import roster_path
from .lms_grade_file import Gradebook, GradeColumn
from .match_columns import match_columns, named_column, undecided
from .summary import Summary

HEADINGS = [
    "student_id", "name", "assignment", "score", "max_score", "status",
    "so_far", "penalty", "submitted_at", "lateness", "note", "similar_to",
]  # fmt: skip
_EXCUSED = {"ex", "excused", "exempt"}


def export_plain(course: Course, assignments: Sequence[str], output: Path) -> Summary:
    """One row for each student and assignment. `score` is empty until it is final."""
    _check_output(output, roster_path(course))
    _require_own_export(output)
    summary, text = Summary(), io.StringIO()
    writer = csv.writer(text)
    writer.writerow(HEADINGS)
    for assignment, standings in _standings(course, assignments, summary).items():
        similar = similar_to(similar_work(standings, handed_out(course.master(assignment))))
        writer.writerows(_plain_row(each, similar.get(each.student_id, [])) for each in standings)
        unfinished = [standing for standing in standings if standing.score is None]
        final, maximum = len(standings) - len(unfinished), _number(course.master(assignment).max_score)
        summary.written += final
        summary.lines.append(f"{assignment}: {final} final of {len(standings)}, out of {maximum}")
        summary.left_out += [_left_out(standing, _why(standing)) for standing in unfinished]
        _add_loose_ends(course, assignment, standings, summary)
    write_whole(output, text.getvalue())
    return summary


def export_into(
    course: Course, assignments: Sequence[str], gradebook_csv: Path, output: Path, column: str = ""
) -> Summary:
    """Copy `gradebook_csv` to `output` with the final grades filled in, and nothing else changed."""
    _check_output(output, gradebook_csv, roster_path(course), suffix=gradebook_csv.suffix)
    if not assignments:
        raise CourseError("Nothing has been handed in yet, so there are no grades to export.")
    book = Gradebook(gradebook_csv)
    people, summary = Directory(book.people.values()), Summary()
    classes = _standings(course, assignments, summary)
    if book.lms == MOODLE:  # the worksheet may be that of an assignment that was refused
        only = named_column(book, column) if column else book.columns[0]
        columns = {_worksheet_assignment(book, people, {a: classes.get(a, []) for a in assignments}): only}
    elif column and len(assignments) > 1:
        raise undecided(book, f"can take only one of {', '.join(assignments)} in the column {column!r}")
    elif column:
        columns = {assignments[0]: named_column(book, column)}
    else:
        columns = match_columns(book, list(classes), course.assignments)

    cells: dict[tuple[int, int], str] = {}
    for assignment, standings in classes.items():
        if assignment in columns:
            rows, ours = (
                _rows(book, people, assignment, standings, summary),
                course.master(assignment).max_score,
            )
            cells |= _fill(book, columns[assignment], ours, assignment, rows, summary)
            _add_loose_ends(course, assignment, standings, summary)
        else:
            how = "its own worksheet" if book.lms == MOODLE else "the ASSIGNMENT argument and --column"
            summary.lines.append(f"{assignment}: not filled, as no column fits it. To fill one, give {how}")
    summary.written = len(cells)
    write_whole(output, book.table.with_cells(cells))
    return summary


def _standings(course: Course, assignments: Sequence[str], summary: Summary) -> dict[str, list[Standing]]:
    """An assignment whose master cannot be read is listed, and does not stop the others."""
    classes, causes = {}, []
    for assignment in assignments:
        try:
            course.master(assignment)
        except CourseError as cause:
            causes.append(str(cause))
            summary.left_out.append(f"{assignment}: the whole assignment: {cause}")
        else:
            classes[assignment] = final_standings(course, assignment)
    if causes and not classes:
        raise CourseError(" ".join(causes))
    return classes


def _require_own_export(output: Path) -> None:
    """Forgetting --into must not cost the instructor their gradebook."""
    if output.is_file():
        with output.open("rb") as file:
            heading = file.readline(1000)
        if heading and b"so_far" not in heading:
            raise CourseError(
                f"{output} is not an earlier export, so it was left alone. Give -o another name; "
                f"to fill it in, run `course export --into {output} -o upload.csv`."
            )


def _worksheet_assignment(book: Gradebook, people: Directory, classes: dict[str, list[Standing]]) -> str:
    """A Moodle worksheet is for one assignment, and its participant numbers show which."""
    sent = {a: [s for s in found if s.receipt.lms == MOODLE] for a, found in classes.items()}
    fitting = [a for a, found in sent.items() if any(candidates(standing, people) for standing in found)]
    fitting = fitting or [a for a in classes if not sent[a]]
    if not fitting:
        raise CourseError(
            f"{book.path} has none of the participant numbers of {', '.join(classes)}. "
            "Download the grading worksheet of the same Moodle assignment as the submissions."
        )
    if len(fitting) > 1:
        raise CourseError(
            f"{book.path} has one grade column, which could be for {' or '.join(fitting)}. Give the "
            f"ASSIGNMENT argument, as in `course export {fitting[0]} --into {book.path.name} -o upload.csv`; "
            "--column is not needed."
        )
    return fitting[0]


def _rows(
    book: Gradebook, people: Directory, assignment: str, standings: list[Standing], summary: Summary
) -> dict[int, Standing]:
    """The standing for each row that belongs, beyond doubt, to one student. The rest is listed."""
    claims: dict[Person, list[Standing]] = defaultdict(list)
    in_doubt: set[Person] = set()
    for standing in standings:
        found = candidates(standing, people)
        if standing.status is Status.NOT_SUBMITTED:
            if not found:
                summary.left_out.append(_left_out(standing, _why(standing)))
        elif len({(person.name, person.ids, *person.lms_ids.values()) for person in found}) == 1:
            for person in found:  # a student in two sections may be listed twice
                claims[person].append(standing)
        else:
            in_doubt.update(found)
            how = "Export the gradebook with names, or add" if not found else "Add"
            why = (
                f"{len(found) or 'no'} rows of {book.path.name} fit. {how} a roster row with their student_id"
            )
            summary.left_out.append(_left_out(standing, f"{why} and {standing.student_id} as login"))
    rows = {}
    for row, person in book.people.items():
        claimants = claims.get(person, [])
        vouched = [s for s in claimants if person.lms_ids.get(s.receipt.lms) == s.receipt.lms_id]
        if len(sure := vouched or claimants) == 1:
            rows[row] = sure[0]
        for standing in claimants:
            if standing is not rows.get(row):
                rivals = ", ".join(other.student_id for other in claimants if other is not standing)
                summary.left_out.append(
                    _left_out(standing, f"{rivals} fits the same row of {book.path.name}")
                )
        if not claimants and person not in in_doubt:
            who = person.name or next(iter((*person.ids, *person.lms_ids.values())))
            summary.left_out.append(f"{assignment}: {who}: not submitted: no submission fits this row")
    return rows


def _fill(
    book: Gradebook,
    column: GradeColumn,
    ours: float,
    assignment: str,
    rows: dict[int, Standing],
    summary: Summary,
) -> dict[tuple[int, int], str]:
    theirs, mark = book.maximum(column), book.decimal_mark
    if theirs and not ours:
        raise CourseError(f"{assignment} has no points, so there is nothing to scale to {column.heading!r}.")
    cells, notes = {}, []
    for row, standing in rows.items():
        old = book.table.cell(row, column.index)
        if squashed(old) in _EXCUSED:
            summary.left_out.append(_left_out(standing, f"excused in the gradebook ({old})"))
        elif standing.score is None:
            stays = f"; the {old} that the gradebook has stays" if old[:1].isdigit() else ""
            summary.left_out.append(_left_out(standing, _why(standing) + stays))
        else:
            grade = standing.score * theirs / ours if theirs else standing.score
            if theirs and book.lms == MOODLE and round(grade, 2) > theirs:
                notes.append(
                    _left_out(standing, f"{_number(grade)} is cut to the maximum; Moodle takes no more")
                )
                grade = theirs
            cells[row, column.index] = _number(grade).replace(".", mark)
            notes += [_left_out(standing, f"filled in, but {flag}") for flag in standing.flags]
            was = old.replace(",", ".")  # `2,50` is no change from 2.5
            if old[:1].isdigit() and (was.rstrip("0").rstrip(".") if "." in was else was) != _number(grade):
                notes.append(_left_out(standing, f"{old} is replaced by {cells[row, column.index]}"))
    scale = f"{_number(ours)} points scaled to {_number(theirs)}"
    if theirs is None:
        scale = f"out of {_number(ours)}, not scaled: the file states no maximum"
    summary.lines += [f'{assignment}: {len(cells)} filled in "{column.heading}", {scale}', *notes]
    return cells


def _plain_row(standing: Standing, similar: list[str]) -> list[str]:
    time = standing.submitted_at.isoformat(" ", "seconds") if standing.submitted_at else ""
    note = "; ".join(filter(None, [standing.reason, *standing.flags]))
    who = [_as_text(text) for text in (standing.student_id, standing.name, standing.assignment)]
    result = [_number(standing.score), _number(standing.max_score), standing.status, _number(standing.so_far)]
    penalty = _number(standing.penalty if standing.items else None)
    return [
        *who,
        *result,
        penalty,
        time,
        _as_text(standing.lateness),
        _as_text(note),
        _as_text("; ".join(similar)),
    ]


def _as_text(text: str) -> str:
    """`=1+1` gives `'=1+1`, and `x;@SUM(A1)` gives `x;'@SUM(A1)`: a spreadsheet may split at semicolons."""
    pieces = " ".join(text.split()).split(";")
    return ";".join(f"'{p}" if p.lstrip(' "').startswith(tuple("=+-@＝＋－＠")) else p for p in pieces)


def _number(value: float | None) -> str:
    return "" if value is None else f"{round(value, 2) + 0.0:.2f}".rstrip("0").rstrip(".")


def _why(standing: Standing) -> str:
    return f"{standing.status}: {standing.reason}" if standing.reason else str(standing.status)


def _left_out(standing: Standing, reason: str) -> str:
    named = standing.name and standing.name != standing.student_id
    who = f"{standing.name} ({standing.student_id})" if named else standing.student_id
    return f"{standing.assignment}: {who}: {reason}"


def _add_loose_ends(course: Course, assignment: str, standings: list[Standing], summary: Summary) -> None:
    """Extensions and files that are nobody's."""
    for who in unused_extensions(standings, course, assignment):
        summary.lines.append(
            f"{assignment}: the extension for {who!r} fits no one student, so it was not applied"
        )
    found = [e for e in entries(course, assignment) if e.fate is Fate.ATTENTION and not e.student_id]
    summary.left_out += [f"{assignment}: {entry.file}: {entry.cause}" for entry in found]


def _check_output(output: Path, *inputs: Path, suffix: str = "") -> None:
    if output.is_dir():
        raise CourseError(f"{output} is a folder. Give -o the name of a file.")
    for path in inputs:
        if output.exists() and path.exists() and output.samefile(path):
            raise CourseError(f"{output} is one of the files that are read. Give -o another name.")
    if output.suffix.lower() not in ("", ".csv", ".txt", suffix.lower()):
        raise CourseError(f"The grades are written as CSV. Give -o a name such as {output.stem}.csv.")
