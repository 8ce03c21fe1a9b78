"""Build one students' notebook, and put it through every check."""

from concurrent.futures import ThreadPoolExecutor

import nbformat

from ..course.drawn_numbers import Drawn
from ..course.folder import Course
from ..course.master import Master
from ..exercises.key import Key
from ..grading.grader import Grader
from ..grading.ready_grader import keep, kept_grader
from ..grading.self_test import require_full_marks, require_no_marks_for_blank
from ..sandbox.launcher import Launcher
from .audit import audit
from .build import build_release
from .every_variant import require_solved_for_everyone
from .leaks import require_no_leak
from .rehearse import rehearse


def checked_build(
    course: Course, master: Master, badge: str, launcher: Launcher
) -> tuple[bytes, dict[str, Drawn]]:
    kept = kept_grader(course, master.assignment)
    key = Key(master)
    audit(key)
    grader = Grader.of(key, launcher, course.limits)
    notebook = build_release(key, badge)
    require_no_leak(key, notebook)
    with ThreadPoolExecutor(1) as beside:
        rehearsal = beside.submit(rehearse, grader, notebook)
        require_full_marks(grader)
        require_no_marks_for_blank(grader)
        require_solved_for_everyone(grader)
        rehearsal.result()
    keep(grader, kept)
    content = f"{nbformat.writes(notebook)}\n".encode(errors="replace")
    return content, {name: own.drawn for name, own in key.own.items()}
