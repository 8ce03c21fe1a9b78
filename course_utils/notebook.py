"""What the set-up cell of a master calls. A release swaps this for `checker.Released`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from IPython import get_ipython

from .course.master import read_master
from .course.paths import course_above, master_folder_above
from .course.supporting_files import make_importable
from .exercises.key import EXAMPLE_ID, Key
from .student.checks.cell_errors import prepare
from .student.checks.checker import Checker
from .student.checks.judge import points_earned
from .student.checks.observe import observe

_keys: dict[str, Key] = {}
_checkers: list[Checker] = []
make_importable(course_above(Path.cwd()))  # now, since the set-up cell's next line may import a helper


def connect(assignment: str) -> tuple[Callable[..., Any], ...]:
    """Return `check`, `hint`, `progress` and `grade`. Run it again after editing the master or the key."""
    key = _keys[assignment] = Key(read_master(master_folder_above(Path.cwd(), assignment)))
    prepare(key.master.answer_names, key.lesson.error_notes)
    if shell := get_ipython():
        shell.user_ns["NUMBERS"] = key.numbers  # a release has them written out
    titles = {exercise: cell.title for exercise, cell in key.master.tests.items()}
    checker = Checker(titles, lambda exercise: key.question(exercise, hidden=False), EXAMPLE_ID)
    _checkers[:] = [checker]

    def grade(exercise: str, *answers: Any) -> float:
        """Return the points earned, which stock nbgrader takes as the cell's score."""
        question = key.question(exercise, hidden=True)
        pairs = zip(question.parts, answers, strict=True)
        seen = {at: observe(answer, part.calls, part.from_scratch) for at, (part, answer) in enumerate(pairs)}
        return float(points_earned(question, [*key.verdicts(exercise, seen, checker.student_id()).values()]))

    return checker.check, checker.hint, checker.progress, grade


def own_numbers(exercise: str) -> Any:
    """Return the numbers of an exercise for the ID in the notebook, and show them."""
    return _checkers[0].own_numbers(exercise)


def shipped(assignment: str, name: str) -> Any:
    """Return plain data that the key lists in `SHIPPED`."""
    return _keys[assignment].shipped[name]
