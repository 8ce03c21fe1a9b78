"""Grades out: a plain CSV file, or the instructor's own export from the LMS, filled in."""

from collections.abc import Sequence
from pathlib import Path

from ..course.errors import CourseError
from ..course.folder import Course
from ..gradebook.copying.groups import similar_work
from ..gradebook.copying.handed_out import handed_out
from ..gradebook.copying.similar_to import notice_of, similar_to
from ..gradebook.final_standings import final_standings
from ..gradebook.lateness import untimed_work, unused_extensions
from ..gradebook.match_people import candidates
from ..gradebook.standing import Standing, Status
from ..intake.ledger import Fate, entries
from ..people.known_class import note_export, require_same_roster
from ..people.names import MOODLE, Directory
from ..people.roster import roster_path
from .fill_column import Cells, Grade, fill_column, write_filled
from .lms_grade_file import Gradebook
from .match_columns import match_columns, named_column, undecided
from .output_file import as_text, check_output, number, require_own_export, write_rows
from .summary import Summary

HEADINGS = [
    "student_id", "name", "assignment", "score", "max_score", "status",
    "so_far", "penalty", "submitted_at", "lateness", "note", "similar_to",
]  # fmt: skip


def export_plain(course: Course, assignments: Sequence[str], output: Path) -> Summary:
    """One row for each student and assignment. `score` is empty until it is final."""
    check_output(output, roster_path(course))
    require_own_export(output)
    summary, rows = Summary(), [HEADINGS]
    for assignment, standings in _standings(course, assignments, summary).items():
        groups = similar_work(standings, handed_out(course.master(assignment)))
        similar = similar_to(groups)
        rows += [_plain_row(each, similar.get(each.student_id, [])) for each in standings]
        unfinished = [standing for standing in standings if standing.score is None]
        final, maximum = len(standings) - len(unfinished), number(course.master(assignment).max_score)
        summary.written += final
        summary.lines.append(f"{assignment}: {final} final of {len(standings)}, out of {maximum}")
        for each in unfinished:
            summary.leave_out(assignment, each.label, _why(each))
        add_loose_ends(course, assignment, standings, summary)
        summary.lines += notice_of(groups, assignment)
    write_rows(output, rows)
    note_export(course, summary.written)
    return summary


def export_into(
    course: Course, assignments: Sequence[str], gradebook_csv: Path, output: Path, column: str = ""
) -> Summary:
    """Copy `gradebook_csv` to `output` with the final grades filled in."""
    check_output(output, gradebook_csv, roster_path(course), suffix=gradebook_csv.suffix)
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

    cells: Cells = {}
    for assignment, standings in classes.items():
        if assignment in columns:
            ours, grades = course.master(assignment).max_score, [_grade(each) for each in standings]
            cells |= fill_column(book, columns[assignment], assignment, ours, grades, summary)
            add_loose_ends(course, assignment, standings, summary)
            groups = similar_work(standings, handed_out(course.master(assignment)))
            summary.lines += notice_of(groups, assignment)
        else:
            how = "its own worksheet" if book.lms == MOODLE else "the ASSIGNMENT argument and --column"
            summary.lines.append(f"{assignment}: not filled, as no column fits it. To fill one, give {how}")
    write_filled(book, [columns[name] for name in classes if name in columns], cells, output, summary)
    note_export(course, summary.written)
    return summary


def _standings(course: Course, assignments: Sequence[str], summary: Summary) -> dict[str, list[Standing]]:
    """An assignment whose master cannot be read is listed, and does not stop the others."""
    require_same_roster(course)
    classes, causes = {}, []
    for assignment in assignments:
        try:
            course.master(assignment)
        except CourseError as cause:
            causes.append(str(cause))
            summary.leave_out(assignment, "the whole assignment", str(cause))
        else:
            classes[assignment] = final_standings(course, assignment)
    if causes and not classes:
        raise CourseError(" ".join(causes))
    return classes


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


def _grade(standing: Standing) -> Grade:
    absent = standing.status is Status.NOT_SUBMITTED and not standing.settled
    result = (standing.score, _why(standing), standing.excused, standing.flags)
    return Grade(standing.label, [standing], *result, absent)


def _plain_row(standing: Standing, similar: list[str]) -> list[str]:
    time = standing.submitted_at.isoformat(" ", "seconds") if standing.submitted_at else ""
    note = "; ".join(filter(None, [standing.reason, *standing.adjustments, *standing.flags]))
    return [
        *map(as_text, (standing.student_id, standing.name, standing.assignment)),
        number(standing.score),
        number(standing.max_score),
        standing.settled or standing.status,
        number(standing.so_far),
        number(standing.penalty if standing.items else None),
        time,
        *map(as_text, (standing.lateness, note, "; ".join(similar))),
    ]


def _why(standing: Standing) -> str:
    return standing.settled or ": ".join(filter(None, [standing.status, standing.reason]))


def add_loose_ends(course: Course, assignment: str, standings: list[Standing], summary: Summary) -> None:
    """Lateness that could not be counted, and extensions and files that are nobody's."""
    summary.lines += untimed_work(standings, course, assignment)
    for who in unused_extensions(standings, course, assignment):
        summary.lines.append(
            f"{assignment}: the extension for {who!r} fits no one student, so it was not applied"
        )
    for entry in entries(course, assignment):
        if entry.fate is Fate.ATTENTION and not entry.student_id:
            summary.leave_out(assignment, entry.file, entry.cause)
