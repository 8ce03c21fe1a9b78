"""Stand in for the instructor at Formgrader."""

from ..course.folder import Course
from ..gradebook.final_standings import final_standings
from ..gradebook.writing import open_gradebook
from .essays import essays_for

LEFT_UNMARKED = 3


def mark_most_essays(course: Course, assignment: str) -> tuple[int, int]:
    """Returns how many were marked, and how many were left to show what unmarked work looks like."""
    notebook = course.master(assignment).path.stem
    with course.locked():
        waiting = [
            (standing.student_id, item, essay)
            for standing in final_standings(course, assignment)
            for item in standing.items
            for essay in essays_for(item.id)
            if item.needs_marking and essay.text in item.answer
        ]
        chosen = waiting[:-LEFT_UNMARKED]
        with open_gradebook(course) as gradebook:
            for student, item, essay in chosen:
                grade = gradebook.find_grade(item.id, notebook, assignment, student)
                grade.manual_score, grade.needs_manual_grade = round(essay.share * item.max_score, 1), False
                comment = gradebook.find_comment(item.id, notebook, assignment, student)
                comment.manual_comment = f"{essay.comment} (A simulated comment.)"
            gradebook.db.commit()
    return len(chosen), len(waiting) - len(chosen)
