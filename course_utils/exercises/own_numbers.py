"""A question on each student's own numbers: draw and vet its variants, and judge an answer to one."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from random import Random
from typing import Any

from ..course.drawn_numbers import Drawn
from ..course.errors import CourseError
from ..student.checks.forms import Numbers, WrongForm
from ..student.checks.json_values import to_plain
from ..student.checks.judge import Result, judge
from ..student.checks.questions import Part, Rival
from ..student.checks.targets import Readable, leaves, seal, shape_of
from ..student.checks.variants import Variants
from ..student.checks.verdict import Outcome, Verdict
from .declare import Method, OwnNumbers, Value

VARIANTS = 1000
MAX_DRAWS = 300  # for each variant
FOLLOWS = "This follows from your earlier answer, so it keeps its marks."


@dataclass
class OwnQuestion:
    id: str
    declared: OwnNumbers
    parts: list[Value]
    term: int
    stored: Drawn | None
    _right: dict[int, list[Any]] = field(default_factory=dict)

    @cached_property
    def drawn(self) -> Drawn:
        """As last released, unless the way of drawing has changed. A mistake added since changes nothing."""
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
        salt, tables = self.drawn.digest, self.declared.tables
        drawn = [list((numbers or {}).values()) for numbers in self._numbers]
        names = list(self._numbers[0] or {})
        return Variants(names, {name: [*map(list, tables[name])] for name in tables}, salt, drawn)

    def more_numbers(self, purpose: str) -> Iterator[list[Any]]:
        """Further draws, vetted like the students'. By chance, one may be the same as a student's."""
        effort = _effort(dict(zip(self.variants.names, self.variants.drawn[0], strict=True)))
        for attempt in range(MAX_DRAWS):
            yield list(self._first_fair(f"{purpose} {attempt}", effort)[1].values())

    def right(self, place: int) -> list[Any]:
        """Each part's answer, in its form's standard spelling."""
        if place not in self._right:
            numbers = self.variants.drawn[place]
            self._right[place] = [self.result(part, part.oracle, numbers) for part in self.parts]
        return self._right[place]

    def working(self, place: int) -> list[str]:
        return list(self.declared.working(*self.variants.drawn[place]))

    def is_numeric(self, at: int) -> bool:
        return self.numbers_in([at]) > 0

    def numbers_in(self, parts: list[int]) -> int:
        return sum(isinstance(leaf, float) for at in parts for leaf in leaves(self.right(0)[at]))

    def is_right(self, place: int, at: int, result: Result) -> bool:
        return _same(self.parts[at], _read(self.parts[at], result), self.right(place)[at])

    def verdicts(self, place: int, results: Mapping[int, list[Result]]) -> dict[int, Verdict]:
        """One slip costs once: a later part may follow from a named mistake, or from a mostly right list."""
        numbers, verdicts = self.variants.drawn[place], {}
        sound: dict[str, Any] = {}  # their answers that a later part may build on
        for at, seen in results.items():
            part, right = self.parts[at], self.right(place)[at]
            verdict, answer = judge(self._as_part(part, numbers, right), seen), _read(part, seen[0])
            if verdict.credit < 1 and answer is not None and self._follows(part, answer, sound, numbers):
                verdict = Verdict(part.name, Outcome.RIGHT, FOLLOWS, credit=1)
            if answer is not None and (
                verdict.credit == 1 or verdict.mistake or _mostly(part, answer, right)
            ):
                sound[part.name] = answer
            verdicts[at] = verdict
        return verdicts

    def _follows(self, part: Value, answer: Any, sound: dict[str, Any], numbers: list[Any]) -> bool:
        if not part.follows or not all(name in sound for name in part.follows.names):
            return False
        try:
            implied = part.follows.method(*(sound[name] for name in part.follows.names), *numbers)
            return _same(part, answer, part.form.read(to_plain(implied), []))
        except Exception:  # such as a spread of 0, or a list that is too short: nothing follows from that
            return False

    def _as_part(self, part: Value, numbers: list[Any], right: Any) -> Part:
        def rival(name: str, message: str, credit: float, method: Method) -> Rival:
            return Rival(name, message, credit, [seal(self.result(part, method, numbers), decimals, "")])

        decimals = part.form.decimals
        rivals = [rival("", other.note, 1, other.method) for other in part.also_right]
        rivals += [rival(m.id, m.message, m.credit, m.method) for m in part.mistakes]
        return Part(part.name, part.form, [seal(right, decimals, "")], rivals, weight=part.weight)

    def result(self, part: Value, method: Method, numbers: list[Any]) -> Any:
        try:
            return part.form.read(to_plain(method(*numbers)), [])
        except Exception as error:
            cause = (
                f"it gives {error}" if isinstance(error, WrongForm) else f"{type(error).__name__}: {error}"
            )
            raise CourseError(f"{self.id}, {part.name}: a method fails on {numbers}: {cause}.") from error

    def _draw(self, place: int | str, draw: int) -> dict[str, Any] | None:
        try:
            return self.declared.draw(Random(f"{self.term} {self.id} {place} {draw}"))
        except Exception as error:
            raise CourseError(f"{self.id}: its draw failed with {type(error).__name__}: {error}") from error

    def _first_fair(self, place: int | str, effort: Any) -> tuple[int, Any]:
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
        if numbers is None:
            yield "its own draw returned None"
            return
        if effort not in (None, _effort(numbers)):
            yield "they were longer or shorter than the first student's"
        values = list(numbers.values())
        for part in self.parts:
            results = [("the right answer", self.result(part, part.oracle, values))]
            if isinstance(part.form, Numbers) and len(set(results[0][1])) < len(results[0][1]):
                yield f"two entries of {part.name} tied"
            results += [(m.id, self.result(part, m.method, values)) for m in part.mistakes]
            for (one, first), (other, second) in combinations(results, 2):
                if one != other and _same(part, first, second):
                    yield f"{one} and {other} gave the same {part.name}"


def _read(part: Value, result: Result) -> Any:
    try:
        return part.form.read(result["value"], []) if "value" in result else None
    except WrongForm:
        return None


def _same(part: Value, answer: Any, right: Any) -> bool:
    fits = answer is not None and shape_of(answer) == shape_of(right)
    return fits and not Readable(right, part.form.decimals).misses(answer)


def _mostly(part: Value, answer: Any, right: Any) -> bool:
    if shape_of(answer) != shape_of(right):
        return False
    return 2 * len(Readable(right, part.form.decimals).misses(answer)) < len(list(leaves(right)))


def _effort(numbers: dict[str, Any]) -> Any:
    """`{"x": [7, 12.5], "k": 3}` gives how many numbers each name holds and the longest: `(2, 4), (1, 1)`."""
    entries = [list(leaves(to_plain(value))) for value in numbers.values()]
    return [
        (len(each), max((len(str(n)) for n in each if not isinstance(n, str)), default=0)) for each in entries
    ]


def _digest(numbers: list[Any]) -> str:
    return hashlib.sha256(json.dumps(numbers, default=repr).encode()).hexdigest()[:12]
