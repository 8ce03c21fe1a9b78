"""Compare observed results with a question's targets. The notebook and the grader both judge here."""

import re
from dataclasses import dataclass
from typing import Any

from .diagnoses import SLIPS, note_on_error
from .forms import Numbers, WrongForm, describe
from .json_values import BLANK, unpack_input
from .questions import Part, Question
from .targets import Raises, Readable, Sealed, Target, example_of, leaves, shape_of
from .verdict import Outcome, Verdict

Result = dict[str, Any]


@dataclass(frozen=True)
class _Reading:
    """One observed result, in its form's standard spelling if it could be read."""

    result: Result
    value: Any = None
    wrong_form: WrongForm | None = None

    def meets(self, target: Target) -> bool:
        if isinstance(target, Raises):
            return self.result.get("error") == target.error and target.text in self.result["text"]
        return (
            self.value is not None and shape_of(self.value) == target.shape and not target.misses(self.value)
        )


def points_earned(question: Question, verdicts: list[Verdict]) -> float:
    earned = sum(part.weight * verdict.credit for part, verdict in zip(question.parts, verdicts, strict=True))
    return min(
        round(question.points * earned / sum(part.weight for part in question.parts), 4), question.points
    )


def judge(part: Part, results: list[Result]) -> Verdict:
    if all(_is_blank(result) for result in results):
        return Verdict(
            part.name, Outcome.BLANK, "Replace the dots `...` with your answer, and run that cell."
        )
    if part.calls and "called" in results[0]:
        return Verdict(part.name, Outcome.FORM, f"`{part.name}` should be a function, written with `def`.")
    if any(result.get("borrowed") for result in results):
        return _slip(part, "borrowed")

    readings = [_read(part, result, call) for result, call in zip(results, part.calls or [[]], strict=True)]
    if not part.targets:
        if readings[0].value is None:
            return _explain(part, readings[0], 0)
        if part.shape is not ... and shape_of(readings[0].value) != part.shape:
            return _other_shape(part, readings[0], part.shape)
        message = "The form is fine. This one counts, so right or wrong is told only in your feedback."
        return Verdict(part.name, Outcome.RECORDED, message)

    failed = [at for at, reading in enumerate(readings) if not reading.meets(part.targets[at])]
    if not failed:
        return Verdict(part.name, Outcome.RIGHT, credit=1)
    for rival in part.rivals:
        met = [reading.meets(target) for reading, target in zip(readings, rival.targets, strict=True)]
        if rival.id == "percent" and isinstance(typed := readings[0].value, float) and not part.calls:
            # 81.1 stands for 0.811, though it has two decimals fewer.
            met = [met[0] or _Reading(results[0], typed / 100).meets(part.targets[0])]
        if rival.credit == 1 and all(met):
            return Verdict(part.name, Outcome.RIGHT, rival.message, credit=1)
        if rival.credit < 1 and all(met[: part.public]):
            credit = rival.credit if all(met) else 0
            return Verdict(part.name, Outcome.MISTAKE, rival.message, mistake=rival.id, credit=credit)
    return _explain(part, readings[failed[0]], failed[0])


def _is_blank(result: Result) -> bool:
    if "value" not in result:
        return result["error"] == "NotImplementedError"  # nbgrader's own stub
    found = list(leaves(result["value"]))
    if not found and "called" not in result:
        return False  # a function that returns an empty list has been attempted
    return all(leaf in (BLANK, "") for leaf in found) or (found == [None] and "called" in result)


def _read(part: Part, result: Result, call: list[Any]) -> _Reading:
    if "value" not in result:
        return _Reading(result)
    if result["value"] is None and result.get("printed"):
        return _Reading(result, wrong_form=WrongForm(None, "print_for_return"))
    try:
        return _Reading(result, part.form.read(result["value"], call))
    except WrongForm as problem:
        return _Reading(result, wrong_form=problem)


def _slip(part: Part, slip: str) -> Verdict:
    return Verdict(part.name, Outcome.MISTAKE, SLIPS[slip], mistake=slip)


