"""Compare observed results with a question's targets. The notebook and the grader both judge here."""

import re
from dataclasses import dataclass, replace
from typing import Any

from .diagnoses import OFF, SAME_RESULT, SLIPS, STOPPED, note_on_error
from .forms import Form, Label, Labels, Number, Numbers, Several, Table, WrongForm, describe
from .json_values import BLANK, unpack_input
from .questions import Part, Question, Rival
from .targets import (
    Raises,
    Readable,
    Sealed,
    Target,
    example_of,
    is_constant,
    is_rounded,
    leaves,
    piles_up,
    shape_of,
)
from .verdict import Outcome, Verdict

Result = dict[str, Any]


@dataclass(frozen=True)
class _Reading:
    """One observed result, in its form's standard spelling if it could be read."""

    result: Result
    value: Any = None
    wrong_form: WrongForm | None = None

    def meets(self, target: Target) -> bool:
        """Whether this result is the value, or the error, that the target holds."""
        if isinstance(target, Raises):
            return self.result.get("error") == target.error and target.text in self.result["text"]
        if isinstance(target, Readable) and self.value == target.value:
            return True
        if self.value is None:
            return False
        return shape_of(self.value) == target.shape and not target.misses(self.value)


def judge(part: Part, results: list[Result]) -> Verdict:
    """Return the verdict on one part, from what `observe` saw: a result for each call, or one for a value."""
    if all(_is_blank(result) for result in results):
        message = "Replace the dots `...` with your answer, and run that cell."
        return Verdict(part.name, Outcome.BLANK, message)
    if part.calls and "called" in results[0]:
        return Verdict(part.name, Outcome.FORM, f"`{part.name}` should be a function, written with `def`.")
    if any(result.get("borrowed") for result in results):
        return _slip(part, "borrowed")

    readings = [_read(part, result, call) for result, call in zip(results, part.calls or [[]], strict=True)]
    if not part.targets:
        return _judge_form_only(part, readings)
    failed = [at for at, reading in enumerate(readings) if not reading.meets(part.targets[at])]
    if not failed:
        return Verdict(part.name, Outcome.RIGHT, credit=1)
    if verdict := _from_rivals(part, readings):
        return verdict
    if part.calls and failed[0] < part.public:
        return _from_examples(part, readings[: part.public], [at for at in failed if at < part.public])
    return _explain(part, readings, failed[0])


def points_earned(question: Question, verdicts: list[Verdict]) -> float:
    """Return a question's score: its points, shared among the parts by weight."""
    earned = sum(part.weight * verdict.credit for part, verdict in zip(question.parts, verdicts, strict=True))
    total = sum(part.weight for part in question.parts)
    return min(round(question.points * earned / total, 4), question.points)


def outcome_of_call(part: Part, result: Result, at: int) -> str:
    """Say in one sentence what the call at `at`, or a typed value, gave or raised."""
    call = "It"
    if part.calls:
        arguments = ", ".join(map(_argument_text, unpack_input(part.calls[at])))
        call = f"`{part.name}({arguments})`"
    if "error" in result:
        text = " ".join(result["text"].replace("`", "'").split())[:200]
        return f"{call} raised `{result['error']}: {text}`."
    return f"{call} gave `{brief(result['value'])}`."


