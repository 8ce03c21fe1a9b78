"""What can be told of a typed answer without knowing the right one. The check refuses it at once."""

import math
import re
from collections.abc import Iterator

from .cell_runs import Run
from .diagnoses import CARET
from .judge import Result
from .questions import Part
from .targets import has_decimals, leaves


def fewest_decimals(asked: int) -> int:
    """The fewest that earn the marks: one less than asked, so `0.81` will do for `0.811`."""
    return asked - 1 if asked > 1 else asked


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
    if rules.needs_decimals and _is_rounded_too_far(numbers, fewest_decimals(asked), run.source):
        yield (
            f"{name} has too few decimal places. Type {asked}, even if the last ones are zeros, "
            "or let Python work it out with no rounding."
        )
    if part.shape not in (..., None) and _has_unknown_order(part, result):
        yield f"{name} has labels that are out of order. Give a plain list, in the order that is asked for."


def _is_rounded_too_far(numbers: list[float], fewest: int, source: str) -> bool:
    """Whether the cell shows rounding to fewer places. The value cannot tell: `44 / 55` is exactly `0.8`."""
    if not all(has_decimals(number, fewest - 1) for number in numbers):
        return False
    typed = re.findall(r"(?<![\w.])(?:\d+\.?\d*|\.\d+)", source)
    places = [len(text.partition(".")[2]) for text in typed if float(text) == abs(numbers[0])]
    return max(places) < fewest if places else "round(" in source


def _has_unknown_order(part: Part, result: Result) -> bool:
    """Whether reading by position may not be what they meant, as with a Series that was sorted by value."""
    labels = result.get("labels")
    if not labels or part.form.positions_of(labels):
        return False
    try:
        return labels != sorted(labels)
    except TypeError:  # numbers and words together have no order
        return True
