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
class QuizChoice:
    """A question that was chosen for the quiz, with the parts of it that fit."""

    key: Key
    own: OwnQuestion
    parts: list[tuple[Value, OnPaper]]


@dataclass(frozen=True)
class QuizPart:
    """One part of a question in one version of the quiz, with its answer."""

    paper: OnPaper
    marks: float
    boxes: list[str]  # a caption, perhaps empty, for each box to write in
    answer: WorkedAnswer
    follows: bool  # it may be marked from the student's own earlier answer


@dataclass(frozen=True)
class QuizQuestion:
    """A question as one version of the quiz sets it, with the working for the answer key."""

    opening: str
    numbers: dict[str, Any]
    tables: dict[str, list[list[str]]]
    parts: list[QuizPart]
    working: list[str]


def choose(keys: Iterable[Key]) -> list[QuizChoice]:
    """Return the first question on each objective, in course order, with as many parts as still fit."""
    chosen: dict[str, QuizChoice] = {}
    minutes_left: float = MINUTES
    for key in keys:
        for name, own in key.own.items():
            exercise = key.exercises[name]
            objective = key.lesson.objective(exercise.objective)
            if objective in chosen or not exercise.in_quiz or not own.declared.on_paper:
                continue
            parts = []
            for part in own.parts:  # a later part may build on an earlier one, so none is skipped
                if not part.on_paper or part.on_paper.minutes > minutes_left:
                    break
                parts.append((part, part.on_paper))
                minutes_left = round(minutes_left - part.on_paper.minutes, 6)
            if parts:
                chosen[objective] = QuizChoice(key, own, parts)
    return list(chosen.values())


def versions_of(
    chosen: list[QuizChoice], spare: SpareNumbers, quiz: str, count: int
) -> dict[str, list[QuizQuestion]]:
    """Return the questions of each version, by its letter."""
    drawn = [(choice, spare.for_quiz(choice.own, quiz, count)) for choice in chosen]
    versions = {}
    for at, letter in enumerate(ascii_uppercase[:count]):
        versions[letter] = [_question(choice, numbers[at]) for choice, numbers in drawn]
    return versions


def _question(chosen: QuizChoice, numbers: list[Any]) -> QuizQuestion:
    """Return a question set on the given numbers, with the working of only the parts that are asked."""
    own, declared = chosen.own, chosen.own.declared
    try:
        opening = declared.on_paper(*numbers) if declared.on_paper else ""
        working = list(declared.working(*numbers))
    except Exception as error:
        raise CourseError(f"{own.id}: its words failed with {type(error).__name__}: {error}") from error
    parts = []
    for part, paper in chosen.parts:
        boxes = list(paper.boxes) or ["" for _ in leaves(own.result(part, part.oracle, numbers))]
        answer = on_numbers(chosen.key.master, own, part, numbers)
        parts.append(QuizPart(paper, part.weight, boxes, answer, bool(part.follows)))
    named = dict(zip(own.variants.names, numbers, strict=True))
    unasked_lines = sum(part.on_paper.lines for part in own.parts[len(parts) :] if part.on_paper)
    return QuizQuestion(opening, named, own.variants.tables, parts, working[: len(working) - unasked_lines])
