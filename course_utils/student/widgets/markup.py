"""The words, tables and legends around a chart. Arguments are HTML, apart from class names."""

from collections.abc import Iterable, Sequence

from .chart import class_key


def column(*parts: str, heading: str = "", wide: bool = False) -> str:
    """Return one column of a panel's picture, with the parts one below another."""
    top = f'<div class="live-heading">{heading}</div>' if heading else ""
    style = "live-column live-wide" if wide else "live-column"
    return f'<div class="{style}">{top}{"".join(parts)}</div>'


def note(words: str) -> str:
    """Return a note in small type."""
    return f'<div class="live-note">{words}</div>'


def legend(classes: Iterable[object], *others: str) -> str:
    """Return a legend: each class's shape and name (plain text), then any other entries."""
    entries = [class_key(number, name) for number, name in enumerate(classes)] + list(others)
    spans = "".join(f"<span>{entry}</span>" for entry in entries if entry)
    return f'<div class="live-legend">{spans}</div>'


def table(headings: Sequence[str], rows: Iterable[str], style: str = "") -> str:
    """Return a table of rows that are already HTML, such as `row` makes."""
    head = "".join(f'<th scope="col">{heading}</th>' for heading in headings)
    return f'<table class="{style}"><thead><tr>{head}</tr></thead><tbody>{"".join(rows)}</tbody></table>'


def row(*cells: object, style: str = "") -> str:
    """Return one row of a table."""
    inside = "".join(f"<td>{cell}</td>" for cell in cells)
    return f'<tr class="{style}">{inside}</tr>'


def figures(values: dict[str, str]) -> str:
    """Return a few large numbers, each over its caption. `values` is keyed by caption."""
    tiles = "".join(f"<div><b>{value}</b>{caption}</div>" for caption, value in values.items())
    return f'<div class="live-figures">{tiles}</div>'
