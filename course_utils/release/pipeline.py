"""Check masters and write the students' notebooks. Nothing is written unless every check passes."""

from contextlib import closing
from pathlib import Path

from ..course.errors import CourseError
from ..course.folder import Course
from ..course.progress_bar import Progress, silent
from ..course.released_text import without_secrets
from ..course.storage import write_whole
from ..sandbox.launcher import launcher_for
from .publish import colab_folder, require_safe_destination


def release(
    course: Course, assignments: list[str], *, to: Path | None = None, progress: Progress = silent
) -> list[Path]:
    """Returns the notebooks written."""
    if not assignments:
        raise CourseError(f"There is no notebook in {course.folder('source')}.")
    badge = colab_folder(course)
    if to:
        require_safe_destination(course, to)
    # The warm parent starts first, so that it imports its libraries while we import ours.
    with course.locked(), closing(launcher_for(course, trusted=True)) as launcher:
        import nbformat

        from ..exercises.key import Key
        from ..gradebook.writing import open_gradebook, register
        from ..grading.pipeline import require_full_marks, require_no_marks_for_blank
        from ..grading.workers import make_bench
        from .audit import audit
        from .build import build_release
        from .leaks import require_no_leak

        files: dict[Path, bytes] = {}
        for assignment in progress(assignments, len(assignments), "Checking"):
            master = course.master(assignment)
            key = Key(master)
            audit(key)
            notebook = build_release(key, badge)
            require_no_leak(key, notebook)
            bench = make_bench(key, launcher, course.limits)
            require_full_marks(bench)
            require_no_marks_for_blank(bench)
            files[Path(assignment, master.path.name)] = (nbformat.writes(notebook) + "\n").encode()
            for path in master.files_named_in("\n".join(map(without_secrets, master.cells))):
                files[path.relative_to(course.folder("source"))] = path.read_bytes()

        with open_gradebook(course) as gradebook:
            for assignment in assignments:
                register(gradebook, course.master(assignment))
        written = []
        for path, content in files.items():
            write_whole(course.folder("release") / path, content)
            if path.suffix == ".ipynb":
                written.append((to or course.folder("release")) / path)
                write_whole(written[-1], content)
    return written
