"""What the instructor's page asks for, and what becomes of the marks that it sends."""

from dataclasses import replace

from ..course.errors import CourseError
from ..course.folder import Course
from ..course.master import GRADED
from ..gradebook.marks import Marks, open_marks
from ..gradebook.rubrics import Line
from ..gradebook.ticks import Offer
from .anonymous import code, version_of
from .class_work import ClassWork, Work
from .forms import Change, Changes, LineForm, RubricEdit
from .handed_in import cells_of, outputs_in
from .questions import Json, instructors_answer, question


class OutOfDate(CourseError):
    """The gradebook has moved on since the page read it, so trying again will not help."""


class Desk:
    def __init__(self, course: Course, assignment: str) -> None:
        self._course, self._assignment = course, assignment
        self._places: dict[str, tuple[Work, str]] = {}

    def everything(self) -> Json:
        """Read afresh, so that reloading the page shows what Formgrader or a regrade has done."""
        self._course = Course(self._course.root)
        everyone = ClassWork(self._course, self._assignment)
        master, scheme, self._hider = everyone.master, everyone.scheme, everyone.hider()
        cells = {cell.id: cell for cell in master.cells if cell.role in GRADED}
        questions: dict[str, Json] = {
            name: question(master, scheme, cell) | {"answers": []} for name, cell in cells.items()
        }
        for work in everyone.works:
            for item in work.standing.items:
                self._places[code(scheme, work.student, item.id)] = work, item.id
                answer = instructors_answer(everyone, cells[item.id], work, item, self._hider)
                questions[item.id]["answers"].append(answer)
        return {
            "questions": [each for each in questions.values() if each["answers"]],
            "names": {work.number: ", ".join(sorted(work.authors.names)) for work in everyone.works},
            "ids": {work.number: sorted(work.authors.ids) for work in everyone.works},
            "notices": everyone.notices,
        }

    def outputs(self, answer: str) -> list[Json]:
        work, _ = self._place(answer)
        cells = cells_of(self._course, self._assignment, work.student)
        master = self._course.master(self._assignment)
        return outputs_in(self._course, master, cells, lambda text: self._hider.hidden(text, work.authors))

    def save(self, sent: Changes) -> None:
        with open_marks(self._course, self._assignment) as marks:
            refused = [(change, why) for change in sent.changes if (why := self._save(marks, change))]
        if refused:
            numbers = ", ".join(str(self._place(change.id)[0].number) for change, _ in refused)
            raise OutOfDate(
                f"Your mark for answer {numbers} was not applied: {refused[0][1]}. It waits in the queue."
            )

    def _save(self, marks: Marks, change: Change) -> str:
        """Returns why it was kept for another look instead."""
        (work, cell), mark = self._place(change.id), change.mark.as_mark()
        item, seen = marks.answer(work.student, cell), change.seen.as_mark()
        if mark.typed is not None and mark.typed < 0:
            raise CourseError("A score cannot be below 0.")
        if not item or version_of(marks.scheme, work.student, item) != change.version:
            dispute = "the answer or its score has changed since"
        else:
            now = marks.mark(work.student, item)
            if mark.comment == seen.comment:  # two exercises may share one answer cell, and so its comment
                mark, seen = replace(mark, comment=now.comment), replace(seen, comment=now.comment)
            if now not in (seen, mark):  # `mark`, if only the reply to an earlier try was lost
                dispute = "it had been marked elsewhere meanwhile"
            elif not {line for line, has in mark.ticks.items() if has} <= {x.id for x in marks.lines(cell)}:
                dispute = "a ticked line has left the rubric"
            else:
                marks.put(work.student, item, mark)
                return ""
        marks.keep(work.student, Offer(cell, change.version, mark, dispute=dispute, open=True))
        return dispute

    def edit_rubric(self, edit: RubricEdit) -> None:
        with open_marks(self._course, self._assignment) as marks:
            old = {line.id: line for line in marks.lines(edit.question)}
            if [LineForm(**vars(line)) for line in old.values()] not in (edit.seen, edit.lines):
                raise OutOfDate("Your edit was not applied: the rubric had been changed elsewhere.")
            if (old.keys() - {line.id for line in edit.lines}) & marks.ticked_lines():
                raise OutOfDate("A line that has been ticked cannot be removed. Make it worth 0 instead.")
            lines = [replace(old.get(new.id, Line("", 0, "")), **new.model_dump()) for new in edit.lines]
            marks.put_scheme(replace(marks.scheme, rubrics=marks.scheme.rubrics | {edit.question: lines}))
            marks.rescore(edit.question)

    def _place(self, answer: str) -> tuple[Work, str]:
        if answer not in self._places:
            raise OutOfDate("There is no such answer.")
        return self._places[answer]
