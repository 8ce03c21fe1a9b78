"""Judge a typed answer with points as a fair teacher would. One slip costs once, and form costs nothing."""

import inspect
import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np

from ..course.errors import CourseError
from ..student.checks.forms import Form
from ..student.checks.json_values import to_plain
from ..student.checks.judge import Result, judge
from ..student.checks.questions import Part, Rival
from ..student.checks.targets import Readable, Target, has_decimals, leaves, seal, shape_of
from ..student.checks.verdict import Outcome, Verdict
from .declare import Value
from .own_numbers import OwnQuestion, answer_in

NEAR = 0.1  # of the true value
HALF = 0.56  # of the last digit; near a half, both roundings are fair
TELLING = 4  # so many wrong numbers seldom fit a variant by chance, even with a decimal place too few
TOO_FEW_DECIMALS = "too_few_decimals"
FOLLOWS = "This follows from your earlier answer, so it keeps its marks."
FOLLOWS_FROM_FAR_OFF = "This follows from an earlier answer that is far off, so the marker decides."
MISCOPIED = "This is right if one of your numbers was miscopied, so the marker decides."
OTHER_NUMBERS = "This answer fits other numbers than yours. Did your ID change after you worked it out?"
ROUNDED_TOO_FAR = "This has too few decimal places to show that it is right, so the marker decides."


@dataclass(frozen=True)
class Rounded(Readable):
    """A value that may be given rounded or cut off, to any number of places from `fewest`."""

    fewest: int
    last_digit_free: bool = False  # it may be one too high as well

    def misses(self, answer: Any) -> list[int]:
        """Return the positions at which an answer of the same shape is no fair rounding of the value."""
        pairs = enumerate(zip(leaves(answer), leaves(self.value), strict=True))
        return [position for position, (given, right) in pairs if not self._fits(given, right)]

    def _fits(self, given: Any, right: Any) -> bool:
        if not (isinstance(given, float) and isinstance(right, float)):
            return given == right
        places = _places_in(given, self.fewest, self.decimals)
        short_by = round((right - given) * math.copysign(10**places, right), 6)  # in units of the last place
        is_cut_off = has_decimals(given, places) and 0 <= short_by < 1
        is_rounded = not Readable(right, places).misses(given)
        return is_rounded or is_cut_off or (self.last_digit_free and abs(short_by) < 1)


@dataclass(frozen=True)
class _Basis:
    """A value that a later step may be worked from. If it is not `trusted`, that step is held."""

    value: Any
    trusted: bool


def judge_typed(part: Part, right: Any, results: list[Result]) -> Verdict:
    """Judge as `judge` does, but accept one decimal place too few, and hold an answer with fewer still."""
    roughest = 1 if part.rules.is_share else 0  # any share rounds to 0 or 1
    fair = Rival("", "", 1, [_fair(right, part.form)])
    rough = Rival(TOO_FEW_DECIMALS, ROUNDED_TOO_FAR, 0, [Rounded(right, part.form.decimals, roughest)])
    # A short answer may fit a named mistake as well. The reading that is best for the student comes first.
    rivals = sorted([fair, rough, *part.rivals], key=lambda rival: -rival.credit)
    verdict = judge(replace(part, rivals=rivals), results)
    return replace(verdict, held=verdict.mistake == TOO_FEW_DECIMALS)


def judge_own(own: OwnQuestion, place: int, results: Mapping[int, list[Result]]) -> dict[int, Verdict]:
    """Judge some or all parts of a question on the numbers of the variant at `place`."""
    results = _as_fractions(own, results)
    verdicts = _each_alone(own, place, results)
    if not _fitting_variants(own, place, results, verdicts):
        verdicts = _followed_through(own, place, results, verdicts)
        return _held_if_miscopied(own, place, results, verdicts)
    for at, verdict in verdicts.items():
        if verdict.credit != 1 and verdict.outcome is not Outcome.BLANK:
            verdicts[at] = Verdict(verdict.part, Outcome.WRONG, OTHER_NUMBERS, held=True)
    return verdicts


