"""The one place where grades are worked out. Feedback, the class report and export all start here."""

from ..course.errors import CourseError
from ..course.folder import Course
from ..course.weights import Weights
from ..intake.ledger import read_ledger, unfinished_path
from .adjusted import with_adjustments
from .copying.fits import with_owners
from .lateness import due_date, with_extensions, with_penalties
from .match_people import with_people
from .reading import stored
from .scores_and_marks import graders_scores, with_marks
from .standing import Standing
from .teams import with_teams
from .totals import Total, total_of
from .whole_course import members_of


def final_standings(course: Course, assignment: str) -> list[Standing]:
    """One for each student who handed in, is on the roster or is in a team that handed in; by id."""
    if unfinished_path(course, assignment).exists():
        raise CourseError(
            f"A download is only partly collected. Run `course grade {assignment}` to finish it."
        )
    ledger = read_ledger(course, assignment)
    with stored(course, assignment) as rows:
        due = due_date(course, assignment, rows.due_date())
        standings = graders_scores(course, assignment, rows, ledger)
        standings = with_marks(standings, rows)
    standings = with_owners(standings)
    standings = with_people(standings, course, assignment, ledger)
    standings = with_teams(standings, ledger)
    standings = with_extensions(standings, course, assignment, due)
    standings = with_adjustments(standings, course, assignment)
    standings = with_penalties(standings, course.policy.late_penalty_per_day)
    return sorted(standings, key=lambda standing: standing.student_id)


def final_totals(course: Course, weights: Weights) -> list[Total]:
    """One for each person who has a standing in an assignment that counts; by id."""
    classes = {assignment: final_standings(course, assignment) for assignment in weights.assignments}
    return [total_of(member, weights) for member in members_of(classes)]
