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
from .lms_grade_file import GradeColumn, LmsGradeFile, match_columns, named_column, undecided
from .output import TOTAL_HEADING, Summary, as_text, check_output, number, require_own_export, write_rows

HEADINGS = [
    "student_id", "name", "assignment", "score", "max_score", "status",
    "so_far", "penalty", "submitted_at", "lateness", "note", "similar_to",
]  # fmt: skip


def export_plain(course: Course, assignments: Sequence[str], output: Path) -> Summary:
    """Write a CSV file with a row for each student and assignment. `score` is empty until it is final."""
    check_output(output, roster_path(course))
    require_own_export(output)
    summary, rows = Summary(), [HEADINGS]
    for assignment, standings in _standings_by_assignment(course, assignments, summary).items():
        groups = similar_work(standings, handed_out(course.master(assignment)))
        similar = similar_to(groups)
        rows += [_plain_row(each, similar.get(each.student_id, [])) for each in standings]
        unfinished = [standing for standing in standings if standing.score is None]
        final = len(standings) - len(unfinished)
        maximum = number(course.master(assignment).max_score)
        summary.written += final
        summary.lines.append(f"{assignment}: {final} final of {len(standings)}, out of {maximum}")
        for each in unfinished:
            summary.leave_out(assignment, each.label, _why_no_score(each))
        _add_loose_ends(course, assignment, standings, summary)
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
    summary = Summary()
    classes = _standings_by_assignment(course, assignments, summary)
    columns = _columns_to_fill(course, book, assignments, classes, column)

    cells: Cells = {}
    for assignment, standings in classes.items():
        if assignment in columns:
            out_of = course.master(assignment).max_score
            grades = [_grade(each) for each in standings]
            cells |= fill_column(book, columns[assignment], assignment, out_of, grades, summary)
            _add_loose_ends(course, assignment, standings, summary)
            groups = similar_work(standings, handed_out(course.master(assignment)))
            summary.lines += notice_of(groups, assignment)
        else:
            how = "its own worksheet" if book.lms == MOODLE else "the ASSIGNMENT argument and --column"
            summary.lines.append(f"{assignment}: not filled, as no column fits it. To fill one, give {how}")
    write_filled(book, [columns[name] for name in classes if name in columns], cells, output, summary)
    note_export(course, summary.written)
    return summary


def export_total(course: Course, output: Path) -> Summary:
    """Write a CSV file with each student's one grade for all the assignments together."""
    check_output(output, roster_path(course))
    require_own_export(output)
    weights, totals, summary = _totals(course)
    headings = ["student_id", "name", TOTAL_HEADING, "status", *map(as_text, weights.assignments), "note"]
    write_rows(output, [headings, *(_total_row(total, weights) for total in totals)])
    blank = [total for total in totals if total.score is None]
    summary.written = len(totals) - len(blank)
    for total in blank:
        summary.leave_out(TOTAL, total.member.label, _why_no_total(total))
    note_export(course, summary.written)
    return summary


def export_total_into(course: Course, gradebook_csv: Path, output: Path, column: str = "") -> Summary:
    """Copy `gradebook_csv` to `output` with the final totals filled in under `column`."""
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


def _standings_by_assignment(
    course: Course, assignments: Sequence[str], summary: Summary
) -> dict[str, list[Standing]]:
    """Return each assignment's standings. An unreadable master is listed, and does not stop the others."""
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


def _columns_to_fill(
    course: Course,
    book: LmsGradeFile,
    assignments: Sequence[str],
    classes: dict[str, list[Standing]],
    column: str,
) -> dict[str, GradeColumn]:
    """Return the column for each assignment that has one. `column` is the title given with --column."""
    if book.lms == MOODLE:
        only = named_column(book, column) if column else book.columns[0]
        # The worksheet may be that of an assignment that was refused, and so is not in `classes`.
        asked_for = {name: classes.get(name, []) for name in assignments}
        return {_worksheet_assignment(book, asked_for): only}
    if not column:
        return match_columns(book, list(classes), course.assignments)
    if len(assignments) > 1:
        raise undecided(book, f"can take only one of {', '.join(assignments)} in the column {column!r}")
    return {assignments[0]: named_column(book, column)}


