"""Write counts, lists and student IDs in one standard way."""

import unicodedata
from collections.abc import Sequence
from typing import Any


def counted(number: float, noun: str, plural: str = "") -> str:
    """Return a number with its noun: `counted(1, "row")` is `1 row`, `counted(1200, "row")` `1,200 rows`."""
    return f"{round(number, 2):,.15g} {noun if number == 1 else plural or noun + 's'}"


def listed(words: Sequence[str]) -> str:
    """Join words as in a sentence: `["a", "b", "c"]` gives `a, b and c`."""
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def plain_id(typed: Any) -> str:
    """Return a student ID without spaces or capitals, so that ` S 100 ` and `s100` are one ID."""
    if typed is None or typed is ...:
        return ""
    return "".join(unicodedata.normalize("NFKC", str(typed)).casefold().split())
