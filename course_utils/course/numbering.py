"""Exercises are numbered, and show their points, without anyone typing either.

In a master: `### Exercise: one step` and `as in exercise #one_step`.
In its release: `### Exercise 3: one step (2 points)` and `as in exercise 3`.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ..student.words import counted

_POINTS = r" \((?:practice, no|[\d.,]+) points?\)$"
_JOINT = r"(?:,| and| or| to)? "
# What may differ between two releases of the same prose.
CHANGEABLE = re.compile(rf"(?:(?<=[Ee]xercise)|(?<=[Ee]xercises))(?:{_JOINT}\d+)+|{_POINTS}", re.MULTILINE)
_HEADING = re.compile(r"(?s:```.*?```)|^(#+) +(.+)", re.MULTILINE)
_EXERCISE = re.compile(r"Exercise(?: (\d[\w.]*)|(?=:|$))")
_BY_ID = re.compile(rf"\b[Ee]xercises?(?:{_JOINT}#[\w-]+)+")
_BY_NUMBER = re.compile(r"^#+ .*|\b[Ee]xercises? (\d+)\b(?![.]\d| of | in )", re.MULTILINE)


@dataclass
class Heading:
    """A Markdown heading in a master."""

    cell: int
    span: tuple[int, int]  # of its words, in the cell's text
    level: int
    words: str
    number: str = ""  # of an exercise
    is_typed: bool = False  # the master gives the number
    points: float | None = None  # of the graded cells under it, if it is an exercise or a written answer
    ids: list[str] = field(default_factory=list)  # by which the cells under it are known

    @property
    def is_question(self) -> bool:
        """Whether it heads an exercise or a written answer."""
        return bool(self.number) or self.words.startswith("Written answer")

    @property
    def title(self) -> str:
        """Return its words with the exercise's number, and without points."""
        words = self.words if self.points is None else re.sub(_POINTS, "", self.words)
        if self.number and not self.is_typed:
            return words.replace("Exercise", f"Exercise {self.number}", 1)
        return words

    @property
    def released(self) -> str:
        """Return its words as students see them, with the number and the points."""
        if self.points is None:
            return self.title
        return f"{self.title} ({counted(self.points, 'point') if self.points else 'practice, no points'})"


def headings_in(cell: int, text: str) -> list[Heading]:
    """Return the headings in the text of the cell at this position, outside code blocks."""
    found = (match for match in _HEADING.finditer(text) if match[1])
    return [Heading(cell, match.span(2), len(match[1]), match[2].strip()) for match in found]


def number(headings: list[Heading]) -> None:
    """Number the exercises' headings. A typed number stays, and the count goes on from it."""
    last = 0
    for heading in headings:
        if found := _EXERCISE.match(heading.words):
            heading.number, heading.is_typed = (found[1] or str(last + 1)).rstrip("."), bool(found[1])
            last = int(re.split(r"\D", heading.number)[0])


def question_above(headings: list[Heading], cell: int) -> Heading | None:
    """Return the heading of the exercise or written answer that a cell stands under."""
    level = 7
    for heading in reversed(headings):
        if heading.cell < cell and heading.level < level:
            if heading.is_question:
                return heading
            level = heading.level
    return None


def with_numbers(text: str, headings: Iterable[Heading]) -> str:
    """Replace each `#id` in a reference to exercises by that exercise's number."""
    numbers = {f"#{name}": heading.number for heading in headings if heading.number for name in heading.ids}
    return _BY_ID.sub(lambda found: re.sub(r"#[\w-]+", lambda i: numbers.get(i[0], i[0]), found[0]), text)


def without_numbers(text: str) -> str:
    """Drop numbers and points: `Exercise 3: one step (2 points)` gives `Exercise: one step`."""
    return CHANGEABLE.sub("", text)


def reference_problems(headings: list[Heading], texts: Iterable[str]) -> Iterator[str]:
    """Yield a message for each repeated number, and each reference that is or will go wrong."""
    exercises = [heading for heading in headings if heading.number]
    numbers = Counter(heading.number for heading in exercises)
    counted_for_them = {heading.number for heading in exercises if not heading.is_typed}
    yield from (f"two exercises have the number {n}." for n in sorted(counted_for_them) if numbers[n] > 1)
    for text in texts:
        for found in _BY_ID.finditer(with_numbers(text, headings)):
            yield f"the text refers to “{found[0]}”, which is not in the master."
        for found in _BY_NUMBER.finditer(text):
            if found[1] in counted_for_them:
                name = next((h.ids[0] for h in exercises if h.number == found[1] and h.ids), "its_id")
                yield f"“{found[0]}” would go stale when the numbers change. Write “exercise #{name}”."
            elif found[1] and numbers and found[1] not in {re.split(r"\D", n)[0] for n in numbers}:
                yield f"the text refers to “{found[0]}”, which is not in the master."
