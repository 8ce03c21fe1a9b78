"""How the milestone speaks. It prints plain text, since that is what the marker sees of a saved notebook."""

import textwrap
from collections.abc import Iterable

WIDTH = 92


class TableProblem(Exception):
    """The text names the cause and what to do. A student sees it without a traceback."""


def say(text: str, mark: str = "") -> None:
    print(
        textwrap.fill(
            text,
            WIDTH,
            initial_indent=mark,
            subsequent_indent=" " * len(mark),
            break_long_words=False,
            break_on_hyphens=False,
        )
    )


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def some(items: Iterable[object], most: int = 6) -> str:
    """The first few items, and how many are left."""
    texts = [textwrap.shorten(str(item)[:200], 70, placeholder="…") for item in items]
    return ", ".join(texts[:most]) + (f" and {len(texts) - most:,} more" if len(texts) > most else "")


def quoted(items: Iterable[object], most: int = 6) -> str:
    return some((f'"{item}"' for item in items), most)


def rows(numbers: Iterable[int]) -> str:
    """Rows by the numbers that a spreadsheet shows."""
    listed = list(numbers)
    return f"{'row' if len(listed) == 1 else 'rows'} {some(listed, 5)}"
