"""The words, tables and legends around a chart. Arguments are HTML, apart from class names."""

from collections.abc import Iterable, Sequence

from .chart import class_key


def column(*parts: str, heading: str = "", wide: bool = False) -> str:
    top = f'<div class="live-heading">{heading}</div>' if heading else ""
    return f'<div class="live-column{" live-wide" * wide}">{top}{"".join(parts)}</div>'


def note(words: str) -> str:
    return f'<div class="live-note">{words}</div>'


def legend(classes: Iterable[object], *others: str) -> str:
    """Class names, as text, each with its shape; then any other entries."""
    entries = [class_key(number, name) for number, name in enumerate(classes)] + list(others)
    return f'<div class="live-legend">{"".join(f"<span>{entry}</span>" for entry in entries if entry)}</div>'


def table(headings: Sequence[str], rows: Iterable[str], style: str = "") -> str:
    head = "".join(f'<th scope="col">{heading}</th>' for heading in headings)
    return f'<table class="{style}"><thead><tr>{head}</tr></thead><tbody>{"".join(rows)}</tbody></table>'


def row(*cells: object, style: str = "") -> str:
    return f'<tr class="{style}">{"".join(f"<td>{cell}</td>" for cell in cells)}</tr>'


def figures(values: dict[str, str]) -> str:
    """A few large numbers, each over its caption."""
    tiles = "".join(f"<div><b>{value}</b>{caption}</div>" for caption, value in values.items())
    return f'<div class="live-figures">{tiles}</div>'
