"""A question's numbers are written once, in its key's `NUMBERS`, and a master takes them from there.

With `NUMBERS = {"point": (3, 4), "times": [9, 12, 15]}` in the key:
`{{point}}`, `{{times}}` and `{{times[0] + 1}}` in prose are released as `(3, 4)`, `9, 12 and 15` and `10`;
`NUMBERS["times"]` in code is released as `[9, 12, 15]`.
Prose may also call `row`, `each`, `spelt` and `ordinal`, below.
"""

import ast
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ..student.words import listed
from .errors import CourseError

_IN_PROSE = re.compile(r"\{\{ *([A-Za-z_][^{}\n]*?) *\}\}")
_IN_CODE = re.compile(r"""\bNUMBERS\[["']\w+["']\](?:\[-?\d+\])*""")
_SPELT = (
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
    "eleven", "twelve", "thirteen", "fourteen", "fifteen",
)  # fmt: skip
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")


def row(values: Iterable[Any]) -> str:
    """Return the cells of a Markdown table's row: `9 | 12 | 15`."""
    return " | ".join(map(_as_words, values))


def each(prefix: str, values: Iterable[Any]) -> str:
    """List the values, each after the prefix: `each("K = ", [1, 3])` is `K = 1 and K = 3`."""
    return listed([prefix + _as_words(value) for value in values])


def spelt(number: int) -> str:
    """Write a small number as a word: `four`, but `27`."""
    return _SPELT[number] if 0 <= number < len(_SPELT) else str(number)


def ordinal(number: int) -> str:
    """Write a number as a place in an order: `fourth`, but `27th`."""
    if 1 <= number <= len(_ORDINALS):
        return _ORDINALS[number - 1]
    ending = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"


def read_numbers(key: Path) -> dict[str, Any]:
    """Return the key's `NUMBERS`. The key is not run, as that takes seconds."""
    text = key.read_text("utf-8", "replace") if key.is_file() else ""
    if not (found := re.search(r"(?m)^NUMBERS(?::.*)? = (\{.*\}[^{}\n]*$|\{(?s:.*?)^\})", text)):
        return {}
    try:
        return dict(ast.literal_eval(found[1]))
    except (ValueError, SyntaxError, TypeError):
        raise CourseError(
            f"{key}: NUMBERS may hold only numbers, text, lists and tuples, written out."
        ) from None


def filled_in(source: str, is_code: bool, numbers: dict[str, Any], where: str) -> str:
    """Return a cell's text with the numbers written in. Messages call the cell `where`."""
    helpers = {"row": row, "each": each, "spelt": spelt, "ordinal": ordinal}

    def value(expression: str) -> Any:
        try:
            return eval(expression, {**helpers, **numbers, "NUMBERS": numbers})
        except Exception as error:
            raise CourseError(f"{where}: `{expression}` is not among the key's NUMBERS ({error}).") from None

    if not numbers:
        return source
    if is_code:
        return _IN_CODE.sub(lambda found: _as_code(value(found[0])), source)
    return _IN_PROSE.sub(lambda found: _as_words(value(found[1])), source)


def _as_code(value: Any) -> str:
    text = repr(value)
    return text if '"' in text or "\\" in text else text.replace("'", '"')


def _as_words(value: Any) -> str:
    if isinstance(value, list):
        return listed([*map(_as_words, value)])
    if isinstance(value, tuple):
        return f"({', '.join(map(_as_words, value))})"
    return f"{value:.10g}" if isinstance(value, float) else str(value)
