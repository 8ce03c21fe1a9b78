"""How a table's problems are put into words."""

import textwrap
from collections.abc import Collection, Iterable


class TableProblem(Exception):
    """The text names the cause and what to do. A student sees it without a traceback."""


def some(items: Iterable[object], most: int = 6) -> str:
    """The first few items, and how many are left: `a, b and 3 more`."""
    texts = [textwrap.shorten(str(item)[:200], 70, placeholder="…") for item in items]
    return ", ".join(texts[:most]) + (f" and {len(texts) - most:,} more" if len(texts) > most else "")


def quoted(items: Iterable[object], most: int = 6) -> str:
    return some((f'"{item}"' for item in items), most)


def rows(numbers: Collection[int]) -> str:
    """Rows by the numbers that a spreadsheet shows."""
    return f"{'row' if len(numbers) == 1 else 'rows'} {some(numbers, 5)}"
