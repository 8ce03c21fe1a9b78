"""The one place where grades are worked out. Feedback, the class report and export all start here."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from ..course.errors import CourseError, Unreadable
from ..course.folder import Course
from ..intake.find_notebook import first_bytes, submitted_files
from ..intake.ledger import Attempt, Fate, FileKind, Ledger, read_ledger, read_receipt, unfinished_path
from ..intake.submission import read_cells
from .adjustments import with_adjustments
from .decisions import earlier_marks
from .grader_record import Record, Scored
from .lateness import due_date, submitted_at, with_extensions, with_penalties
from .match_people import with_people
from .reading import AssignmentRows, stored
from .stamps import Stamper, read_seals, seal
from .standing import Item, Standing, Status, with_items
from .teams import with_teams
from .ticks import rubric_remarks
from .totals import Total, Weights, members_of, total_of


def final_standings(course: Course, assignment: str) -> list[Standing]:
    """Return the standing of each student who handed in, is on the roster or is in a team that handed in.

    They are sorted by id.
    """
    if unfinished_path(course, assignment).exists():
        raise CourseError(
            f"A download is only partly collected. Run `course grade {assignment}` to finish it."
        )
    ledger = read_ledger(course, assignment)
    with stored(course, assignment) as rows:
        due = due_date(course, assignment, rows.due_date())
        standings = graders_scores(course, assignment, rows, ledger)
        standings = with_marks(standings, rows)
    standings = with_owners(standings)
    standings = with_people(standings, course, assignment, ledger)
    standings = with_teams(standings, ledger)
    standings = with_extensions(standings, course, assignment, due)
    standings = with_adjustments(standings, course, assignment)
    standings = with_penalties(standings, course.policy.late_penalty_per_day)
    return sorted(standings, key=lambda standing: standing.student_id)


def final_totals(course: Course, weights: Weights) -> list[Total]:
    """Return the total of each person who has a standing in an assignment that counts, sorted by id."""
    classes = {assignment: final_standings(course, assignment) for assignment in weights.assignments}
    return [total_of(member, weights) for member in members_of(classes)]


def graders_scores(course: Course, assignment: str, rows: AssignmentRows, ledger: Ledger) -> list[Standing]:
    """Return what the grader gave each folder under `submitted/`, before any person's marks."""
    stamps, records, submissions, grades = rows.stamps(), rows.records(), rows.submissions(), rows.grades()
    stamper = Stamper(course, assignment)
    history = ledger.by_student()
    seals = read_seals(course, assignment)

    def is_current(student: str) -> bool:
        """Whether the submission and the tests are the ones that were graded."""
        stamp = stamps.get(student, "")
        if student in submissions and stamp.startswith(stamper.content(student)):
            return True
        return student in seals and seals[student] == seal(course, assignment, student, stamp)

    def standing(student: str) -> Standing:
        folder = course.folder("submitted", student, assignment)
        attempts = history.get(student, [])
        base = _ungraded(course, assignment, student, folder)
        if base.receipt.problem:
            return _with_cause(replace(base, status=Status.NEEDS_ATTENTION), attempts)
        base = replace(base, flags=_file_flags(attempts))
        record = records[student] if is_current(student) else None
        if record and record.problem:
            return replace(base, status=Status.NEEDS_ATTENTION, reason=record.problem, cause=_fault(folder))
        if record and all((student, scored.id) in grades for scored in record.items):
            return _graded(base, record)
        changed = "the submission or the tests have changed since it was graded"
        why = changed if student in submissions else "it was only collected"
        return replace(base, reason=f"{why}; run `course grade {assignment}`")

    return [standing(student) for student in course.students(assignment)]


