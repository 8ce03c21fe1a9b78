"""Check masters and write the students' notebooks. Nothing is written unless every check passes."""

from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from ..course import supporting_files
from ..course.drawn_numbers import Drawn, read_drawn, start_new_term, write_drawn
from ..course.errors import CourseError
from ..course.folder import Course
from ..course.kept_work import KeptWork
from ..course.master import Master, Role
from ..course.progress_bar import Progress, silent
from ..course.released_text import remember_release
from ..course.storage import write_whole
from .publish import colab_folder, require_safe_destination


@dataclass(frozen=True)
class Released:
    """What was released for one assignment."""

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
    """Check the assignments and write their notebooks to `release/`, and to the folder `to` if given.

    A master that has not changed since its last check is not checked again.
    """
    if not assignments:
        raise CourseError(f"There is no notebook in {course.folder('source')}.")
    badge = colab_folder(course)
    if to:
        require_safe_destination(course, to)
    with course.locked():
        masters = [course.master(assignment) for assignment in assignments]
        if new_numbers:
            _draw_new_numbers(course, masters)
        kept = {name: KeptWork(course, name, "release", badge) for name in assignments}
        notebooks = {name: work.read() for name, work in kept.items()}
        due = [master for master in masters if not notebooks[master.assignment]]
        checked = _all_checked(course, due, badge, progress) if due else []
        _register(course, [m for m in masters if m in due or not _is_registered(course, m)])
        for master, (notebook, drawn) in zip(due, checked, strict=True):
            if drawn:
                write_drawn(master, replace(read_drawn(master), questions=drawn))
            notebooks[master.assignment] = notebook
            kept[master.assignment].write(notebook)
        return [_write(course, master, notebooks[master.assignment], to) for master in masters]


def _draw_new_numbers(course: Course, masters: list[Master]) -> None:
    """Start a new term of own numbers for each master, unless work has been handed in for any of them."""
    for master in masters:
        if course.students(master.assignment):
            raise CourseError(
                f"{master.assignment} has been handed in on the present numbers. "
                "Close the term first, with `course archive NAME`."
            )
    for master in masters:
        start_new_term(master)


def _is_registered(course: Course, master: Master) -> bool:
    from ..gradebook.reading import stored

    with stored(course, master.assignment) as rows:
        return rows.has_assignment()


def _register(course: Course, masters: list[Master]) -> None:
    """Enter the masters' cells and points in the gradebook."""
    if masters:
        from ..gradebook.writing import open_gradebook, register

        with open_gradebook(course) as gradebook:
            for master in masters:
                register(gradebook, master)


def _all_checked(
    course: Course, masters: list[Master], badge: str, progress: Progress
) -> list[tuple[bytes, dict[str, Drawn]]]:
    """Return each master's checked notebook and drawn numbers."""
    from ..sandbox.back_ends import launcher_for

    # The warm parent starts first, so that it imports its libraries while we import ours.
    with closing(launcher_for(course.limits, course.private_folders, trusted=True)) as launcher:
        from .build import checked_build

        return [
            checked_build(course, master, badge, launcher)
            for master in progress(masters, len(masters), "Checking")
        ]


def _write(course: Course, master: Master, notebook: bytes, to: Path | None) -> Released:
    """Write a notebook and its supporting files to `release/`, and the notebook alone to `to`."""
    folder = course.folder("release", master.assignment)
    files = supporting_files.for_students(master)
    kept_back = [name for name in supporting_files.beside_master(master) if name not in files]
    for name in kept_back:
        (folder / name).unlink(missing_ok=True)  # an earlier release may have let it out
    for name, path in files.items():
        write_whole(folder / name, path.read_bytes())
    remember_release(course, master.assignment)  # the notebook that is about to be replaced
    written = folder / master.path.name
    write_whole(written, notebook)
    if to:
        written = to / master.assignment / master.path.name
        write_whole(written, notebook)
    remember_release(course, master.assignment)
    marked = [cell for cell in master.cells if cell.role in (Role.TEST, Role.WRITTEN)]
    unpaid = [cell.id for cell in marked if not cell.points and not (master.has_key and cell.graded_call)]
    practice = sum(not cell.points for cell in master.tests.values())
    return Released(written, master.max_score, practice, unpaid, kept_back)
