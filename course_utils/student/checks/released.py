"""What the set-up cell of a released notebook calls. `course_utils.notebook` is its twin for masters."""

from collections.abc import Callable
from typing import Any

from .cell_errors import prepare
from .checker import Checker
from .questions import Question


class Released:
    """Made once, so running the set-up cell again keeps the progress so far."""

    def __init__(
        self, questions: list[Question], shipped: dict[str, Any], error_notes: dict[str, str]
    ) -> None:
        self._questions, self._shipped, self._error_notes = questions, shipped, error_notes
        by_id = {question.id: question for question in questions}
        self._checker = Checker({question.id: question.title for question in questions}, by_id.__getitem__)

    def connect(self, assignment: str) -> tuple[Callable[..., Any], ...]:
        """`check`, `hint`, `progress` and `grade`. Only the instructor can grade, so here that checks."""
        prepare((part.name for question in self._questions for part in question.parts), self._error_notes)
        return self._checker.check, self._checker.hint, self._checker.progress, self._checker.check

    def own_numbers(self, exercise: str) -> Any:
        return self._checker.own_numbers(exercise)

    def shipped(self, assignment: str, name: str) -> Any:
        """Plain data that the answer key made at release."""
        return self._shipped[name]
