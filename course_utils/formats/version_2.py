"""From version 2 to version 3."""

from collections import defaultdict
from functools import partial

from sqlalchemy import inspect, select, text

from ..course.folder import Course
from ..course.master import key_file
from ..course.paths import TEMPLATE
from ..course.storage import to_json
from ..gradebook.answers_shown import answers_shown, write_shown
from ..gradebook.database import SET_ASIDE, connected, put_row, row_of
from ..gradebook.decisions import Decision, Earlier
from ..gradebook.typed_ids import id_claims
from ..student.words import plain_id
from .editor import Editor, with_moved_imports

PACKAGED_KEYS = "course_utils/exercises"  # where a clone kept its keys
MOVED = {
    "student.checks.answer_line": "student.checks.cell_runs",
    "student.checks.borrowing": "student.checks.observe",
    "student.checks.cards": "student.checks.verdict",
    "student.checks.fine_form": "student.checks.clues",
    "student.checks.near_misses": "student.checks.targets",
    "student.checks.released": "student.checks.checker",
    "student.tables.names": "student.tables.messages",
    "student.widgets.controls": "student.widgets.panel",
}
_NOTES = "course_earlier_mark"  # a table of version 1, which version 2 went on reading


def upgrade_lesson(course: Course, editor: Editor) -> None:
    """Point imports to where their modules are now."""
    editor.rewrite_all_code(partial(with_moved_imports, moves=MOVED))


def gather_keys(course: Course, editor: Editor) -> None:
    """Put every key in `exercises/`. A clone's own were in its package, and ours stood in for any other."""
    for master in course.readable_masters():
        key = key_file(master)
        own, packaged = course.root / PACKAGED_KEYS / key.name, TEMPLATE / "exercises" / key.name
        if key.is_file():
            continue
        if own.is_file():
            editor.write(key, own.read_bytes())
            own.unlink()
        elif packaged.is_file():
            editor.write(key, packaged.read_bytes())


def upgrade_grades(course: Course) -> None:
    """Store the marks that were set aside, and the working that went out, as they are read today."""
    _take_in_notes(course)
    for master in course.readable_masters():
        _add_ids_that_got_working(course, master.assignment)


def _take_in_notes(course: Course) -> None:
    """Copy the marks that version 1 kept as words. A student's newer row has them already."""
    with connected(course) as db:
        if not inspect(db).has_table(_NOTES):
            return
        SET_ASIDE.create(db, checkfirst=True)
        notes = defaultdict(list)
        for row in db.execute(text(f"SELECT * FROM {_NOTES}")):
            notes[row.assignment, row.student].append(Decision(row.cell, note=row.note))
        for (assignment, student), decisions in notes.items():
            if not db.execute(select(SET_ASIDE).where(row_of(SET_ASIDE, assignment, student))).first():
                put_row(db, SET_ASIDE, assignment, student, record=to_json(Earlier(decisions)))


def _add_ids_that_got_working(course: Course, assignment: str) -> None:
    """Version 2 recorded the students but not their IDs, so take the IDs that those students typed."""
    shown = answers_shown(course, assignment)
    if shown.answers and not shown.cells:
        for student, claim in id_claims(course, assignment).items():
            if claim.typed and student in shown.answers:
                shown.cells[plain_id(claim.typed)] = list(shown.answers[student])
        write_shown(course, assignment, shown)
