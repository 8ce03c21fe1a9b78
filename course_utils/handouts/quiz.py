"""Choose what fits in a ten-minute quiz, and set it in several versions."""

from collections.abc import Iterable
from dataclasses import dataclass
from string import ascii_uppercase
from typing import Any

from ..course.errors import CourseError
from ..exercises.declare import OnPaper, Value
from ..exercises.key import Key
from ..exercises.own_numbers import OwnQuestion
from ..student.checks.targets import leaves
from .answers import SpareNumbers, WorkedAnswer, on_numbers

MINUTES = 10


@dataclass(frozen=True)
class Chosen:
    key: Key
    own: OwnQuestion
    parts: list[tuple[Value, OnPaper]]


@dataclass(frozen=True)
class Part:
    paper: OnPaper
    marks: float
    boxes: list[str]
    answer: WorkedAnswer
    follows: bool


@dataclass(frozen=True)
class Question:
    opening: str
    numbers: dict[str, Any]
    tables: dict[str, list[list[str]]]
    parts: list[Part]
    working: list[str]


def choose(keys: Iterable[Key]) -> list[Chosen]:
    """In course order, the first question on each objective, and as many of its parts as still fit."""
    chosen: dict[str, Chosen] = {}
    left: float = MINUTES
    for key in keys:
        for name, own in key.own.items():
            exercise = key.exercises[name]
            objective = key.lesson.objective(exercise.objective)
            if objective in chosen or not exercise.in_quiz or not own.declared.on_paper:
                continue
            parts = []
            for part in own.parts:  # a later part may build on an earlier one, so none is skipped
                if not part.on_paper or part.on_paper.minutes > left:
                    break
                parts.append((part, part.on_paper))
                left = round(left - part.on_paper.minutes, 6)
            if parts:
                chosen[objective] = Chosen(key, own, parts)
    return list(chosen.values())


def versions_of(
    chosen: list[Chosen], spare: SpareNumbers, quiz: str, count: int
) -> dict[str, list[Question]]:
    """The questions of each version, by its letter."""
    drawn = [(each, spare.for_quiz(each.own, quiz, count)) for each in chosen]
    return {
        letter: [_question(each, numbers[at]) for each, numbers in drawn]
        for at, letter in enumerate(ascii_uppercase[:count])
    }


def _question(chosen: Chosen, numbers: list[Any]) -> Question:
    own, declared = chosen.own, chosen.own.declared
    try:
        opening = declared.on_paper(*numbers) if declared.on_paper else ""
        working = list(declared.working(*numbers))
    except Exception as error:
        raise CourseError(f"{own.id}: its words failed with {type(error).__name__}: {error}") from error
    not_asked = sum(part.on_paper.lines for part in own.parts[len(chosen.parts) :] if part.on_paper)
    parts = [
        Part(
            paper,
            part.weight,
            list(paper.boxes) or ["" for _ in leaves(own.result(part, part.oracle, numbers))],
            on_numbers(chosen.key.master, own, part, numbers),
            bool(part.follows),
        )
        for part, paper in chosen.parts
    ]
    named = dict(zip(own.variants.names, numbers, strict=True))
    return Question(opening, named, own.variants.tables, parts, working[: len(working) - not_asked])
