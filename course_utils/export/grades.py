"""Export grades or totals: as a plain CSV file, or in a copy of the instructor's own export from the LMS."""

from collections.abc import Sequence
from pathlib import Path

from ..course.errors import CourseError
from ..course.folder import Course
from ..gradebook.final_standings import final_standings, final_totals
from ..gradebook.lateness import untimed_work, unused_extensions
from ..gradebook.match_people import candidates
from ..gradebook.standing import Standing, Status
from ..gradebook.totals import FULL_MARKS, Total, Weights, read_weights
from ..intake.ledger import Fate, entries
from ..people.known_class import note_export, require_same_roster
from ..people.names import MOODLE, Directory
from ..people.roster import roster_path
from ..similar.groups import notice_of, similar_to, similar_work
from ..similar.phrases import handed_out
from .fill_column import TOTAL, Cells, Grade, fill_column, write_filled
from .lms_grade_file import LmsGradeFile, match_columns, named_column, undecided
from .output import TOTAL_HEADING, Summary, as_text, check_output, number, require_own_export, write_rows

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
    book = LmsGradeFile(gradebook_csv)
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


def _worksheet_assignment(book: LmsGradeFile, people: Directory, classes: dict[str, list[Standing]]) -> str:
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


def export_total(course: Course, output: Path) -> Summary:
    check_output(output, roster_path(course))
    require_own_export(output)
    weights, totals, summary = _totals(course)
    headings = ["student_id", "name", TOTAL_HEADING, "status", *map(as_text, weights.assignments), "note"]
    write_rows(output, [headings, *(_row(total, weights) for total in totals)])
    blank = [total for total in totals if total.score is None]
    summary.written = len(totals) - len(blank)
    for total in blank:
        summary.leave_out(TOTAL, total.member.label, _why_none(total))
    note_export(course, summary.written)
    return summary


def export_total_into(course: Course, gradebook_csv: Path, output: Path, column: str = "") -> Summary:
    check_output(output, gradebook_csv, roster_path(course), suffix=gradebook_csv.suffix)
    book = LmsGradeFile(gradebook_csv)
    if not column and book.lms != MOODLE:  # a column called Total is as often the LMS's own sum
        raise CourseError(
            f'Say which column of {book.path} takes the total, with --column "TITLE". Its grade columns: '
            f"{'; '.join(each.heading for each in book.columns) or 'none'}."
        )
    target = named_column(book, column, "--total") if column else book.columns[0]
    _, totals, summary = _totals(course)
    cells = fill_column(book, target, TOTAL, FULL_MARKS, [_total_grade(total) for total in totals], summary)
    write_filled(book, [target], cells, output, summary)
    note_export(course, summary.written)
    return summary


def _totals(course: Course) -> tuple[Weights, list[Total], Summary]:
    require_same_roster(course)
    handed_in, weights = course.handed_in_assignments(), read_weights(course)
    totals, whole = final_totals(course, weights), sum(weights.required.values())
    parts = [f"{name} {number(100 * weight / whole)}%" for name, weight in weights.required.items()]
    parts += [f"{name} adds up to {number(worth)}" for name, worth in weights.extra_credit.items()]
    lines = [f"The total is out of {FULL_MARKS}: {', '.join(parts)}."]
    if uncounted := [name for name in handed_in if name not in weights.assignments]:
        lines.append(f"Not in the total: {', '.join(uncounted)}.")
    for name in (name for name in weights.assignments if name not in handed_in):
        effect = "Grade it, or leave it out of c.Course.weights" if name in weights.required else "It adds 0"
        lines.append(f"Nothing has been collected for {name}. {effect}.")
    if any("not submitted" in total.waits_for.values() for total in totals):
        lines.append("Missing work leaves a total blank until you settle it: see `course adjust --help`.")
    summary = Summary(lines=lines)
    for name in (name for name in weights.assignments if name in handed_in):
        standings = [each for total in totals if (each := total.member.standings.get(name))]
        add_loose_ends(course, name, standings, summary)
    return weights, totals, summary


def _why_none(total: Total) -> str:
    return "; ".join(f"{name}: {why}" for name, why in total.waits_for.items()) or "excused from every part"


def _flags(total: Total) -> list[str]:
    return list(dict.fromkeys(flag for each in total.member.standings.values() for flag in each.flags))


def _total_grade(total: Total) -> Grade:
    member = total.member
    known_by = [member.best_known, *(each for each in member.standings.values() if each.receipt.lms_id)]
    return Grade(member.label, known_by, total.score, _why_none(total), total.excused, _flags(total))


def _row(total: Total, weights: Weights) -> list[str]:
    known, standings = total.member.best_known, total.member.standings
    parts = [standings.get(name) for name in weights.assignments]
    status = "excused" if total.excused else "waiting" if total.waits_for else "final"
    notes = [_why_none(total)] if total.waits_for else []
    notes += [f"{name}: {note}" for name, each in standings.items() for note in each.adjustments]
    return [
        as_text(known.student_id),
        as_text(known.name),
        number(total.score),
        status,
        *("" if part is None else "EX" if part.excused else number(part.score) for part in parts),
        as_text("; ".join(notes + _flags(total))),
    ]
