"""Compare observed results with a question's targets. The notebook and the grader both judge here."""

import re
from dataclasses import dataclass, replace
from typing import Any

from .diagnoses import OFF, SAME_RESULT, SLIPS, STOPPED, note_on_error
from .forms import Label, Labels, Number, Numbers, Several, Table, WrongForm, describe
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
        if isinstance(target, Raises):
            return self.result.get("error") == target.error and target.text in self.result["text"]
        if isinstance(target, Readable) and self.value == target.value:
            return True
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
            return _explain(part, readings, 0)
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
    if part.calls and failed[0] < part.public:
        return _from_examples(part, readings[: part.public], [at for at in failed if at < part.public])
    return _explain(part, readings, failed[0])


def _from_examples(part: Part, readings: list[_Reading], failed: list[int]) -> Verdict:
    """What the public results show when taken together. No hidden one has a say in the message."""
    values = [reading.value for reading in readings]
    if piles_up(values, part.targets):
        return _slip(part, "kept_between_calls")
    if is_rounded(values, part.targets):
        return replace(_slip(part, "rounded"), detail=_explain(part, readings, failed[0]).detail)
    for rival in part.rivals:
        is_alike = _rounds_to(values, rival, part.targets) or _resembles(readings, rival, failed[0])
        if rival.credit < 1 and is_alike:
            return Verdict(part.name, Outcome.MISTAKE, rival.message, mistake=rival.id)

    shown = next((at for at in failed if _note(part, readings[at])), failed[0])
    verdict = _explain(part, readings, shown)
    fails = [about for at, about in enumerate(part.about) if at in failed and about]
    passes = [about for at, about in enumerate(part.about) if at not in failed and about]
    for symptom in part.symptoms:
        if not {*symptom.works_with} & {*fails} and not {*symptom.fails_with} & {*passes}:
            return Verdict(part.name, Outcome.MISTAKE, symptom.message, verdict.detail, symptom.id)
    if verdict.message == OFF and is_constant(
        [values[at] for at in failed], [part.targets[at] for at in failed]
    ):
        return replace(verdict, message=SAME_RESULT)
    # A pass or two among many failures is more often luck than a clue.
    is_telling = len(failed) <= len(readings) * (1 / 2 if failed[0] == 0 else 2 / 3)
    if verdict.mistake or not is_telling or not (contrast := _contrast(passes, fails)):
        return verdict
    if any(reading.result.get("value", "") is None for reading in readings):
        return verdict  # the cause is a way past every `return`, whatever the kind of input
    return replace(verdict, message=f"{contrast} {verdict.message.removeprefix(OFF)}".strip())


def _resembles(readings: list[_Reading], rival: Rival, first_failed: int) -> bool:
    """Ways of writing one mistake differ in where they break down, so only clean results must all agree."""
    target = rival.targets[first_failed]
    if not readings[first_failed].meets(target):
        return False
    if isinstance(target, Raises):
        return bool(target.text)
    unmet = [r.value for r, target in zip(readings, rival.targets, strict=False) if not r.meets(target)]
    return all(map(_is_broken, unmet)) and len(readings) - len(unmet) >= max(2, len(unmet))


def _rounds_to(values: list[Any], rival: Rival, right: list[Target]) -> bool:
    """Whether the clean results are a mistake's, rounded. It must show in them, and they must be the most."""
    clean = [at for at, value in enumerate(values) if not _is_broken(value)]
    shows = 2 * len(clean) > len(values) and any(rival.targets[at] != right[at] for at in clean)
    return shows and is_rounded([values[at] for at in clean], [rival.targets[at] for at in clean])


def _is_broken(value: Any) -> bool:
    """Whether the call failed, or gave `nan`."""
    return value is None or any(leaf != leaf for leaf in leaves(value))


def _contrast(passes: list[str], fails: list[str]) -> str:
    """A kind of input on which it is sometimes right and sometimes wrong tells nothing, and is left out."""
    works = [about for about in dict.fromkeys(passes) if about not in fails]
    never = [about for about in dict.fromkeys(fails) if about not in passes]
    if not works or not never:
        return ""
    return f"It works with {works[0]}, but not with {', nor with '.join(never[:2])}."


def _note(part: Part, reading: _Reading) -> str:
    result = reading.result
    return (
        note_on_error(f"{result['error']}: {result['text']}", part.error_notes) if "error" in result else ""
    )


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
        return _Reading(result, part.form.read_result(result, call))
    except WrongForm as problem:
        return _Reading(result, wrong_form=problem)


