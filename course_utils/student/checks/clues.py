"""Facts about a student's own function, for when its results say too little. Only a notebook uses these."""

import dis
import linecache
import re
import sys
import traceback
from collections.abc import Iterator
from dataclasses import replace
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any

from .diagnoses import OFF, SAME_RESULT
from .json_values import to_plain
from .judge import Result, brief, outcome_of_call
from .observe import observe
from .questions import Part
from .verdict import Outcome, Verdict

_MOST_NAMES = 6


def with_clues(verdict: Verdict, part: Part, answer: Any, results: list[Result]) -> Verdict:
    is_wrong = verdict.outcome in (Outcome.WRONG, Outcome.FORM, Outcome.MISTAKE) and not verdict.credit
    if not (is_wrong and part.calls and isinstance(answer, FunctionType)) or verdict.mistake == "borrowed":
        return verdict
    if facts := stray_inputs(answer):
        guess = "" if verdict.message in (OFF, SAME_RESULT) else verdict.message
        verdict = replace(verdict, message=f"{facts} {guess}".strip())
    for at, call in enumerate(part.calls[: part.public]):
        if outcome_of_call(part, results[at], at) in verdict.detail:
            return replace(verdict, detail=f"{verdict.detail}\n{_inside(answer, call)}".strip())
    return verdict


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


def _inside(function: FunctionType, call: list[Any]) -> str:
    """Make the call again, and tell where it stopped, or else what its names held at the end."""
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
        return ""
    if not stopped:
        held = _held(entered[0], [*code.co_varnames, *code.co_cellvars], code.co_varnames[: code.co_argcount])
        return held and f"When it ended, {held}."
    lines = [linecache.getline(f.f_code.co_filename, at).strip().replace("`", "'") for f, at in stopped]
    if not lines[0]:
        return ""
    held = _held(entered[0], re.findall(r"(?<![\w.])\w+", lines[0]))
    text = f"It stopped at `{lines[0]}`{held and f', where {held}'}."
    if (helper := stopped[-1][0].f_code.co_name) != code.co_name and helper.isidentifier() and lines[-1]:
        text += f" That line led to `{helper}`, and to its line `{lines[-1]}`."
    return text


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
