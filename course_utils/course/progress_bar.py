"""How long jobs report their progress."""

from collections.abc import Callable, Iterable
from typing import Any

# Given the items, how many there are and a label, it yields the items.
Progress = Callable[[Iterable[Any], int, str], Iterable[Any]]


def silent(items: Iterable[Any], total: int, label: str) -> Iterable[Any]:
    """Show no progress."""
    return items


def bar(items: Iterable[Any], total: int, label: str) -> Iterable[Any]:
    """Show a progress bar while the items are used, if there is a terminal."""
    from rich.console import Console
    from rich.progress import track

    console = Console(stderr=True)
    return track(items, label, total, console=console, transient=True, disable=not console.is_terminal)
