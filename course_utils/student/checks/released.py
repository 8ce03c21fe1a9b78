"""What the set-up cell of a released notebook calls. `course_utils.notebook` is its twin for masters."""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any

from .cell_errors import prepare
from .checker import Checker


@cache  # running the set-up cell again keeps the progress so far
def _checker(assignment: str) -> Checker:
    questions = {question.id: question for question in _packed(assignment).QUESTIONS}
    return Checker({name: question.title for name, question in questions.items()}, questions.__getitem__)


def _packed(assignment: str) -> Any:
    return import_module(f"..sheet_{assignment}", __package__)


def connect(assignment: str) -> tuple[Callable[..., Any], ...]:
    """`check`, `hint`, `progress` and `grade`. Only the instructor can grade, so here that checks."""
    prepare(part.name for question in _packed(assignment).QUESTIONS for part in question.parts)
    checker = _checker(assignment)
    return checker.check, checker.hint, checker.progress, checker.check


def shipped(assignment: str, name: str) -> Any:
    """Plain data that the answer key made at release."""
    return _packed(assignment).SHIPPED[name]
