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
CANDIDATES = 12  # sets of numbers that are tried for each version of a quiz
TEMPLATES = Path(__file__).with_name("templates")


@dataclass(frozen=True)
class WrongAnswer:
    """A named mistake: what it gives on one example, why it is wrong, and the share of marks it earns."""

    name: str
    gives: list[str]  # empty where the result cannot be shown, or is the right answer on this example
    why: str
    credit: float


@dataclass(frozen=True)
class WorkedAnswer:
    """The right answer to one part of an exercise, and the named wrong answers, as text."""

    of: str  # the name that is set, or the call that is made
    right: str
    wrong: list[WrongAnswer]


class SpareNumbers:
    """Numbers for a question that no student has, and that no other hand-out shows."""

    def __init__(self, questions: Iterable[OwnQuestion]) -> None:
        """Take all of the course's questions, since two of them may draw the same numbers."""
        questions = list(questions)
        self._taken = {_as_json(numbers) for own in questions for numbers in own.variants.drawn}
        self._examples = {id(own): next(self._unused(own, "solutions"), None) for own in questions}
        self._taken |= {_as_json(numbers) for numbers in self._examples.values()}

    def for_solutions(self, own: OwnQuestion) -> list[Any]:
        """Return the numbers of the question's example on the solutions page."""
        if (numbers := self._examples[id(own)]) is None:
            raise _too_few(own)
        return numbers

    def for_quiz(self, own: OwnQuestion, quiz: str, versions: int) -> list[list[Any]]:
        """Return the question's numbers for each version of a quiz.

        Versions share as few answers as can be, so that a glance at the next desk earns little.
        """
        chosen: list[list[Any]] = []
        used: list[str] = []
        for version in range(versions):
            fresh = (numbers for numbers in self._unused(own, f"{quiz} {version}") if numbers not in chosen)
            if not (candidates := list(islice(fresh, CANDIDATES))):
                raise _too_few(own)
            best = min(candidates, key=lambda numbers: sum(map(used.count, _right_answers(own, numbers))))
            chosen.append(best)
            used += _right_answers(own, best)
        return chosen

    def _unused(self, own: OwnQuestion, purpose: str) -> Iterator[list[Any]]:
        return (numbers for numbers in own.more_numbers(purpose) if _as_json(numbers) not in self._taken)


def on_numbers(master: Master, own: OwnQuestion, part: Value, numbers: list[Any]) -> WorkedAnswer:
    """Return the right and wrong answers to a part on the given numbers, as they are written on paper."""

    def gives(method: Method) -> str:
        return _text(own.result(part, method, numbers), part.form, on_paper=True)

    return _worked_answer(master, part, part.name, gives)


def on_public_inputs(master: Master, part: Value | Function) -> WorkedAnswer:
    """Return a part's right and wrong answers; a function's on the public input that shows most mistakes."""
    if isinstance(part, Value):
        return _worked_answer(
            master, part, part.name, lambda m: _result_text(part.form, lambda: acting_as(part, m), [])
        )
    examples = [_on_arguments(master, part, arguments) for arguments in part.public]
    return max(examples, key=_how_telling)


def render(template: str, **values: Any) -> str:
    """Fill in a hand-out's template. The page looks like the feedback pages, and is as safe."""
    return environment(TEMPLATES).get_template(template).render(values)


def _how_telling(example: WorkedAnswer) -> tuple[bool, int]:
    """Return whether an example can be shown, and how many different wrong answers it brings out."""
    return bool(example.right), len({wrong.gives[0] for wrong in example.wrong if wrong.gives})


def _on_arguments(master: Master, part: Function, arguments: tuple[Any, ...]) -> WorkedAnswer:
    """Return the answers to one call of a function. A call that is long, or takes a table, is not shown."""
    call = f"{part.name}({', '.join(map(_as_code, arguments))})"
    if len(call) > LONGEST or any(isinstance(each, (pd.DataFrame, pd.Series)) for each in arguments):
        return _worked_answer(master, part, part.name, lambda _: "")
    return _worked_answer(
        master, part, call, lambda method: _result_text(part.form, method, pack_input(list(arguments)))
    )


def _as_code(argument: Any) -> str:
    return f"np.array({argument.tolist()})" if isinstance(argument, np.ndarray) else repr(argument)


def _worked_answer(
    master: Master, part: Value | Function, of: str, gives: Callable[[Method], str]
) -> WorkedAnswer:
    """Return the answers that `gives` puts into words for the right method and for each mistaken one."""
    right = gives(part.oracle)
    wrong: dict[tuple[str, str], WrongAnswer] = {}
    for mistake in part.mistakes:  # one mistake may be declared once for each way of making it
        name = mistake.id.replace("_", " ")
        why = master.with_numbers(mistake.message)
        named = wrong.setdefault((name, why), WrongAnswer(name, [], why, mistake.credit))
        if right and (result := gives(mistake.method)) not in ("", right, *named.gives):
            named.gives.append(result)
    return WorkedAnswer(of if right else part.name, right, list(wrong.values()))


def _result_text(form: Form, method: Method, arguments: list[Any]) -> str:
    """Return what `method` gives as text, or an empty string if it fails or cannot be shown."""
    if not form.shows_examples:
        return ""
    [result] = observe(method, [arguments])
    try:
        text = _text(form.read(result["value"], arguments), form) if "value" in result else ""
    except WrongForm:
        return ""
    return text if len(text) <= LONGEST else ""


def _text(value: Any, form: Form, on_paper: bool = False) -> str:
    """Return a value as text: to 2 decimal places, `[3.0, 0.1]` gives `[3, 0.1]`, or `3, 0.10` on paper."""
    if isinstance(value, list):
        joint = "; " if on_paper and value and isinstance(value[0], list) else ", "
        entries = joint.join(_text(entry, form, on_paper) for entry in value)
        return entries if on_paper else f"[{entries}]"
    if isinstance(value, float):
        digits = f".{form.decimals}f" if on_paper and not value.is_integer() else ".12g"
        return format(round(value, form.decimals) + 0.0, digits).replace("-", "−")
    # A form reads labels in lower case.
    return next((name for name in getattr(form, "options", ()) if name.lower() == value), str(value))


def _right_answers(own: OwnQuestion, numbers: list[Any]) -> list[str]:
    return [f"{part.name} {own.result(part, part.oracle, numbers)}" for part in own.parts]


def _as_json(numbers: Any) -> str:
    return json.dumps(to_plain(numbers))


def _too_few(own: OwnQuestion) -> CourseError:
    return CourseError(
        f"{own.id}: its draw gives too few numbers that no student has. Let it draw from a wider range."
    )