def other_variants(own: OwnQuestion, place: int, results: Mapping[int, list[Result]]) -> list[int]:
    """Return the variants for which an answer is right, if it is wrong for the one at `place`."""
    results = _as_fractions(own, results)
    return _fitting_variants(own, place, results, _each_alone(own, place, results))


def _fewest(asked: int) -> int:
    """Return the fewest decimal places that earn the marks: one less than asked, so `0.81` for `0.811`."""
    return asked - 1 if asked > 1 else asked


def _places_in(number: float, fewest: int, most: int) -> int:
    """Return how many decimal places a number has, kept between `fewest` and `most`."""
    return next((places for places in range(fewest, most) if has_decimals(number, places)), most)


def _fair(value: Any, form: Form) -> Rounded:
    """Return the value as a target that is met by each rounding that earns the marks."""
    return Rounded(value, form.decimals, _fewest(form.decimals))


def _as_fractions(own: OwnQuestion, results: Mapping[int, list[Result]]) -> dict[int, list[Result]]:
    """Read `81.1` as `0.811`, where the answer is a share whatever the numbers."""
    converted = dict(results)
    for at, [result] in results.items():
        answer = answer_in(own.parts[at], result)
        if own.rules[at].is_share and isinstance(answer, float) and answer > 1:
            converted[at] = [{**result, "value": answer / 100}]
    return converted


def _each_alone(own: OwnQuestion, place: int, results: Mapping[int, list[Result]]) -> dict[int, Verdict]:
    """Judge each part against the truth, with no regard to the others."""
    numbers = own.variants.drawn[place]
    verdicts = {}
    for at, seen in results.items():
        value, right = own.parts[at], own.right(place)[at]
        methods = [("", other.note, 1.0, other.method) for other in value.also_right]
        methods += [(m.id, m.message, m.credit, m.method) for m in value.mistakes]
        rivals = [
            Rival(name, message, credit, [_fair(own.result(value, method, numbers), value.form)])
            for name, message, credit, method in methods
        ]
        targets: list[Target] = [seal(right, value.form.decimals, "")]
        part = Part(value.name, value.form, targets, rivals, rules=own.rules[at])
        verdicts[at] = judge_typed(part, right, seen)
    return verdicts


def _fitting_variants(
    own: OwnQuestion, place: int, results: Mapping[int, list[Result]], verdicts: dict[int, Verdict]
) -> list[int]:
    """Return the variants for which every number is right, beyond chance.

    That takes two numbers at the asked decimals, or `TELLING` that are wrong for the student's own variant.
    An answer whose wrong numbers are all named mistakes is not looked into.
    """
    if not any(verdicts[at].outcome is Outcome.WRONG for at in own.numeric_parts if at in verdicts):
        return []
    as_typed, as_asked = [], []  # each with a row for each variant, and a column for each number
    for at, right in own.numeric_parts.items():
        answer = answer_in(own.parts[at], results[at][0]) if at in results else None
        asked = own.parts[at].form.decimals
        if answer is None or shape_of(answer) != shape_of(own.right(0)[at]):
            return []
        typed = list(leaves(answer))
        places = np.array([_places_in(number, _fewest(asked), asked) for number in typed])
        as_typed.append(abs(right - typed) <= HALF / 10.0**places)
        as_asked.append(abs(right - typed) <= HALF / 10**asked)
    fits, exact = np.hstack(as_typed), np.hstack(as_asked)
    is_enough = (exact.sum(axis=1) >= 2) | ((~fits[place]).sum() >= TELLING)
    return np.flatnonzero(fits.all(axis=1) & is_enough).tolist()


