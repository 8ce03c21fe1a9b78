"""A question on each student's own numbers: draw and vet its variants, and work out their answers."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from random import Random
from statistics import fmean
from typing import Any

import numpy as np

from ..course.drawn_numbers import Drawn
from ..course.errors import CourseError
from ..course.storage import digest
from ..student.checks.forms import Numbers, WrongForm
from ..student.checks.json_values import to_plain
from ..student.checks.judge import Result
from ..student.checks.questions import FormRules
from ..student.checks.targets import Readable, has_decimals, leaves, shape_of
from ..student.checks.variants import Variants
from .declare import Method, OwnNumbers, Value

VARIANTS = 1000
MAX_DRAWS = 300  # for each variant


@dataclass
class OwnQuestion:
    """A question with a variant of its numbers for each student. A `place` is a variant's position."""

    id: str
    declared: OwnNumbers
    parts: list[Value]
    term: int
    stored: Drawn | None
    _right: dict[int, list[Any]] = field(default_factory=dict)

    @cached_property
    def drawn(self) -> Drawn:
        """Which draw each variant takes: as last released, unless the way of drawing has changed.

        A mistake that was added since then changes nothing.
        """
        if self.stored and len(self.stored.draws) == VARIANTS:
            again = [self._draw(place, draw) for place, draw in enumerate(self.stored.draws)]
            if _digest(again) == self.stored.digest:
                self._numbers = again
                return self.stored
        found = [self._first_fair(0, None)]
        found += [self._first_fair(place, _effort(found[0][1])) for place in range(1, VARIANTS)]
        self._numbers = [numbers for _, numbers in found]
        return Drawn([draw for draw, _ in found], _digest(self._numbers))

    @cached_property
    def variants(self) -> Variants:
        """Every variant's numbers, as a notebook carries them."""
        salt = self.drawn.digest  # `drawn` also sets `_numbers`
        tables = {name: list(map(list, headings)) for name, headings in self.declared.tables.items()}
        drawn = [list((numbers or {}).values()) for numbers in self._numbers]
        names = list(self._numbers[0] or {})
        return Variants(names, tables, salt, drawn)

    def more_numbers(self, purpose: str) -> Iterator[list[Any]]:
        """Yield further draws, vetted like the students'. By chance, one may be the same as a student's."""
        effort = _effort(dict(zip(self.variants.names, self.variants.drawn[0], strict=True)))
        for attempt in range(MAX_DRAWS):
            yield list(self._first_fair(f"{purpose} {attempt}", effort)[1].values())

    def right(self, place: int) -> list[Any]:
        """Return each part's right answer for a variant, in its form's standard spelling."""
        if place not in self._right:
            numbers = self.variants.drawn[place]
            self._right[place] = [self.result(part, part.oracle, numbers) for part in self.parts]
        return self._right[place]

    def working(self, place: int) -> list[str]:
        """Return the lines of a variant's worked answer."""
        return list(self.declared.working(*self.variants.drawn[place]))

    def is_right(self, place: int, at: int, result: Result) -> bool:
        """Whether an observed result is a variant's right answer to the part at `at`."""
        return _same(self.parts[at], answer_in(self.parts[at], result), self.right(place)[at])

    @cached_property
    def rules(self) -> list[FormRules]:
        """For each part, what its answers have in common over all the variants."""
        answers = zip(*map(self.right, range(VARIANTS)), strict=True)
        return [_rules_of(each, part.form.decimals) for part, each in zip(self.parts, answers, strict=True)]

    @cached_property
    def numeric_parts(self) -> dict[int, np.ndarray]:
        """For each part that holds only numbers, its right ones, with a row for each variant."""
        numeric = {}
        for at in range(len(self.parts)):
            rows = [list(leaves(self.right(place)[at])) for place in range(VARIANTS)]
            if len(set(map(len, rows))) == 1 and all(isinstance(entry, float) for entry in rows[0]):
                numeric[at] = np.array(rows)
        return numeric

    def result(self, part: Value, method: Method, numbers: list[Any]) -> Any:
        """Return what a method gives on these numbers, in the standard spelling of the part's form."""
        try:
            return part.form.read(to_plain(method(*numbers)), [])
        except Exception as error:
            cause = f"{type(error).__name__}: {error}"
            if isinstance(error, WrongForm):
                cause = f"it gives {error}"
            raise CourseError(f"{self.id}, {part.name}: a method fails on {numbers}: {cause}.") from error

    def _draw(self, place: int | str, draw: int) -> dict[str, Any] | None:
        try:
            return self.declared.draw(Random(f"{self.term} {self.id} {place} {draw}"))
        except Exception as error:
            raise CourseError(f"{self.id}: its draw failed with {type(error).__name__}: {error}") from error

    def _first_fair(self, place: int | str, effort: Any) -> tuple[int, Any]:
        """Return the first draw for a place that has no fault: its count from 0, and its numbers."""
        faults: Counter[str] = Counter()
        for draw in range(MAX_DRAWS):
            numbers = self._draw(place, draw)
            if not (fault := next(self._faults(numbers, effort), "")):
                return draw, numbers
            faults[fault] += 1
        raise CourseError(
            f"{self.id}: {MAX_DRAWS} draws gave no fair numbers. Mostly {faults.most_common(1)[0][0]}."
        )

    def _faults(self, numbers: dict[str, Any] | None, effort: Any) -> Iterator[str]:
        """Yield each reason why these numbers are unfair. An `effort` of None allows any size."""
        if numbers is None:
            yield "its own draw returned None"
            return
        if effort not in (None, _effort(numbers)):
            yield "they were longer or shorter than the first student's"
        values = list(numbers.values())
        for part in self.parts:
            right = self.result(part, part.oracle, values)
            if isinstance(part.form, Numbers) and len(set(right)) < len(right):
                yield f"two entries of {part.name} tied"
            results = [("the right answer", right)]
            results += [(m.id, self.result(part, m.method, values)) for m in part.mistakes]
            for (one, first), (other, second) in combinations(results, 2):
                if one != other and _same(part, first, second):
                    yield f"{one} and {other} gave the same {part.name}"


