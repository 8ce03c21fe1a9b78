"""Stand in for the instructor at the marking page."""

from ..course.folder import Course
from ..gradebook.marks import open_marks
from ..gradebook.rubrics import RubricLine, score_of
from ..gradebook.ticks import Mark
from ..marking.class_work import ClassWork
from .essays import Essay, essay_behind

LEFT_UNMARKED = 3


def mark_most_essays(course: Course, assignment: str) -> tuple[int, int]:
    """Mark all but a few essays, and return how many were marked and how many were left.

    The few show what unmarked work looks like.
    """
    waiting = [
        (work.student, item, essay)
        for work in sorted(ClassWork(course, assignment).works, key=lambda work: work.student)
        for item in work.standing.items
        if item.needs_marking and (essay := essay_behind(item.id, item.answer))
    ]
    chosen = waiting[:-LEFT_UNMARKED]
    with open_marks(course, assignment) as marks:
        for student, item, essay in chosen:
            marks.put(student, item, _mark(essay, marks.lines(item.id), item.max_score))
    return len(chosen), len(waiting) - len(chosen)


def _mark(essay: Essay, lines: list[RubricLine], points: float) -> Mark:
    """Return the essay's mark: ticks, if the rubric's lines come to its share, or else a typed score."""
    score, comment = round(essay.share * points, 1), f"{essay.comment} (A simulated comment.)"
    ticks = {line.id: essay.share == 1 or at in essay.meets for at, line in enumerate(lines, start=1)}
    if ticks and score_of(ticks, lines, points) == score:
        return Mark(ticks, None, comment, done=True)
    return Mark({}, score, comment, done=True)
