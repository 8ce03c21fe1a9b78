"""What hand-outs are made of: spare numbers, right and wrong answers in words, and the page's template."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..course.errors import CourseError
from ..course.master import Master
from ..exercises.declare import Function, Method, Value
from ..exercises.key import acting_as
from ..exercises.own_numbers import OwnQuestion
from ..reports.pages import environment
from ..student.checks.forms import Form, WrongForm
from ..student.checks.json_values import pack_input, to_plain
from ..student.checks.observe import observe

LONGEST = 120  # characters; a longer answer or call is left out, as nobody would read it
CANDIDATES = 12  # for each version of a quiz
TEMPLATES = Path(__file__).with_name("templates")


@dataclass(frozen=True)
class Wrong:
    name: str
    gives: list[str]  # empty where it cannot be shown, or is the right answer on this example
    why: str
    credit: float


@dataclass(frozen=True)
class WorkedAnswer:
    of: str  # the name that is set, or the call that is made
    right: str
    wrong: list[Wrong]


def on_numbers(master: Master, own: OwnQuestion, part: Value, numbers: list[Any]) -> WorkedAnswer:
    return _answer(
        master,
        part,
        part.name,
        lambda method: _text(own.result(part, method, numbers), part.form, on_paper=True),
    )


def on_public_inputs(master: Master, part: Value | Function) -> WorkedAnswer:
    """A function is shown on the public input that brings out most mistakes."""
    if isinstance(part, Value):
        return _answer(master, part, part.name, lambda m: _tried(part.form, lambda: acting_as(part, m), []))
    examples = [_called(master, part, arguments) for arguments in part.public]
    return max(
        examples, key=lambda each: (bool(each.right), len({w.gives[0] for w in each.wrong if w.gives}))
    )


def _called(master: Master, part: Function, arguments: tuple[Any, ...]) -> WorkedAnswer:
    call = f"{part.name}({', '.join(map(_as_code, arguments))})"
    if len(call) > LONGEST or any(isinstance(each, (pd.DataFrame, pd.Series)) for each in arguments):
        return _answer(master, part, part.name, lambda _: "")
    return _answer(master, part, call, lambda method: _tried(part.form, method, pack_input(list(arguments))))


def _as_code(argument: Any) -> str:
    return f"np.array({argument.tolist()})" if isinstance(argument, np.ndarray) else repr(argument)


def _answer(master: Master, part: Value | Function, of: str, gives: Callable[[Method], str]) -> WorkedAnswer:
    right = gives(part.oracle)
    wrong: dict[tuple[str, str], Wrong] = {}
    for mistake in part.mistakes:  # one mistake may be declared once for each way of making it
        named = Wrong(mistake.id.replace("_", " "), [], master.with_numbers(mistake.message), mistake.credit)
        named = wrong.setdefault((named.name, named.why), named)
        if right and (result := gives(mistake.method)) not in ("", right, *named.gives):
            named.gives.append(result)
    return WorkedAnswer(of if right else part.name, right, list(wrong.values()))


def _tried(form: Form, method: Method, arguments: list[Any]) -> str:
    if not form.shows_examples:
        return ""
    [result] = observe(method, [arguments])
    try:
        text = _text(form.read(result["value"], arguments), form) if "value" in result else ""
    except WrongForm:
        return ""
    return text if len(text) <= LONGEST else ""


def _text(value: Any, form: Form, on_paper: bool = False) -> str:
    """With 2 decimal places, `[3.0, 0.1]` gives `[3, 0.1]`, or `3, 0.10` on paper."""
    if isinstance(value, list):
        joint = "; " if on_paper and value and isinstance(value[0], list) else ", "
        entries = joint.join(_text(entry, form, on_paper) for entry in value)
        return entries if on_paper else f"[{entries}]"
    if isinstance(value, float):
        digits = f".{form.decimals}f" if on_paper and not value.is_integer() else ".12g"
        return format(round(value, form.decimals) + 0.0, digits).replace("-", "−")
    # A form reads labels in lower case.
    return next((name for name in getattr(form, "options", ()) if name.lower() == value), str(value))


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


def render(template: str, **values: Any) -> str:
    return environment(TEMPLATES).get_template(template).render(values)
