"""Stand in for the instructor at Formgrader."""

from ..course.folder import Course
from ..gradebook.final_standings import final_standings
from ..gradebook.writing import give_mark, open_gradebook
from .essays import essay_behind

LEFT_UNMARKED = 3


def mark_most_essays(course: Course, assignment: str) -> tuple[int, int]:
    """Returns how many were marked, and how many were left to show what unmarked work looks like."""
    with course.locked():
        waiting = [
            (standing.student_id, item, essay)
            for standing in final_standings(course, assignment)
            for item in standing.items
            if item.needs_marking and (essay := essay_behind(item.id, item.answer))
        ]
        chosen = waiting[:-LEFT_UNMARKED]
        with open_gradebook(course) as gradebook:
            for student, item, essay in chosen:
                score, comment = (
                    round(essay.share * item.max_score, 1),
                    f"{essay.comment} (A simulated comment.)",
                )
                give_mark(gradebook, course.master(assignment), student, item, score, comment)
    return len(chosen), len(waiting) - len(chosen)
