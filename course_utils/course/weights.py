"""What each assignment is worth in the total, from the settings."""

from dataclasses import dataclass

from .errors import CourseError
from .folder import Course
from .paths import CONFIG
from .settings import Policy

FULL_MARKS = 100


@dataclass(frozen=True)
class Weights:
    required: dict[str, float]  # in any unit: only their proportions matter
    extra_credit: dict[str, float]  # what full marks add to the total

    @property
    def assignments(self) -> list[str]:
        return [*self.required, *self.extra_credit]


def read_weights(course: Course) -> Weights:
    required, extra = _by_name(course, "weights", course.policy.weights), course.policy.extra_credit
    if extra == Policy().extra_credit:  # it names assignments that this course may lack, or require
        extra = {name: extra[name] for name in course.assignments if name in extra and name not in required}
    extra = _by_name(course, "extra_credit", extra)
    if not required:
        required = {name: course.master(name).max_score for name in course.assignments if name not in extra}
    weights = Weights(*({name: worth for name, worth in each.items() if worth} for each in (required, extra)))
    if both := sorted(weights.required.keys() & weights.extra_credit.keys()):
        raise CourseError(f"{CONFIG}: {both[0]} is in c.Course.weights and c.Course.extra_credit. Keep one.")
    if not weights.required:
        raise CourseError(f"{CONFIG}: no assignment counts towards the total. Set c.Course.weights.")
    if pointless := [name for name in weights.assignments if not course.master(name).max_score]:
        raise CourseError(f"{CONFIG}: {pointless[0]} has no points, so it cannot count towards the total.")
    return weights


def _by_name(course: Course, setting: str, given: dict[str, float]) -> dict[str, float]:
    try:
        named = {course.assignment(prefix): worth for prefix, worth in given.items()}
    except CourseError as error:
        raise CourseError(f"{CONFIG}: c.Course.{setting}: {error}") from None
    if len(named) < len(given):
        raise CourseError(f"{CONFIG}: c.Course.{setting} names one assignment twice.")
    return dict(sorted(named.items()))
