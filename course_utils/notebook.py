"""What the set-up cell of a master calls. A release swaps this for `student.checks.released`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from .course.master import read_master
from .course.own_code import make_importable
from .course.paths import course_above, master_folder_above
from .exercises.key import Key
from .student.checks.cell_errors import prepare
from .student.checks.checker import Checker, assess
from .student.checks.judge import points_earned

_keys: dict[str, Key] = {}
make_importable(course_above(Path.cwd()))  # now, since the set-up cell's next line may import a helper


def connect(assignment: str) -> tuple[Callable[..., Any], ...]:
    """`check`, `hint`, `progress` and `grade`. Run it again after editing the master or the key."""
    key = _keys[assignment] = Key(read_master(master_folder_above(Path.cwd(), assignment)))
    prepare(key.master.answer_names, key.lesson.error_notes)
    titles = {exercise: cell.title for exercise, cell in key.master.tests.items()}
    checker = Checker(titles, lambda exercise: key.question(exercise, hidden=False))

    def grade(exercise: str, *answers: Any) -> float:
        """The points earned, which stock nbgrader takes as the cell's score."""
        question = key.question(exercise, hidden=True)
        return float(points_earned(question, assess(question, answers)))

    return checker.check, checker.hint, checker.progress, grade


def shipped(assignment: str, name: str) -> Any:
    return _keys[assignment].shipped[name]
