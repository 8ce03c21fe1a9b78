"""One grade for all the assignments together: as a plain CSV file, or in a column of the LMS's own."""

from pathlib import Path

from ..course.errors import CourseError
from ..course.folder import Course
from ..course.weights import FULL_MARKS, Weights, read_weights
from ..gradebook.final_standings import final_totals
from ..gradebook.totals import Total
from ..people.known_class import note_export, require_same_roster
from ..people.names import MOODLE
from ..people.roster import roster_path
from .fill_column import TOTAL, Grade, fill_column, write_filled
from .grades import add_loose_ends
from .lms_grade_file import Gradebook
from .match_columns import named_column
from .output_file import TOTAL_HEADING, as_text, check_output, number, require_own_export, write_rows
from .summary import Summary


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
    book = Gradebook(gradebook_csv)
    if not column and book.lms != MOODLE:  # a column called Total is as often the LMS's own sum
        raise CourseError(
            f'Say which column of {book.path} takes the total, with --column "TITLE". Its grade columns: '
            f"{'; '.join(each.heading for each in book.columns) or 'none'}."
        )
    target = named_column(book, column, "--total") if column else book.columns[0]
    _, totals, summary = _totals(course)
    cells = fill_column(book, target, TOTAL, FULL_MARKS, [_grade(total) for total in totals], summary)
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


def _grade(total: Total) -> Grade:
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
