"""How a table's problems are put into words."""

import json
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


def literal(value: object) -> str:
    """Python that can be pasted: a name is whole, and the quotes inside it are escaped."""
    return str(value) if isinstance(value, bool) else json.dumps(value, ensure_ascii=False)


def literals(names: Collection[str], most: int = 40) -> str:
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(literal, list(names)[:most])) + rest


def rows(numbers: Collection[int]) -> str:
    """Rows by the numbers that a spreadsheet shows."""
    return f"{'row' if len(numbers) == 1 else 'rows'} {some(numbers, 5)}"