def answer_in(part: Value, result: Result) -> Any:
    """Return what was observed, in the standard spelling of the part's form, or None if it is unreadable."""
    try:
        return part.form.read_result(result) if "value" in result else None
    except WrongForm:
        return None


def _rules_of(answers: Sequence[Any], decimals: int) -> FormRules:
    """Return what a check may ask of any answer, since every one of these right answers has it."""
    rows = [list(leaves(answer)) for answer in answers]
    numbers = [entry for row in rows for entry in row if isinstance(entry, float)]
    if not numbers:
        return FormRules(no_repeats=all(len(set(row)) == len(row) for row in rows))
    is_round = [has_decimals(number, decimals - 1) for number in numbers]
    return FormRules(
        is_share=min(numbers) >= 0 and max(numbers) <= 1,
        never_negative=min(numbers) >= 0,
        needs_decimals=decimals > 0 and fmean(is_round) < 0.5,
    )


def _same(part: Value, answer: Any, right: Any) -> bool:
    fits = answer is not None and shape_of(answer) == shape_of(right)
    return fits and not Readable(right, part.form.decimals).misses(answer)


def _effort(numbers: dict[str, Any]) -> Any:
    """Measure the work in a draw: for each name, how many entries it holds and its longest number's length.

    `{"x": [7, 12.5], "k": 3}` gives `[(2, 4), (1, 1)]`.
    """
    sizes = []
    for value in numbers.values():
        entries = list(leaves(to_plain(value)))
        lengths = [len(str(entry)) for entry in entries if not isinstance(entry, str)]
        sizes.append((len(entries), max(lengths, default=0)))
    return sizes


def _digest(numbers: list[Any]) -> str:
    return digest(json.dumps(numbers, default=repr), 12)
