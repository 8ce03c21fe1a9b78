"""Put our stages behind nbgrader's commands and Formgrader's buttons.

nbgrader lets a config choose each converter's exporter, and builds it just before its loop over
submissions. That loop copies students' files, skips resubmissions and deletes a folder on failure, all
before any preprocessor runs. So these exporters take over the loop, not only the steps inside it.
"""

from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbgrader.converters import BaseConverter, NbGraderException
from nbgrader.plugins import ExportPlugin
from traitlets.config import Config

from .course.errors import CourseError
from .course.folder import Course, load_config
from .course.paths import CONFIG
from .formats.versions import require_current


class _TakeOver(NotebookExporter):
    """An exporter that replaces its converter's loop by one call of `convert` for each assignment."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._converter: Any = options["parent"]
        self._converter.convert_notebooks = self._convert

    def _convert(self) -> None:
        wanted = self._converter.coursedir
        try:
            course = _course_now(self._converter, Path(wanted.root))
            names = [name for name in course.assignments if fnmatchcase(name, wanted.assignment_id)]
            for assignment in names or [course.assignment(wanted.assignment_id)]:
                students = {
                    student
                    for student in course.students(assignment)
                    if (student == wanted.student_id or fnmatchcase(student, wanted.student_id))
                    and student not in wanted.student_id_exclude.split(",")
                }
                self._converter.log.info(self.convert(course, assignment, students))
        except (CourseError, OSError) as error:
            self._converter.log.error(str(error))
            raise NbGraderException(str(error)) from error

    def convert(self, course: Course, assignment: str, students: set[str]) -> str:
        """Do the command's work, and return a line for nbgrader's log."""
        raise NotImplementedError


def _look_for_notebooks(converter: Any, stock: Any = BaseConverter.init_notebooks) -> None:
    if not issubclass(converter.exporter_class, _TakeOver):
        stock(converter)


# Before it builds the exporter, nbgrader gives up on a folder with no notebook, which is just where we have
# a cause to tell. No setting reaches that step, but reading `exporter_class` imports this module in time.
BaseConverter.init_notebooks = _look_for_notebooks


def _course_now(caller: Any, root: Path) -> Course:
    """Open the course with its settings read afresh, as Formgrader never forgets one that it has read."""
    config = caller.config
    if (root / CONFIG).is_file():
        config = load_config(root)
        config.merge(Config(CourseDirectory=caller.config.CourseDirectory))
        config.merge(getattr(caller.parent, "cli_config", Config()))
    course = Course(root, config)
    require_current(course)
    return course


class Release(_TakeOver):
    """Puts `course release` behind `nbgrader generate_assignment`."""

    def convert(self, course: Course, assignment: str, students: set[str]) -> str:
        from .release.pipeline import release

        return f"Released {release(course, [assignment])[0].notebook}"


class Grade(_TakeOver):
    """Puts `course grade` behind `nbgrader autograde`."""

    def convert(self, course: Course, assignment: str, students: set[str]) -> str:
        from .gradebook.final_standings import final_standings
        from .gradebook.standing import Status
        from .grading.whole_class import grade_class

        summary = grade_class(course, assignment, students=students, force=self._converter.force)
        for standing in final_standings(course, assignment):
            if standing.status is Status.NEEDS_ATTENTION and standing.ids & students:
                self._converter.log.warning("%s needs attention: %s", standing.student_id, standing.reason)
        return f"{assignment}: {summary.graded} graded, {summary.unchanged} unchanged"


class Feedback(_TakeOver):
    """Puts `course feedback` behind `nbgrader generate_feedback`."""

    def convert(self, course: Course, assignment: str, students: set[str]) -> str:
        from .gradebook.standing import not_graded_yet
        from .reports.write import write_feedback

        if not students:
            raise CourseError(f"No such work has been handed in for {assignment}.")
        everyone = students == set(course.students(assignment))
        written = write_feedback(course, assignment, None if everyone else students)
        if written.stale:
            self._converter.log.warning(not_graded_yet(assignment, written.stale))
        return f"{assignment}: {written.pages} feedback pages, and the class report {written.report}"


class Export(ExportPlugin):
    """Puts `course export` behind `nbgrader export`, which would write 0 for unmarked or ungraded work."""

    def export(self, gradebook: Any) -> None:
        from .export.grades import export_plain

        try:
            if self.student:
                raise CourseError("--student is not supported here: export everyone, and filter the file.")
            course = _course_now(self, Path(self.parent.coursedir.root))
            names = [
                course.assignment(str(name)) for name in self.assignment
            ] or course.handed_in_assignments()
            for line in export_plain(course, names, Path(self.to or "grades.csv")).left_out:
                self.log.warning("No grade was written for %s", line)
        except (CourseError, OSError) as error:
            self.parent.fail(str(error))
