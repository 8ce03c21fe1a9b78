"""How numbers, lists and IDs are written."""

import unicodedata
from collections.abc import Sequence
from typing import Any


def counted(number: float, noun: str, plural: str = "") -> str:
    """`counted(1, "row")` is `1 row`, `counted(1200, "row")` is `1,200 rows`."""
    return f"{round(number, 2):,.15g} {noun if number == 1 else plural or noun + 's'}"


def listed(words: Sequence[str]) -> str:
    """`["a", "b", "c"]` gives `a, b and c`."""
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def plain_id(typed: Any) -> str:
    """` S 100 ` and `s100` are one ID."""
    return "".join(
        unicodedata.normalize("NFKC", "" if typed is None or typed is ... else str(typed)).casefold().split()
    )
