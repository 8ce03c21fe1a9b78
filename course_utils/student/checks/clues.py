"""What only a notebook's check adds: facts about a student's own function, and faults of form."""

import dis
import linecache
import math
import re
import sys
import traceback
from collections.abc import Callable, Iterator
from dataclasses import replace
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any

from .cell_runs import CellRun
from .diagnoses import CARET, OFF, SAME_RESULT, STOPPED
from .json_values import to_plain
from .judge import Result, brief, outcome_of_call
from .observe import observe
from .questions import Part
from .structure import structure_facts
from .targets import has_decimals, leaves
from .verdict import Outcome, Verdict

_MOST_NAMES = 6


def with_clues(
    verdict: Verdict, part: Part, answer: Any, results: list[Result], right_call: Callable[[str], str]
) -> Verdict:
    """`right_call` gives an example of a named function at work, if that function passes its own check."""
    is_wrong = verdict.outcome in (Outcome.WRONG, Outcome.FORM, Outcome.MISTAKE) and not verdict.credit
    if not (is_wrong and part.calls and isinstance(answer, FunctionType)) or verdict.mistake == "borrowed":
        return verdict
    message, detail, stopped = verdict.message, verdict.detail, verdict.message.startswith(STOPPED)
    for at, call in enumerate(part.calls[: part.public]):
        if outcome_of_call(part, results[at], at) in detail:
            inside, helper = _inside(answer, call)
            detail = f"{detail}\n{inside}".strip()
            if stopped and helper and (example := right_call(helper)):
                # The lesson's own notes are written about the caller, and so they stay.
                notes = [note for note in part.error_notes.values() if note in message]
                blame = (
                    f"The error arose inside `{helper}`, which passes its own check. "
                    "Look at what you give it here: it got something other than it expects."
                )
                message, detail = (
                    " ".join([STOPPED, blame, *notes[:1]]),
                    f"{detail}\nFor comparison, {example}",
                )
            break
    strays = stray_inputs(answer)
    facts = [] if verdict.mistake else structure_facts(answer)
    if (strays or facts) and message in (OFF, SAME_RESULT):
        message = "" if strays else OFF
    elif facts and not stopped:
        message = " ".join(said for said in re.split(r"(?<=[.?]) ", message) if not said.endswith("?"))
    return replace(verdict, message=" ".join(filter(None, [strays, message, *facts])), detail=detail)


def stray_inputs(function: FunctionType) -> str:
    """Arguments that it never reads, and the notebook's data that it reads instead."""
    code, notebook = function.__code__, function.__globals__
    steps = list(_steps(code))
    # Newer Pythons join two steps in one, with a pair of names.
    read = {
        name
        for step in steps
        if re.search("LOAD_(FAST|DEREF)", step.opname)
        for name in (step.argval if isinstance(step.argval, tuple) else [step.argval])
    }
    needed = code.co_varnames[: code.co_argcount - len(function.__defaults__ or ())]
    outside = [
        name
        for name in dict.fromkeys(step.argval for step in steps if step.opname == "LOAD_GLOBAL")
        if name in notebook and _is_data(name, notebook[name])
    ]
    facts = []
    if unused := [name for name in needed if name not in read]:
        facts.append(f"Your function is given {_listed(unused)}, which it never uses.")
    if outside:
        facts.append(
            f"{'It' if facts else 'Your function'} takes {_listed(outside)} from elsewhere in the notebook. "
            "It should work from its arguments, and from what it makes of them."
        )
    return " ".join(facts)


def _steps(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _steps(constant)


def _is_data(name: str, value: Any) -> bool:
    is_constant = (name.isupper() and len(name) > 1) or name in ("inf", "nan", "pi", "newaxis")
    return not (is_constant or callable(value) or isinstance(value, ModuleType) or value is ...)


def _listed(names: list[str]) -> str:
    return " and ".join(f"`{name}`" for name in names)


def _inside(function: FunctionType, call: list[Any]) -> tuple[str, str]:
    """Make the call again, and tell where it stopped, or else what its names held at the end.

    Second comes the name of the function, called by this one, in which it stopped.
    """
    entered: list[FrameType] = []
    stopped: list[tuple[FrameType, int]] = []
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
            stopped.extend(place for place in walked if place[0].f_globals is function.__globals__)
        finally:
            sys.settrace(tracer)

    observe(watched, [call])
    code = function.__code__
    if not entered or entered[0].f_code is not code:
        return "", ""
    if not stopped:
        held = _held(entered[0], [*code.co_varnames, *code.co_cellvars], code.co_varnames[: code.co_argcount])
        return held and f"When it ended, {held}.", ""
    lines = [linecache.getline(f.f_code.co_filename, at).strip().replace("`", "'") for f, at in stopped]
    if not lines[0]:
        return "", ""
    held = _held(entered[0], re.findall(r"(?<![\w.])\w+", lines[0]))
    text = f"It stopped at `{lines[0]}`{held and f', where {held}'}."
    if (helper := stopped[-1][0].f_code.co_name) != code.co_name and helper.isidentifier() and lines[-1]:
        text += f" That line led to `{helper}`, and to its line `{lines[-1]}`."
    called = (f.f_code.co_name for f, _ in stopped if f.f_code is not code)
    return text, next((name for name in called if name in function.__globals__), "")


def _held(frame: FrameType, names: list[str], but: tuple[str, ...] = ()) -> str:
    values = frame.f_locals
    told = [
        f"`{name}` {words}"
        for name in dict.fromkeys(names)
        if name in values and name not in but and (words := _in_words(values[name]))
    ]
    return "; ".join(told[:_MOST_NAMES])


def _in_words(value: Any) -> str:
    """Nothing for a model, or for anything else that has no short spelling."""
    try:
        if len(shape := getattr(value, "shape", ())) > 1:
            return f"had the shape `{shape}`"
        plain = to_plain(value)
    except Exception:  # a student's object may fail on any look
        return ""
    if isinstance(plain, dict):
        return ""
    text = brief(plain)
    return f"was `{text}`" + (f" ({len(plain)} items)" if isinstance(plain, list) and "…]" in text else "")


def form_problems(part: Part, result: Result, run: CellRun) -> Iterator[str]:
    """Say what is wrong with the form of an answer that could be read, the plainest problem first."""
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


def _is_rounded_too_far(part: Part, numbers: list[float], source: str) -> bool:
    """Whether its line shows rounding to too few places. The value cannot: `44 / 55` is exactly `0.8`."""
    asked = part.form.decimals
    if not all(has_decimals(number, asked - 1) for number in numbers):
        return False
    line = " ".join(re.findall(rf"(?m)^[\w, ]*\b{part.name}\b[\w, ]*=([^#\n]*)", source)[-1:])
    if "round(" in line:
        return all(int(places) < asked for places in re.findall(r"[,(=] *(\d+) *\)", line))
    typed = [text for text in re.findall(r"(?<![\w.])\d*\.?\d+", line) if float(text) == abs(numbers[0])]
    return bool(typed) and all(len(text.partition(".")[2]) < asked for text in typed)


def _has_unknown_order(part: Part, result: Result) -> bool:
    """Whether reading by position may not be what they meant, as with a Series that was sorted by value."""
    labels = result.get("labels")
    if not labels or part.form.positions_of(labels):
        return False
    try:
        return labels != sorted(labels)
    except TypeError:  # numbers and words together have no order
        return True
