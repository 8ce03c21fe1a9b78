"""Prepare what is the same for every submission of an assignment."""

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
    """An assignment's key, with the sandbox, limits and files in which its notebooks run."""

    key: Key
    launcher: Launcher
    limits: Limits
    workspace: Workspace

    @classmethod
    def of(cls, key: Key, launcher: Launcher, limits: Limits) -> "Grader":
        """Return a grader for a key that fits its master, with the sandbox warm and every question built."""
        require_fit(key)
        launcher.warm(libraries_of(key))
        # Build the questions in advance, since observing an oracle redirects this process's output.
        for exercise in key.master.tests:
            key.question(exercise, hidden=True)
            key.question(exercise, hidden=False)
        downloads = {name: _data_file(key, name) for name in key.lesson.data_files}
        workspace = Workspace(supporting_files.for_grading(key.master), downloads, key.shipped)
        return cls(key, launcher, limits, workspace)


def libraries_of(key: Key) -> list[str]:
    """Return the modules to import in advance: the lesson's libraries, and the helpers that cells import."""
    code = "\n".join(cell.source for cell in key.master.cells if cell.cell_type == "code")
    return [*key.lesson.libraries, *re.findall(r"(?m)^from (course_utils\.student[\w.]+) import", code)]


def _data_file(key: Key, name: str) -> bytes:
    try:
        return bytes(key.lesson.data_files[name]())
    except Exception as error:
        raise CourseError(
            f"{key.path}: the data file {name!r} gave {type(error).__name__}: {error}"
        ) from error
