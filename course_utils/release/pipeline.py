"""Check masters and write the students' notebooks. Nothing is written unless every check passes."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from ..course import supporting_files
from ..course.drawn_numbers import Drawn, read_drawn, start_new_term, write_drawn
from ..course.errors import CourseError
from ..course.folder import Course
from ..course.master import Master, Role
from ..course.progress_bar import Progress, silent
from ..course.release_history import remember_release
from ..course.settings import Limits
from ..course.storage import write_whole
from ..sandbox.back_ends import launcher_for
from ..sandbox.launcher import Launcher
from .publish import colab_folder, require_safe_destination


@dataclass(frozen=True)
class Released:
    notebook: Path
    points: float
    practice: int  # exercises with no points
    unpaid: list[str]  # other graded cells at 0 points, where the Create Assignment panel starts each
    kept_back: list[str]  # files that only a solution or a hidden test names


def release(
    course: Course,
    assignments: list[str],
    *,
    to: Path | None = None,
    new_numbers: bool = False,
    progress: Progress = silent,
) -> list[Released]:
    if not assignments:
        raise CourseError(f"There is no notebook in {course.folder('source')}.")
    badge = colab_folder(course)
    if to:
        require_safe_destination(course, to)
    # The warm parent starts first, so that it imports its libraries while we import ours.
    with (
        course.locked(),
        closing(launcher_for(course.limits, course.private_folders, trusted=True)) as launcher,
    ):
        from ..gradebook.master_cells import register
        from ..gradebook.writing import open_gradebook

        masters = [course.master(assignment) for assignment in assignments]
        for master in masters if new_numbers else ():
            if course.students(master.assignment):
                raise CourseError(
                    f"{master.assignment} has been handed in on the present numbers. "
                    "Close the term first, with `course archive NAME`."
                )
        for master in masters if new_numbers else ():
            start_new_term(master)
        notebooks = [
            _checked(master, badge, launcher, course.limits)
            for master in progress(masters, len(masters), "Checking")
        ]
        with open_gradebook(course) as gradebook:
            for master in masters:
                register(gradebook, master)
        return [_write(course, master, *built, to) for master, built in zip(masters, notebooks, strict=True)]


def _checked(master: Master, badge: str, launcher: Launcher, limits: Limits) -> tuple[str, dict[str, Drawn]]:
    import nbformat

    from ..exercises.key import Key
    from ..grading.grader import Grader
    from ..grading.self_test import require_full_marks, require_no_marks_for_blank
    from .audit import audit
    from .build import build_release
    from .every_variant import require_solved_for_everyone
    from .leaks import require_no_leak
    from .rehearse import rehearse

    key = Key(master)
    audit(key)
    grader = Grader.of(key, launcher, limits)
    notebook = build_release(key, badge)
    require_no_leak(key, notebook)
    with ThreadPoolExecutor(1) as beside:
        rehearsal = beside.submit(rehearse, grader, notebook)
        require_full_marks(grader)
        require_no_marks_for_blank(grader)
        require_solved_for_everyone(grader)
        rehearsal.result()
    return nbformat.writes(notebook) + "\n", {name: own.drawn for name, own in key.own.items()}


def _write(
    course: Course, master: Master, notebook: str, drawn: dict[str, Drawn], to: Path | None
) -> Released:
    folder, files = course.folder("release", master.assignment), supporting_files.for_students(master)
    kept_back = [name for name in supporting_files.beside_master(master) if name not in files]
    for name in kept_back:
        (folder / name).unlink(missing_ok=True)  # an earlier release may have let it out
    for name, path in files.items():
        write_whole(folder / name, path.read_bytes())
    if drawn:
        write_drawn(master, replace(read_drawn(master), questions=drawn))
    remember_release(course, master.assignment)
    for place in (folder, *([to / master.assignment] if to else [])):
        write_whole(place / master.path.name, notebook)
    remember_release(course, master.assignment)
    marked = [cell for cell in master.cells if cell.role in (Role.TEST, Role.WRITTEN)]
    unpaid = [cell.id for cell in marked if not cell.points and not (master.has_key and cell.graded_call)]
    practice = sum(not cell.points for cell in master.tests.values())
    return Released(place / master.path.name, master.max_score, practice, unpaid, kept_back)
