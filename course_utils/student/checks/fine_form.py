"""What can be told of a typed answer without knowing the right one. The check refuses it at once."""

import math
import re
from collections.abc import Iterator

from .cell_runs import Run
from .diagnoses import CARET
from .judge import Result
from .questions import Part
from .targets import has_decimals, leaves


def form_problems(part: Part, result: Result, run: Run) -> Iterator[str]:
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
