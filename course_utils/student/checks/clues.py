"""Find what only a notebook's check adds: facts about a student's function, and faults of form."""

import linecache
import math
import re
import sys
import traceback
from collections.abc import Callable, Iterator
from dataclasses import replace
from types import FrameType, FunctionType, ModuleType
from typing import Any

from .cell_runs import CellRun
from .diagnoses import CARET, OFF, SAME_RESULT, STOPPED
from .json_values import to_plain
from .judge import Result, brief, outcome_of_call
from .observe import instructions, names_in, observe
from .questions import Part
from .structure import structure_facts
from .targets import has_decimals, leaves
from .verdict import Outcome, Verdict

_MOST_NAMES = 6


def with_clues(
    verdict: Verdict, part: Part, answer: Any, results: list[Result], right_call: Callable[[str], str]
) -> Verdict:
    """Add to the verdict on a wrong function what running it again and reading its code can show.

    `right_call` gives an example of a named function at work, if that function passes its own check.
    """
    is_wrong = verdict.outcome in (Outcome.WRONG, Outcome.FORM, Outcome.MISTAKE) and not verdict.credit
    if not (is_wrong and part.calls and isinstance(answer, FunctionType)) or verdict.mistake == "borrowed":
        return verdict
    for at, call in enumerate(part.calls[: part.public]):
        if outcome_of_call(part, results[at], at) in verdict.detail:
            verdict = _with_trace(verdict, part, answer, call, right_call)
            break
    return _with_code_facts(verdict, answer)


def stray_inputs(function: FunctionType) -> str:
    """Name the arguments that a function never reads, and the notebook's data that it reads instead."""
    code, notebook = function.__code__, function.__globals__
    steps = list(instructions(code))
    loads = [step for step in steps if re.search("LOAD_(FAST|DEREF)", step.opname)]
    read = {name for step in loads for name in names_in(step)}
    needed = code.co_varnames[: code.co_argcount - len(function.__defaults__ or ())]
    global_names = dict.fromkeys(step.argval for step in steps if step.opname == "LOAD_GLOBAL")
    outside = [name for name in global_names if name in notebook and _is_data(name, notebook[name])]
    facts = []
    if unused := [name for name in needed if name not in read]:
        facts.append(f"Your function is given {_listed(unused)}, which it never uses.")
    if outside:
        facts.append(
            f"{'It' if facts else 'Your function'} takes {_listed(outside)} from elsewhere in the notebook. "
            "It should work from its arguments, and from what it makes of them."
        )
    return " ".join(facts)


def form_problems(part: Part, result: Result, run: CellRun) -> Iterator[str]:
    """Yield what is wrong with the form of an answer that could be read, the plainest problem first.

    None of this needs the right answer, so the check can refuse such an answer at once.
    """
    name, rules, asked = f"`{part.name}`", part.rules, part.form.decimals
    entries = list(leaves(part.form.read_result(result)))
    numbers = [entry for entry in entries if isinstance(entry, float)]
    if numbers and run.has_caret():
        yield CARET
    if not all(map(math.isfinite, numbers)):
        yield f"{name} holds `nan` or `inf`, which is not a number. Is something divided by 0, or missing?"
    if rules.is_share and not all(0 <= number <= 1 for number in numbers):
        yield (
            f"{name} should be a fraction between 0 and 1: write 75% as `0.750`. "
            "If you typed a division, put brackets round each sum."
        )
    if rules.never_negative and any(number < 0 for number in numbers):
        yield f"{name} cannot be below 0 in this question. Check your minus signs."
    if rules.no_repeats and len(set(entries)) < len(entries):
        yield f"{name} should have each name only once, and yours repeats one."
    if rules.needs_decimals and _is_rounded_too_far(part, numbers, run.source):
        yield (
            f"{name} has too few decimal places. Work it out to {asked} places and type them all, even "
            "zeros. Or let Python work it out, with no rounding."
        )
    if part.shape not in (..., None) and _has_unknown_order(part, result):
        yield f"{name} has labels, and I cannot tell their order. Give a plain list, in the order asked for."


def _with_trace(
    verdict: Verdict, part: Part, function: FunctionType, call: list[Any], right_call: Callable[[str], str]
) -> Verdict:
    """Add what happened inside the function on the call that the verdict quotes."""
    trace, helper = _trace(function, call)
    detail = f"{verdict.detail}\n{trace}".strip()
    if not (verdict.message.startswith(STOPPED) and helper and (example := right_call(helper))):
        return replace(verdict, detail=detail)
    # The lesson's own notes are written about the caller, and so they stay.
    notes = [note for note in part.error_notes.values() if note in verdict.message]
    blame = (
        f"The error arose inside `{helper}`, which passes its own check. "
        "Look at what you give it here: it got something other than it expects."
    )
    message = " ".join([STOPPED, blame, *notes[:1]])
    return replace(verdict, message=message, detail=f"{detail}\nFor comparison, {example}")