def _explain(part: Part, reading: _Reading, at: int) -> Verdict:
    """Say as much as is known about a result that is neither right nor a named mistake."""
    if at >= part.public:
        message = (
            "It works on the examples, but not on every other input. Does it rely on their size, "
            "on their labels, or on a name from outside the function?"
        )
        return Verdict(part.name, Outcome.WRONG, message, _outcome_of_call(part, reading, at))
    if "error" in reading.result:
        message = "Your function stopped with an error." if part.calls else "This value could not be read."
        message = f"{message} {note_on_error(reading.result['text'], part.error_notes)}".strip()
        return Verdict(part.name, Outcome.WRONG, message, _outcome_of_call(part, reading, at))

    subject = "Your function should return" if part.calls else f"`{part.name}` should be"
    if problem := reading.wrong_form:
        if problem.slip:
            return _slip(part, problem.slip)
        forgot = " Is a `return` missing?" if part.calls and reading.result["value"] is None else ""
        return Verdict(
            part.name, Outcome.FORM, f"{subject} {part.form.expects}.", f"I found {problem}.{forgot}"
        )

    target = part.targets[at]
    assert not isinstance(target, Raises)  # an oracle never raises
    if isinstance(target, Readable):
        detail = _outcome_of_call(part, reading, at)
        if part.form.shows_examples:
            wanted_text = re.sub(r"'(-?\d+)'", r"\1", _brief(target.value))  # class numbers are kept as text
            detail += f" It should give `{wanted_text}`."
            if isinstance(target.value, list) and describe(reading.value) != describe(target.value):
                detail += f" Yours is {describe(reading.value)}, not {describe(target.value)}."
        return Verdict(part.name, Outcome.WRONG, "Your function runs, but its result is off.", detail)
    if shape_of(reading.value) != target.shape and part.form.shows_examples:
        return _other_shape(part, reading, target.shape)
    return Verdict(part.name, Outcome.WRONG, part.form.when_wrong, _where(target, reading))


def _other_shape(part: Part, reading: _Reading, shape: Any) -> Verdict:
    wanted = example_of(shape)
    if isinstance(part.form, Numbers) and _has_decimal_commas(reading.result["value"], len(wanted)):
        return _slip(part, "decimal_comma")
    found = f"I found {describe(reading.value)}."
    return Verdict(part.name, Outcome.FORM, f"`{part.name}` should be {describe(wanted)}.", found)


def _has_decimal_commas(value: Any, wanted: int) -> bool:
    return isinstance(value, list) and len(value) == 2 * wanted and all(type(item) is int for item in value)


def _where(target: Sealed, reading: _Reading) -> str:
    """Point at the wrong entries of a short list of numbers, or at rounding."""
    entries = list(leaves(reading.value))
    if shape_of(reading.value) != target.shape or target.whole or str in map(type, entries):
        return ""
    misses = target.misses(reading.value)
    notes = []
    if len(misses) < len(entries):
        positions = ", ".join(str(at + 1) for at in misses)
        notes.append(
            f"Look again at {'entry' if len(misses) == 1 else 'entries'} {positions}, counting from 1."
        )
    if (
        isinstance(typed := reading.value, float)
        and typed % 1
        and not target.misses(typed + 10**-target.decimals)
    ):
        notes.append(
            "You are very close. Round the last digit rather than cutting it off, or keep more digits."
        )
    elif any(entries[at] % 1 and round(entries[at], target.decimals - 1) == entries[at] for at in misses):
        notes.append(f"If you rounded, keep at least {target.decimals} decimal places.")
    return " ".join(notes)


def _outcome_of_call(part: Part, reading: _Reading, at: int) -> str:
    arguments = ", ".join(map(_argument, unpack_input(part.calls[at]))) if part.calls else ""
    call = f"`{part.name}({arguments})`" if part.calls else "It"
    if "error" in reading.result:
        text = " ".join(reading.result["text"].replace("`", "'").split())[:200]
        return f"{call} raised `{reading.result['error']}: {text}`."
    return f"{call} gave `{_brief(reading.result['value'])}`."


def _argument(value: Any) -> str:
    text = repr(value.tolist() if hasattr(value, "tolist") else value)
    if len(text) <= 70 and "\n" not in text:
        return text
    shape: tuple[int, ...] = getattr(value, "shape", None) or (len(value),)
    return f"<{shape[0]} rows × {shape[1]} columns>" if len(shape) == 2 else f"<{shape[0]} values>"


def _brief(value: Any, room: int = 6) -> str:
    if isinstance(value, list):
        room = max(room // 2, 2) if value and isinstance(value[0], list) else room
        shown = [_brief(item, max(room, 3)) for item in value[:room]]
        return f"[{', '.join(shown + ['…'] * (len(value) > room))}]"
    if isinstance(value, dict):
        return describe(value).replace("`", "")
    return f"{value:.5g}" if isinstance(value, float) else repr(value).replace("`", "'")[:40]