def brief(value: Any, room: int = 6) -> str:
    """Write a plain value in short, with at most `room` items of a list and fewer of a table."""
    if isinstance(value, list):
        if value and isinstance(value[0], list):
            room = max(room // 2, 2)
        shown = [brief(item, max(room, 3)) for item in value[:room]]
        if len(value) > room:
            shown.append("…")
        return f"[{', '.join(shown)}]"
    if isinstance(value, dict):
        return describe(value).replace("`", "")
    return f"{value:.7g}" if isinstance(value, float) else repr(value).replace("`", "'")[:40]


def _is_blank(result: Result) -> bool:
    """Whether a result shows no attempt: dots or empty text, or a name set to None or to an empty list."""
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
        return _Reading(result, part.form.read_result(result, call))
    except WrongForm as problem:
        return _Reading(result, wrong_form=problem)


def _slip(part: Part, slip: str) -> Verdict:
    return Verdict(part.name, Outcome.MISTAKE, SLIPS[slip], mistake=slip)


def _judge_form_only(part: Part, readings: list[_Reading]) -> Verdict:
    """Judge a part whose right answer the notebook does not hold."""
    if readings[0].value is None:
        return _explain(part, readings, 0)
    if part.shape is not ... and shape_of(readings[0].value) != part.shape:
        return _other_shape(part, readings[0], part.shape)
    message = "The form is fine. This one counts, so right or wrong is told only in your feedback."
    return Verdict(part.name, Outcome.RECORDED, message)


def _from_rivals(part: Part, readings: list[_Reading]) -> Verdict | None:
    """Return the verdict of the first other right way or named mistake that gives these results."""
    first = readings[0]
    for rival in part.rivals:
        met = [reading.meets(target) for reading, target in zip(readings, rival.targets, strict=True)]
        if rival.id == "percent" and isinstance(first.value, float) and not part.calls:
            # 81.1 stands for 0.811, though it has two decimals fewer.
            met = [met[0] or _Reading(first.result, first.value / 100).meets(part.targets[0])]
        if rival.credit == 1 and all(met):
            return Verdict(part.name, Outcome.RIGHT, rival.message, credit=1)
        if rival.credit < 1 and all(met[: part.public]):
            credit = rival.credit if all(met) else 0
            return Verdict(part.name, Outcome.MISTAKE, rival.message, mistake=rival.id, credit=credit)
    return None


def _from_examples(part: Part, readings: list[_Reading], failed: list[int]) -> Verdict:
    """Judge a function that fails a public example, by its public results taken together.

    No hidden result has a say in the message.
    """
    values = [reading.value for reading in readings]
    if piles_up(values, part.targets):
        return _slip(part, "kept_between_calls")
    if is_rounded(values, part.targets):
        return replace(_slip(part, "rounded"), detail=_explain(part, readings, failed[0]).detail)
    for rival in part.rivals:
        is_alike = _rounds_to(values, rival, part.targets) or _resembles(readings, rival, failed[0])
        if rival.credit < 1 and is_alike:
            return Verdict(part.name, Outcome.MISTAKE, rival.message, mistake=rival.id)
    return _explain_examples(part, readings, failed)


def _explain_examples(part: Part, readings: list[_Reading], failed: list[int]) -> Verdict:
    """Explain one failed example, and add what can be told from which examples pass and which fail."""
    # An error that has a note teaches the most.
    shown = next((at for at in failed if _error_note(part, readings[at])), failed[0])
    verdict = _explain(part, readings, shown)
    fails = [about for at, about in enumerate(part.about) if at in failed and about]
    passes = [about for at, about in enumerate(part.about) if at not in failed and about]
    for symptom in part.symptoms:
        if set(symptom.works_with).isdisjoint(fails) and set(symptom.fails_with).isdisjoint(passes):
            return Verdict(part.name, Outcome.MISTAKE, symptom.message, verdict.detail, symptom.id)
    wrong_values = [readings[at].value for at in failed]
    if verdict.message == OFF and is_constant(wrong_values, [part.targets[at] for at in failed]):
        return replace(verdict, message=SAME_RESULT)
    # A pass or two among many failures is more often luck than a clue.
    is_telling = len(failed) <= len(readings) * (1 / 2 if failed[0] == 0 else 2 / 3)
    if verdict.mistake or not is_telling or not (contrast := _contrast(passes, fails)):
        return verdict
    if any(reading.result.get("value", "") is None for reading in readings):
        return verdict  # the cause is a way past every `return`, whatever the kind of input
    return replace(verdict, message=f"{contrast} {verdict.message.removeprefix(OFF)}".strip())


def _resembles(readings: list[_Reading], rival: Rival, first_failed: int) -> bool:
    """Whether the results are a named mistake's, apart from some calls that failed or gave `nan`.

    Ways of writing one mistake differ in where they break down, so only clean results must all agree.
    """
    target = rival.targets[first_failed]
    if not readings[first_failed].meets(target):
        return False
    if isinstance(target, Raises):
        return bool(target.text)
    unmet = [r.value for r, target in zip(readings, rival.targets, strict=False) if not r.meets(target)]
    return all(map(_is_broken, unmet)) and len(readings) - len(unmet) >= max(2, len(unmet))


def _rounds_to(values: list[Any], rival: Rival, right: list[Target]) -> bool:
    """Whether the clean results are a named mistake's, rounded.

    They must be more than half of the results, and the mistake must show in them.
    """
    clean = [at for at, value in enumerate(values) if not _is_broken(value)]
    shows = 2 * len(clean) > len(values) and any(rival.targets[at] != right[at] for at in clean)
    return shows and is_rounded([values[at] for at in clean], [rival.targets[at] for at in clean])


def _is_broken(value: Any) -> bool:
    """Whether the call failed, or gave `nan`."""
    return value is None or any(leaf != leaf for leaf in leaves(value))


def _contrast(passes: list[str], fails: list[str]) -> str:
    """Say with which kind of input a function works and with which it does not, if both are known.

    A kind of input on which it is sometimes right and sometimes wrong tells nothing, and is left out.
    """
    works = [about for about in dict.fromkeys(passes) if about not in fails]
    never = [about for about in dict.fromkeys(fails) if about not in passes]
    if not works or not never:
        return ""
    return f"It works with {works[0]}, but not with {', nor with '.join(never[:2])}."


def _error_note(part: Part, reading: _Reading) -> str:
    result = reading.result
    if "error" not in result:
        return ""
    return note_on_error(f"{result['error']}: {result['text']}", part.error_notes)


def _explain(part: Part, readings: list[_Reading], at: int) -> Verdict:
    """Say as much as is known about a result that is neither right nor a named mistake."""
    reading = readings[at]
    if at >= part.public:
        message = (
            "It works on the examples, but not on every other input. Does it rely on their size, "
            "on their labels, or on a name from outside the function?"
        )
        return Verdict(part.name, Outcome.WRONG, message, outcome_of_call(part, reading.result, at))
    if "error" in reading.result:
        message = STOPPED if part.calls else "This value could not be read."
        message = f"{message} {_error_note(part, reading)}".strip()
        return Verdict(part.name, Outcome.WRONG, message, outcome_of_call(part, reading.result, at))
    if reading.wrong_form:
        return _explain_form(part, readings, at, reading.wrong_form)
    return _explain_value(part, reading, at)


def _explain_form(part: Part, readings: list[_Reading], at: int, problem: WrongForm) -> Verdict:
    """Say what kind of value was wanted, and what was found."""
    if problem.slip:
        return _slip(part, problem.slip)
    found = f"I found {problem}."
    if not part.calls:
        return Verdict(part.name, Outcome.FORM, f"`{part.name}` should be {part.form.expects}.", found)
    message = f"Your function should return {part.form.expects}. {_advice_on_form(part, readings, at)}"
    return Verdict(part.name, Outcome.FORM, message.strip(), f"{found} {_example(part, readings[at], at)}")


def _explain_value(part: Part, reading: _Reading, at: int) -> Verdict:
    """Say how a value of the right kind differs from its target."""
    target = part.targets[at]
    assert not isinstance(target, Raises)  # an oracle never raises
    if isinstance(target, Readable):
        detail = _example(part, reading, at)
        is_list = part.form.shows_examples and isinstance(target.value, list)
        if is_list and describe(reading.value) != describe(target.value):
            detail += f" Yours is {describe(reading.value)}, not {describe(target.value)}."
        return Verdict(part.name, Outcome.WRONG, OFF, detail)
    if shape_of(reading.value) != target.shape and part.form.shows_examples:
        return _other_shape(part, reading, target.shape)
    return Verdict(part.name, Outcome.WRONG, part.form.when_wrong, _where_it_is_off(target, reading))


def _advice_on_form(part: Part, readings: list[_Reading], at: int) -> str:
    """Return the likely cause when a function hands back the wrong kind of thing."""
    value = readings[at].result["value"]
    if value is None:
        if any(reading.result.get("value") is not None for reading in readings[: part.public]):
            return "On some inputs it ends without reaching a `return`, and so gives `None`."
        return "It gives `None`. Is a `return` missing, or under an `if` that is never true?"
    if isinstance(part.form, Several):
        return "" if isinstance(value, list) else "Return them together, as in `return a, b`."
    if isinstance(part.form, Number) and isinstance(value, str):
        return "Return the number itself, not text made from it."
    if isinstance(value, (str, int, float)) and isinstance(getattr(part.targets[at], "value", None), list):
        return (
            "It gives a single value. Does it deal with one row only, or `return` inside a loop? "
            "Or is there a sum with no `axis`, or one position where a slice was meant?"
        )
    return _advice_on_too_much(part.form, value)


def _advice_on_too_much(form: Form, value: Any) -> str:
    """Return advice if a function hands back more than its form holds."""
    if isinstance(form, Number) and isinstance(value, list):
        return "It gives several. Have they still to be added up, or one picked out?"
    if isinstance(form, Label) and isinstance(value, (list, dict)):
        return "It gives more than that. Pick the label out, and return it alone."
    if isinstance(form, (Numbers, Labels)) and isinstance(value, list) and list in map(type, value):
        return "Each item of yours holds several values, where one is wanted."
    if isinstance(form, Table) and isinstance(value, list) and _depth(value) > 2:
        return "Yours is several tables in one. Return only the one that is asked for."
    return ""


def _depth(value: Any) -> int:
    return 1 + max(map(_depth, value), default=0) if isinstance(value, list) else 0


def _example(part: Part, reading: _Reading, at: int) -> str:
    """Describe a public call: what it gave, and what it should give."""
    target, text = part.targets[at], outcome_of_call(part, reading.result, at)
    if not (part.form.shows_examples and isinstance(target, Readable)):
        return text
    wanted = re.sub(r"'(-?\d+)'", r"\1", brief(target.value))  # class numbers are kept as text
    return f"{text} It should give `{wanted}`."


def _other_shape(part: Part, reading: _Reading, shape: Any) -> Verdict:
    """Return the verdict on an answer that has too many or too few entries."""
    wanted = example_of(shape)
    if isinstance(part.form, Numbers) and _has_decimal_commas(reading.result["value"], len(wanted)):
        return _slip(part, "decimal_comma")
    found = f"I found {describe(reading.value)}."
    return Verdict(part.name, Outcome.FORM, f"`{part.name}` should be {describe(wanted)}.", found)


def _has_decimal_commas(value: Any, wanted: int) -> bool:
    """Whether `wanted` decimals seem to be typed with commas, so that each became two whole numbers."""
    return isinstance(value, list) and len(value) == 2 * wanted and all(type(item) is int for item in value)


def _where_it_is_off(target: Sealed, reading: _Reading) -> str:
    """Point at the wrong entries of a short list of numbers, or at rounding."""
    entries = list(leaves(reading.value))
    if shape_of(reading.value) != target.shape or target.whole or str in map(type, entries):
        return ""
    misses = target.misses(reading.value)
    notes = []
    if len(misses) < len(entries):
        positions = ", ".join(str(at + 1) for at in misses)
        noun = "entry" if len(misses) == 1 else "entries"
        notes.append(f"Look again at {noun} {positions}, counting from 1.")
    typed = reading.value
    if isinstance(typed, float) and typed % 1 and not target.misses(typed + 10**-target.decimals):
        notes.append(
            "You are very close. Round the last digit rather than cutting it off, or keep more digits."
        )
    elif any(entries[at] % 1 and round(entries[at], target.decimals - 1) == entries[at] for at in misses):
        notes.append(f"If you rounded, keep at least {target.decimals} decimal places.")
    return " ".join(notes)


def _argument_text(value: Any) -> str:
    """Write an argument out if it is short, or else give its size."""
    text = repr(value.tolist() if hasattr(value, "tolist") else value)
    if len(text) <= 70 and "\n" not in text:
        return text
    shape: tuple[int, ...] = getattr(value, "shape", None) or (len(value),)
    return f"<{shape[0]} rows × {shape[1]} columns>" if len(shape) == 2 else f"<{shape[0]} values>"
