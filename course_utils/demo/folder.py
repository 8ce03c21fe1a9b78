"""The demo's own course folder. It replaces an earlier demo, and never anything else."""

import shutil
from pathlib import Path

from ..course.create import init_course
from ..course.errors import CourseError
from ..course.folder import Course
from ..course.paths import CONFIG

SIGN = ".made-by-course-demo"


def fresh_course(folder: Path) -> Course:
    """Make a course for the demo in `folder`, replacing an earlier demo's."""
    folder.mkdir(parents=True, exist_ok=True)
    _require_disposable(folder)
    (folder / SIGN).write_text("The next `course demo` replaces everything in this folder.\n")
    for path in folder.iterdir():
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        elif path.name != SIGN:
            path.unlink()
    init_course(folder)
    # In a checkout the settings copied are the instructor's own, and may point at the real gradebook.
    lines = (folder / CONFIG).read_text(encoding="utf-8").splitlines(keepends=True)
    hooks = [line for line in lines if line.startswith("c.") and "course_utils.nbgrader_hooks" in line]
    (folder / CONFIG).write_text("".join(["c = get_config()  # noqa: F821\n", *hooks]), encoding="utf-8")
    return Course(folder)


def _require_disposable(folder: Path) -> None:
    advice = "Nothing was changed; give the demo a new folder, as in `course demo another-demo`."
    if any(folder.iterdir()) and not (folder / SIGN).is_file():
        raise CourseError(f"{folder} is not empty, and no demo made it. {advice}")
    for student in [*folder.glob("submitted/*/"), *folder.glob("archive/*/submitted/*/")]:
        if not student.name.startswith("simulated"):
            raise CourseError(f"{folder} now holds the work of {student.name}, who may be real. {advice}")
