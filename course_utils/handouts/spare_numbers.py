"""Numbers for a question that no student has, and that no other hand-out shows."""

import json
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from ..course.errors import CourseError
from ..exercises.own_numbers import OwnQuestion
from ..student.checks.json_values import to_plain

CANDIDATES = 12  # for each version of a quiz


class SpareNumbers:
    def __init__(self, questions: Iterable[OwnQuestion]) -> None:
        """Give all of the course's questions, since two of them may draw the same numbers."""
        questions = list(questions)
        self._taken = {_spelt(numbers) for own in questions for numbers in own.variants.drawn}
        self._examples = {id(own): next(self._unused(own, "solutions"), None) for own in questions}
        self._taken |= {_spelt(numbers) for numbers in self._examples.values()}

    def for_solutions(self, own: OwnQuestion) -> list[Any]:
        if (numbers := self._examples[id(own)]) is None:
            raise _too_few(own)
        return numbers

    def for_quiz(self, own: OwnQuestion, quiz: str, versions: int) -> list[list[Any]]:
        """Versions share as few answers as can be, so that a glance at the next desk earns little."""
        chosen: list[list[Any]] = []
        used: list[str] = []
        for version in range(versions):
            fresh = (numbers for numbers in self._unused(own, f"{quiz} {version}") if numbers not in chosen)
            if not (candidates := list(islice(fresh, CANDIDATES))):
                raise _too_few(own)
            chosen.append(min(candidates, key=lambda numbers: sum(map(used.count, _answers(own, numbers)))))
            used += _answers(own, chosen[-1])
        return chosen

    def _unused(self, own: OwnQuestion, purpose: str) -> Iterator[list[Any]]:
        return (numbers for numbers in own.more_numbers(purpose) if _spelt(numbers) not in self._taken)


def _answers(own: OwnQuestion, numbers: list[Any]) -> list[str]:
    return [f"{part.name} {own.result(part, part.oracle, numbers)}" for part in own.parts]


def _spelt(numbers: Any) -> str:
    return json.dumps(to_plain(numbers))


def _too_few(own: OwnQuestion) -> CourseError:
    return CourseError(
        f"{own.id}: its draw gives too few numbers that no student has. Let it draw from a wider range."
    )
