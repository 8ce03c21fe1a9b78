"""What the set-up cell of a master calls. A release swaps this for `student.released`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from .course.paths import master_near
from .exercises.key import Key
from .student.checks.cell_errors import prepare
from .student.checks.checker import Checker, assess
from .student.checks.judge import points_earned

_keys: dict[str, Key] = {}


def connect(assignment: str) -> tuple[Callable[..., Any], ...]:
    """`check`, `hint`, `progress` and `grade`. Run it again after editing the master or the key."""
    key = _keys[assignment] = Key(master_near(Path.cwd(), assignment))
    prepare(key.master.answer_names)
    titles = {exercise: cell.title for exercise, cell in key.master.tests.items()}
    checker = Checker(titles, lambda exercise: key.question(exercise, hidden=False))

    def grade(exercise: str, *answers: Any) -> float:
        """The points earned, which stock nbgrader takes as the cell's score."""
        question = key.question(exercise, hidden=True)
        return float(points_earned(question, assess(question, answers)))

    return checker.check, checker.hint, checker.progress, grade


def shipped(assignment: str, name: str) -> Any:
    return _keys[assignment].shipped[name]