def _with_code_facts(verdict: Verdict, function: FunctionType) -> Verdict:
    """Add facts about the function's code, and drop the guesses that they make needless."""
    message = verdict.message
    strays = stray_inputs(function)
    facts = [] if verdict.mistake else structure_facts(function)
    if (strays or facts) and message in (OFF, SAME_RESULT):
        message = "" if strays else OFF
    elif facts and not message.startswith(STOPPED):
        sentences = re.split(r"(?<=[.?]) ", message)
        message = " ".join(sentence for sentence in sentences if not sentence.endswith("?"))
    return replace(verdict, message=" ".join(filter(None, [strays, message, *facts])))


def _is_data(name: str, value: Any) -> bool:
    is_constant = (name.isupper() and len(name) > 1) or name in ("inf", "nan", "pi", "newaxis")
    return not (is_constant or callable(value) or isinstance(value, ModuleType) or value is ...)


def _listed(names: list[str]) -> str:
    return " and ".join(f"`{name}`" for name in names)


def _trace(function: FunctionType, call: list[Any]) -> tuple[str, str]:
    """Make the call again, and say where it stopped, or else what its names held at the end.

    Also return the name of the function, called by this one, in which it stopped.
    """
    frame, stack = _run_again(function, call)
    code = function.__code__
    if frame is None or frame.f_code is not code:
        return "", ""
    if not stack:
        arguments = code.co_varnames[: code.co_argcount]
        held = _values_held(frame, [*code.co_varnames, *code.co_cellvars], but=arguments)
        return (f"When it ended, {held}." if held else ""), ""
    lines = [linecache.getline(f.f_code.co_filename, at).strip().replace("`", "'") for f, at in stack]
    if not lines[0]:
        return "", ""
    held = _values_held(frame, re.findall(r"(?<![\w.])\w+", lines[0]))
    text = f"It stopped at `{lines[0]}`, where {held}." if held else f"It stopped at `{lines[0]}`."
    innermost = stack[-1][0].f_code.co_name
    if innermost != code.co_name and innermost.isidentifier() and lines[-1]:
        text += f" That line led to `{innermost}`, and to its line `{lines[-1]}`."
    called = (f.f_code.co_name for f, _ in stack if f.f_code is not code)
    return text, next((name for name in called if name in function.__globals__), "")


def _run_again(
    function: FunctionType, call: list[Any]
) -> tuple[FrameType | None, list[tuple[FrameType, int]]]:
    """Return the first frame that a call enters and, if it raises, the notebook's lines in the traceback."""
    entered: list[FrameType] = []
    stack: list[tuple[FrameType, int]] = []
    tracer = sys.gettrace()

    def keep_frame(frame: FrameType, event: str, subject: Any) -> None:
        entered.append(frame)
        sys.settrace(tracer)

    def watched(*arguments: Any) -> None:
        sys.settrace(keep_frame)
        try:
            function(*arguments)
        except Exception as error:
            walked = traceback.walk_tb(error.__traceback__)
            stack.extend(place for place in walked if place[0].f_globals is function.__globals__)
        finally:
            sys.settrace(tracer)

    observe(watched, [call])
    return (entered[0] if entered else None), stack


def _values_held(frame: FrameType, names: list[str], but: tuple[str, ...] = ()) -> str:
    """Say what the first few of these names held in a frame, as in "`k` was `3`; `total` was `0`"."""
    values = frame.f_locals
    told = [
        f"`{name}` {words}"
        for name in dict.fromkeys(names)
        if name in values and name not in but and (words := _in_words(values[name]))
    ]
    return "; ".join(told[:_MOST_NAMES])


def _in_words(value: Any) -> str:
    """Say what a value was. Return "" for a model, or for anything else that has no short spelling."""
    try:
        if len(shape := getattr(value, "shape", ())) > 1:
            return f"had the shape `{shape}`"
        plain = to_plain(value)
    except Exception:  # a student's object may fail on any look
        return ""
    if isinstance(plain, dict):
        return ""
    text = brief(plain)
    if isinstance(plain, list) and "…]" in text:
        return f"was `{text}` ({len(plain)} items)"
    return f"was `{text}`"


def _is_rounded_too_far(part: Part, numbers: list[float], source: str) -> bool:
    """Whether the answer's line of code shows rounding to too few places.

    The value alone cannot show that: `44 / 55` is exactly `0.8`.
    """
    asked = part.form.decimals
    if not all(has_decimals(number, asked - 1) for number in numbers):
        return False
    assigned = re.findall(rf"(?m)^[\w, ]*\b{part.name}\b[\w, ]*=([^#\n]*)", source)
    line = assigned[-1] if assigned else ""
    if "round(" in line:
        return all(int(places) < asked for places in re.findall(r"[,(=] *(\d+) *\)", line))
    typed = [text for text in re.findall(r"(?<![\w.])\d*\.?\d+", line) if float(text) == abs(numbers[0])]
    return bool(typed) and all(len(text.partition(".")[2]) < asked for text in typed)


def _has_unknown_order(part: Part, result: Result) -> bool:
    """Whether reading by position may not be what the student meant, as with a Series sorted by value."""
    labels = result.get("labels")
    if not labels or part.form.positions_of(labels):
        return False
    try:
        return labels != sorted(labels)
    except TypeError:  # numbers and words together have no order
        return True