def _worksheet_assignment(book: LmsGradeFile, classes: dict[str, list[Standing]]) -> str:
    """Return the one assignment that a Moodle worksheet is for, as its participant numbers show."""
    people = Directory(book.people.values())
    fitting, not_from_moodle = [], []
    for assignment, standings in classes.items():
        sent = [each for each in standings if each.receipt.lms == MOODLE]
        if not sent:
            not_from_moodle.append(assignment)
        elif any(candidates(each, people) for each in sent):
            fitting.append(assignment)
    fitting = fitting or not_from_moodle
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
    return Grade(
        label=standing.label,
        known_by=[standing],
        score=standing.score,
        why_none=_why_no_score(standing),
        excused=standing.excused,
        flags=standing.flags,
        absent=standing.status is Status.NOT_SUBMITTED and not standing.settled,
    )


def _plain_row(standing: Standing, similar: list[str]) -> list[str]:
    """Return a student's cells under `HEADINGS`. `similar` names the classmates whose work is alike."""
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


def _why_no_score(standing: Standing) -> str:
    return standing.settled or ": ".join(filter(None, [standing.status, standing.reason]))


def _add_loose_ends(course: Course, assignment: str, standings: list[Standing], summary: Summary) -> None:
    """Note in `summary` lateness that could not be counted, and extensions and files that are nobody's."""
    summary.lines += untimed_work(standings, course, assignment)
    for who in unused_extensions(standings, course, assignment):
        summary.lines.append(
            f"{assignment}: the extension for {who!r} fits no one student, so it was not applied"
        )
    for entry in entries(course, assignment):
        if entry.fate is Fate.ATTENTION and not entry.student_id:
            summary.leave_out(assignment, entry.file, entry.cause)


def _totals(course: Course) -> tuple[Weights, list[Total], Summary]:
    """Return the weights, everyone's total, and a summary of how the totals are made up."""
    require_same_roster(course)
    handed_in = course.handed_in_assignments()
    weights = read_weights(course)
    totals = final_totals(course, weights)
    summary = Summary(lines=_describe_weights(weights, handed_in))
    if any("not submitted" in total.waits_for.values() for total in totals):
        summary.lines.append(
            "Missing work leaves a total blank until you settle it: see `course adjust --help`."
        )
    for name in weights.assignments:
        if name in handed_in:
            standings = [each for total in totals if (each := total.member.standings.get(name))]
            _add_loose_ends(course, name, standings, summary)
    return weights, totals, summary


def _describe_weights(weights: Weights, handed_in: Sequence[str]) -> list[str]:
    """Return lines on what the total is made of, what it leaves out, and what has not been collected."""
    whole = sum(weights.required.values())
    parts = [f"{name} {number(100 * weight / whole)}%" for name, weight in weights.required.items()]
    parts += [f"{name} adds up to {number(worth)}" for name, worth in weights.extra_credit.items()]
    lines = [f"The total is out of {FULL_MARKS}: {', '.join(parts)}."]
    if uncounted := [name for name in handed_in if name not in weights.assignments]:
        lines.append(f"Not in the total: {', '.join(uncounted)}.")
    uncollected = [name for name in weights.assignments if name not in handed_in]
    for name in uncollected:
        effect = "Grade it, or leave it out of c.Course.weights" if name in weights.required else "It adds 0"
        lines.append(f"Nothing has been collected for {name}. {effect}.")
    return lines


def _total_grade(total: Total) -> Grade:
    member = total.member
    known_by = [member.best_known, *(each for each in member.standings.values() if each.receipt.lms_id)]
    return Grade(
        member.label, known_by, total.score, _why_no_total(total), total.excused, _total_flags(total)
    )


def _total_row(total: Total, weights: Weights) -> list[str]:
    """Return a student's row in the plain file of totals."""
    known, standings = total.member.best_known, total.member.standings
    status, notes = "final", []
    if total.waits_for:
        status, notes = "waiting", [_why_no_total(total)]
    notes += [f"{name}: {note}" for name, each in standings.items() for note in each.adjustments]
    return [
        as_text(known.student_id),
        as_text(known.name),
        number(total.score),
        "excused" if total.excused else status,
        *(_score_cell(standings.get(name)) for name in weights.assignments),
        as_text("; ".join(notes + _total_flags(total))),
    ]


def _score_cell(standing: Standing | None) -> str:
    if standing is None:
        return ""
    return "EX" if standing.excused else number(standing.score)


def _why_no_total(total: Total) -> str:
    return "; ".join(f"{name}: {why}" for name, why in total.waits_for.items()) or "excused from every part"


def _total_flags(total: Total) -> list[str]:
    """Return the flags on any of the student's work, each once."""
    return list(dict.fromkeys(flag for each in total.member.standings.values() for flag in each.flags))
