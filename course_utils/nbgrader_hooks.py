"""Put our stages behind nbgrader's commands and Formgrader's buttons.

nbgrader lets a config choose each converter's exporter, and builds it just before its loop over
submissions. That loop copies students' files, skips resubmissions and deletes a folder on failure, all
before any preprocessor runs. So these exporters take over the loop, not only the steps inside it.
"""

from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbgrader.converters import NbGraderException
from nbgrader.plugins import ExportPlugin

from .course.errors import CourseError
from .course.folder import Course


class _TakeOver(NotebookExporter):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._converter: Any = options["parent"]
        self._converter.convert_notebooks = self._convert

    def _convert(self) -> None:
        wanted = self._converter.coursedir
        try:
            course = Course(Path(wanted.root), self._converter.config)
            for assignment in course.assignments:
                if fnmatchcase(assignment, wanted.assignment_id):
                    students = {
                        student
                        for student in course.students(assignment)
                        if (student == wanted.student_id or fnmatchcase(student, wanted.student_id))
                        and student not in wanted.student_id_exclude.split(",")
                    }
                    self._converter.log.info(self.convert(course, assignment, students))
        except CourseError as error:
            self._converter.log.error(str(error))
            raise NbGraderException(str(error)) from error

    def convert(self, course: Course, assignment: str, students: set[str]) -> str:
        raise NotImplementedError


class Release(_TakeOver):
    def convert(self, course: Course, assignment: str, students: set[str]) -> str:
        from .release.pipeline import release

        return f"Released {release(course, [assignment])[0].notebook}"


class Grade(_TakeOver):
    def convert(self, course: Course, assignment: str, students: set[str]) -> str:
        from .gradebook.final_standings import final_standings
        from .gradebook.standing import Status
        from .grading.whole_class import grade_class

        summary = grade_class(course, assignment, students=students, force=self._converter.force)
        for standing in final_standings(course, assignment):
            if standing.status is Status.NEEDS_ATTENTION and standing.student_id in students:
                self._converter.log.warning("%s needs attention: %s", standing.student_id, standing.reason)
        return f"{assignment}: {summary.graded} graded, {summary.unchanged} unchanged"


class Feedback(_TakeOver):
    def convert(self, course: Course, assignment: str, students: set[str]) -> str:
        from .reports.write import write_feedback

        everyone = students == set(course.students(assignment))
        written = write_feedback(course, assignment, None if everyone else students)
        return f"{assignment}: {written.pages} feedback pages, and the class report {written.report}"


class Export(ExportPlugin):
    """nbgrader's own export writes 0 for work that is unmarked or could not be graded."""

    def export(self, gradebook: Any) -> None:
        from .export.grades import export_plain

        try:
            if self.student:
                raise CourseError("--student is not supported here: export everyone, and filter the file.")
            course = Course(Path(self.parent.coursedir.root), self.config)
            names = [
                course.assignment(str(name)) for name in self.assignment
            ] or course.handed_in_assignments()
            for line in export_plain(course, names, Path(self.to or "grades.csv")).left_out:
                self.log.warning("No grade was written for %s", line)
        except CourseError as error:
            self.parent.fail(str(error))