def _slip(part: Part, slip: str) -> Verdict:
    return Verdict(part.name, Outcome.MISTAKE, SLIPS[slip], mistake=slip)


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
        message = f"{message} {_note(part, reading)}".strip()
        return Verdict(part.name, Outcome.WRONG, message, outcome_of_call(part, reading.result, at))

    subject = "Your function should return" if part.calls else f"`{part.name}` should be"
    if problem := reading.wrong_form:
        if problem.slip:
            return _slip(part, problem.slip)
        message, found = f"{subject} {part.form.expects}.", f"I found {problem}."
        if not part.calls:
            return Verdict(part.name, Outcome.FORM, message, found)
        advice = _advice_on_form(part, readings, at)
        return Verdict(
            part.name, Outcome.FORM, f"{message} {advice}".strip(), f"{found} {_example(part, reading, at)}"
        )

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
    return Verdict(part.name, Outcome.WRONG, part.form.when_wrong, _where(target, reading))


def _advice_on_form(part: Part, readings: list[_Reading], at: int) -> str:
    """The likely cause, when a function hands back the wrong kind of thing."""
    value = readings[at].result["value"]
    if value is None:
        if any(reading.result.get("value") is not None for reading in readings[: part.public]):
            return "On some inputs it ends without reaching a `return`, and so gives `None`."
        return "It gives `None`. Is a `return` missing, or under an `if` that is never true?"
    if isinstance(part.form, Several):
        return "" if isinstance(value, list) else "Return them together, as in `return a, b`."
    if isinstance(part.form, Number) and isinstance(value, str):
        return "Return the number itself, not text made from it."
    if isinstance(part.form, Number) and isinstance(value, list):
        return "It gives several. Have they still to be added up, or one picked out?"
    if isinstance(part.form, Label) and isinstance(value, (list, dict)):
        return "It gives more than that. Pick the label out, and return it alone."
    if isinstance(value, (str, int, float)) and isinstance(getattr(part.targets[at], "value", None), list):
        return (
            "It gives a single value. Does it deal with one row only, or `return` inside a loop? "
            "Or is there a sum with no `axis`, or one position where a slice was meant?"
        )
    if isinstance(part.form, (Numbers, Labels)) and isinstance(value, list) and list in map(type, value):
        return "Each item of yours holds several values, where one is wanted."
    if isinstance(part.form, Table) and isinstance(value, list) and _depth(value) > 2:
        return "Yours is several tables in one. Return only the one that is asked for."
    return ""


def _depth(value: Any) -> int:
    return 1 + max(map(_depth, value), default=0) if isinstance(value, list) else 0


def _example(part: Part, reading: _Reading, at: int) -> str:
    """A public call, what it gave, and what it should give."""
    target, text = part.targets[at], outcome_of_call(part, reading.result, at)
    if not (part.form.shows_examples and isinstance(target, Readable)):
        return text
    wanted = re.sub(r"'(-?\d+)'", r"\1", brief(target.value))  # class numbers are kept as text
    return f"{text} It should give `{wanted}`."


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


def outcome_of_call(part: Part, result: Result, at: int) -> str:
    arguments = ", ".join(map(_argument, unpack_input(part.calls[at]))) if part.calls else ""
    call = f"`{part.name}({arguments})`" if part.calls else "It"
    if "error" in result:
        text = " ".join(result["text"].replace("`", "'").split())[:200]
        return f"{call} raised `{result['error']}: {text}`."
    return f"{call} gave `{brief(result['value'])}`."


def _argument(value: Any) -> str:
    text = repr(value.tolist() if hasattr(value, "tolist") else value)
    if len(text) <= 70 and "\n" not in text:
        return text
    shape: tuple[int, ...] = getattr(value, "shape", None) or (len(value),)
    return f"<{shape[0]} rows × {shape[1]} columns>" if len(shape) == 2 else f"<{shape[0]} values>"


def brief(value: Any, room: int = 6) -> str:
    if isinstance(value, list):
        room = max(room // 2, 2) if value and isinstance(value[0], list) else room
        shown = [brief(item, max(room, 3)) for item in value[:room]]
        return f"[{', '.join(shown + ['…'] * (len(value) > room))}]"
    if isinstance(value, dict):
        return describe(value).replace("`", "")
    return f"{value:.7g}" if isinstance(value, float) else repr(value).replace("`", "'")[:40]