def with_marks(standings: list[Standing], rows: AssignmentRows) -> list[Standing]:
    """Return the standings with the markers' scores, comments and ticks added to the grader's."""
    grades, comments, earlier = rows.grades(), rows.comments(), rows.earlier()
    markings, rubrics = rows.markings(), rows.scheme().rubrics

    def marked_item(student: str, item: Item) -> Item:
        grade = grades[student, item.id]
        score = grade.auto_score if grade.manual_score is None else grade.manual_score
        ticked = markings[student].behind(item, grade.manual_score)
        lines = rubrics.get(item.id, [])
        disputes = markings[student].open_disputes(item.id)
        disputed = [line for incoming in disputes for line in incoming.in_words(lines, item.max_score)]
        return replace(
            item,
            score=None if score is None else score + (grade.extra_credit or 0),
            comment="\n\n".join(filter(None, (comments.get((student, cell)) for cell in item.commented))),
            needs_marking=score is None or bool(grade.needs_manual_grade or disputes),
            doubt=item.doubt if grade.needs_manual_grade else "",
            earlier_marks=earlier_marks(earlier[student], item) + disputed,
            by_person=grade.manual_score is not None,
            marker=ticked.marker if ticked else "",
            told=rubric_remarks(ticked.ticks, lines) if ticked else [],
        )

    def marked(standing: Standing) -> Standing:
        items = [marked_item(standing.student_id, item) for item in standing.items]
        removed = [
            f"{decision.cell}: {line} (the cell has left the master)"
            for decision in earlier[standing.student_id]
            if not any(map(decision.concerns, items))
            for line in decision.in_words()
        ]
        return with_items(replace(standing, repairs=standing.repairs + removed), items)

    return [marked(standing) if standing.status is Status.GRADED else standing for standing in standings]


def with_owners(standings: list[Standing]) -> list[Standing]:
    """Return the standings, naming the classmates whose numbers each wrong answer fits.

    Grading cannot name them: they may hand in later.
    """
    if not any(item.right_for for standing in standings for item in standing.items):
        return standings
    owners = defaultdict(list)
    for standing in standings:
        for item in standing.items:
            owners[item.id, item.variant].append(standing.student_id)

    def named(item: Item) -> Item:
        if not item.right_for:
            return item
        fits = [student for variant in item.right_for for student in owners[item.id, variant]]
        if fits:
            whose = f"It fits a classmate's numbers: `{', '.join(fits)}`"
        else:
            whose = "It fits no classmate's numbers."
        return replace(item, fits=fits, doubt=f"{item.doubt} {whose}" if item.doubt else "")

    return [replace(standing, items=list(map(named, standing.items))) for standing in standings]


def _ungraded(course: Course, assignment: str, student: str, folder: Path) -> Standing:
    """Return a standing with only what the receipt says: who handed in, and when."""
    receipt = read_receipt(folder)
    time = submitted_at(folder, receipt)
    return Standing(
        student,
        receipt.name,
        assignment,
        Status.NOT_GRADED,
        course.master(assignment).max_score,
        receipt=receipt,
        submitted_at=time.astimezone(course.timezone) if time else None,
        marked_late=receipt.marked_late,
    )


def _file_flags(attempts: list[Attempt]) -> list[str]:
    """Return what `collect` noted about the files that were graded or need attention."""
    files = [file for attempt in attempts for file in attempt.files]
    return [f"{f.name}: {f.cause}" for f in files if f.cause and f.fate in (Fate.GRADED, Fate.ATTENTION)]


def _graded(standing: Standing, record: Record) -> Standing:
    return replace(
        standing,
        status=Status.GRADED,
        items=[_item(scored) for scored in record.items],
        repairs=record.repairs,
        flags=record.flags + standing.flags,
        own_cell_ids=record.own_cell_ids,
    )


def _item(scored: Scored) -> Item:
    """Return an Item without the verdicts' `detail`, which may carry a hidden input."""
    verdicts = [replace(each, detail="") if each.detail else each for each in scored.verdicts]
    return Item(**vars(replace(scored, verdicts=verdicts)), score=scored.auto_score)


def _with_cause(standing: Standing, attempts: list[Attempt]) -> Standing:
    """Return the standing with the receipt's problem as its reason, and the ledger's bare cause.

    The problem comes with paths and advice, so only the cause is fit for the student.
    """
    files = [f for attempt in attempts if attempt.counts for f in attempt.files if f.fate == Fate.ATTENTION]
    if faulty := [file for file in files if file.kind == FileKind.NOTEBOOK]:
        cause = "more than one notebook could be the one that counts"
    elif faulty := [file for file in files if file.original == standing.receipt.original][:1]:
        is_no_work = faulty[0].kind in (FileKind.ARCHIVE, FileKind.CLUTTER)
        cause = "no notebook was handed in" if is_no_work else faulty[0].problem
    else:
        cause = ""
    return replace(
        standing, reason=standing.receipt.problem, cause=cause, faulty_files=[f.name for f in faulty]
    )


def _fault(folder: Path) -> str:
    """Return why a folder's file cannot be read.

    This is for a file that was put there by hand, and is in no ledger.
    """
    try:
        if files := submitted_files(folder):
            read_cells(first_bytes(files[0]))
    except Unreadable as cause:
        return str(cause)
    return ""
