"""Join the grader's records, the marker's work and the late policy into each student's standing."""

from dataclasses import replace
from typing import Any

from ..course.folder import Course
from ..intake.receipt import read_receipt
from ..student.checks.verdict import overall
from .fingerprints import Stamper
from .lateness import due_date, lateness, submitted_at
from .reading import Record, Scored, stored
from .standing import Item, Standing, Status


def standings(course: Course, assignment: str) -> list[Standing]:
    """One for each student who has a folder under `submitted/`."""
    with stored(course, assignment) as rows:
        stamps, records, submissions = rows.stamps(), rows.records(), rows.submissions()
        grades, comments, earlier = rows.grades(), rows.comments(), rows.earlier_marks()
    stamper = Stamper(course, assignment)

    def standing(student: str) -> Standing:
        folder = course.folder("submitted", student, assignment)
        receipt = read_receipt(folder)
        time, row = submitted_at(folder, receipt), submissions.get(student)
        late = lateness(
            course, time, due_date(course, assignment, student, row and row.duedate), receipt.marked_late
        )
        base = Standing(
            student,
            receipt.name,
            assignment,
            Status.NOT_GRADED,
            course.master(assignment).max_score,
            submitted_at=time and time.astimezone(course.timezone),
            lateness=late.words,
            receipt=receipt,
        )
        current = row and stamps.get(student, "").startswith(stamper.content(student))
        record = records[student] if current else Record()
        if problem := receipt.problem or record.problem:
            return replace(base, status=Status.NEEDS_ATTENTION, reason=problem)
        if not current or any((student, scored.id) not in grades for scored in record.items):
            why = (
                "the submission or the tests have changed since it was graded"
                if row
                else "it was only collected"
            )
            return replace(base, reason=f"{why}; run `course grade {assignment}`")

        marks = earlier.get(student, [])
        items = [
            _item(
                scored,
                grades[student, scored.id],
                [comments.get((student, n), "") for n in scored.commented],
                marks,
            )
            for scored in record.items
        ]
        shown = {name for scored in record.items for name in (scored.id, *scored.commented)}
        waiting = [item for item in items if item.needs_marking]
        return replace(
            base,
            status=Status.NEEDS_MARKING if waiting else Status.GRADED,
            reason=f"{len(waiting)} answer{'s' * (len(waiting) > 1)} to mark in Formgrader"
            if waiting
            else "",
            items=items,
            penalty=late.penalty(items),
            repairs=record.repairs + [f"{cell}: {note}" for cell, note in marks if cell not in shown],
            flags=record.flags,
        )

    return [standing(student) for student in course.students(assignment)]


def _item(scored: Scored, grade: Any, comments: list[str], earlier: list[tuple[str, str]]) -> Item:
    score = grade.auto_score if grade.manual_score is None else grade.manual_score
    return Item(
        id=scored.id,
        title=scored.title,
        section=scored.section,
        objective=scored.objective,
        max_score=scored.max_score,
        score=None if score is None else score + (grade.extra_credit or 0),
        written=scored.written,
        answer=scored.answer,
        outcome=None if scored.written else overall(scored.verdicts),
        verdicts=[replace(verdict, detail="") for verdict in scored.verdicts],
        error=scored.error,
        comment="\n\n".join(filter(None, comments)),
        needs_marking=score is None or bool(grade.needs_manual_grade),
        doubt=scored.doubt if grade.needs_manual_grade else "",
        earlier_marks=[note for cell, note in earlier if cell in (scored.id, *scored.commented)],
    )
