"""All that is the same for every submission of an assignment."""

import re
from dataclasses import dataclass

from ..course import supporting_files
from ..course.errors import CourseError
from ..course.settings import Limits
from ..exercises.key import Key, require_fit
from ..sandbox.launcher import Launcher
from ..sandbox.steps import Workspace


@dataclass(frozen=True)
class Grader:
    key: Key
    launcher: Launcher
    limits: Limits
    workspace: Workspace

    @classmethod
    def of(cls, key: Key, launcher: Launcher, limits: Limits) -> "Grader":
        require_fit(key)
        launcher.warm(libraries_of(key))
        for exercise in key.master.tests:  # now, since observing an oracle redirects this process's output
            key.question(exercise, hidden=True)
            key.question(exercise, hidden=False)
        downloads = {name: _data_file(key, name) for name in key.lesson.data_files}
        return cls(
            key, launcher, limits, Workspace(supporting_files.for_grading(key.master), downloads, key.shipped)
        )


def libraries_of(key: Key) -> list[str]:
    """Those that its lesson names, and the students' helpers that its cells import."""
    code = "\n".join(cell.source for cell in key.master.cells if cell.cell_type == "code")
    return [*key.lesson.libraries, *re.findall(r"(?m)^from (course_utils\.student[\w.]+) import", code)]


def _data_file(key: Key, name: str) -> bytes:
    try:
        return bytes(key.lesson.data_files[name]())
    except Exception as error:
        raise CourseError(
            f"{key.path}: the data file {name!r} gave {type(error).__name__}: {error}"
        ) from error