def _followed_through(
    own: OwnQuestion, place: int, results: Mapping[int, list[Result]], alone: dict[int, Verdict]
) -> dict[int, Verdict]:
    """Give a wrong step its marks back if it follows from the student's own earlier answers."""
    verdicts = dict(alone)
    bases: dict[str, list[_Basis]] = {}  # by a part's name, what later steps may be worked from
    for at, (part, right) in enumerate(zip(own.parts, own.right(place), strict=True)):
        answer = answer_in(part, results[at][0]) if at in results else None
        implied = _implied(part, bases, own.variants.drawn[place])
        if answer is None or shape_of(answer) != shape_of(right):  # this step may have been done on paper
            bases[part.name] = list(implied) or [_Basis(right, True)]
            continue
        if verdicts[at].credit < 1:
            followed = [basis.trusted for basis in implied if _agrees(part, answer, basis.value)]
            if any(followed):
                verdicts[at] = Verdict(part.name, Outcome.RIGHT, FOLLOWS, credit=1)
            elif followed:
                verdicts[at] = replace(verdicts[at], message=FOLLOWS_FROM_FAR_OFF, held=True)
        is_explained = verdicts[at].credit == 1 or bool(verdicts[at].mistake)
        bases[part.name] = [_Basis(answer, is_explained or _is_near(answer, right))]
    return verdicts


def _implied(part: Value, bases: dict[str, list[_Basis]], numbers: list[Any]) -> Iterator[_Basis]:
    """Yield each value that this step could fairly have, given the student's earlier steps."""
    if not part.follows:
        return
    for earlier in product(*(bases.get(name, []) for name in part.follows.names)):
        with suppress(Exception):  # such as a spread of 0: nothing follows from that
            outcome = part.follows.method(*(basis.value for basis in earlier), *numbers)
            values = outcome if inspect.isgenerator(outcome) else [outcome]
            for value in values:
                yield _Basis(part.form.read(to_plain(value), []), all(basis.trusted for basis in earlier))


def _agrees(part: Value, answer: Any, implied: Any) -> bool:
    """Whether an answer is the implied value, give or take its last digit.

    The student may have worked on from more digits than they typed.
    """
    target = replace(_fair(implied, part.form), last_digit_free=True)
    return shape_of(answer) == target.shape and not target.misses(answer)


def _held_if_miscopied(
    own: OwnQuestion, place: int, results: Mapping[int, list[Result]], verdicts: dict[int, Verdict]
) -> dict[int, Verdict]:
    """Hold all the wrong parts but the first, if one miscopied number explains them all."""
    lost = [at for at, v in verdicts.items() if v.outcome is Outcome.WRONG and at in own.numeric_parts]
    wrong = [(own.parts[at], answer_in(own.parts[at], results[at][0])) for at in lost]

    def explains(numbers: list[Any]) -> bool:
        with suppress(CourseError):  # the miscopy makes no question
            return all(
                _agrees(part, answer, own.result(part, part.oracle, numbers)) for part, answer in wrong
            )
        return False

    if len(lost) < 2 or not any(map(explains, _miscopies(own.variants.drawn[place]))):
        return verdicts
    return verdicts | {at: replace(verdicts[at], message=MISCOPIED, held=True) for at in lost[1:]}


def _miscopies(value: Any) -> Iterator[Any]:
    """Yield the value with one whole number miscopied: `29` as `19`, `28`, `92`, `32` and so on."""
    if isinstance(value, (list, tuple)):
        for at, entry in enumerate(value):
            yield from ([*value[:at], other, *value[at + 1 :]] for other in _miscopies(entry))
    elif isinstance(value, int):
        steps = [*range(1, 10), *range(10, 100, 10)]
        yield from (value + sign * step for step in steps for sign in (1, -1))
        yield int(str(abs(value))[::-1])


def _is_near(answer: Any, right: Any) -> bool:
    """Whether most of an answer's numbers are within a tenth of the true ones, or most labels in place."""
    near = [
        abs(given - true) <= NEAR * abs(true) + 1e-9 if isinstance(true, float) else given == true
        for given, true in zip(leaves(answer), leaves(right), strict=True)
    ]
    return 2 * sum(near) > len(near)
