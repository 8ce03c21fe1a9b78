"""In an archive, the scores that were current when it was made stay so.

Its masters are copies, but their keys import our shared oracles, which a later release may change.
"""

from dataclasses import dataclass, field

from ..course.errors import CourseError
from ..course.folder import Course
from ..course.storage import from_json
from ..intake.find_notebook import first_bytes, submitted_files
from .fingerprints import digest

FILE = ".archived-scores.json"


@dataclass(frozen=True)
class ArchivedScores:
    seals: dict[str, dict[str, str]] = field(default_factory=dict)  # by assignment and student


def seal(course: Course, assignment: str, student: str, stamp: str) -> str:
    """Broken by other work, and by grading again."""
    files = submitted_files(course.folder("submitted", student, assignment))
    return digest([stamp, *map(first_bytes, files)])


def read_seals(course: Course, assignment: str) -> dict[str, str]:
    path = course.root / FILE
    if not path.is_file():
        return {}
    try:
        return from_json(ArchivedScores, path.read_bytes(), path).seals.get(assignment, {})
    except ValueError:
        raise CourseError(f"{path} is damaged. Restore it from a backup, or delete it.") from None
