"""The words, tables and legends around a chart. Arguments are HTML, apart from class names."""

from collections.abc import Iterable, Sequence

import numpy as np

from .chart import class_key, colour


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def column(*parts: str, heading: str = "", wide: bool = False) -> str:
    top = f'<div class="knn-heading">{heading}</div>' if heading else ""
    return f'<div class="knn-column{" knn-wide" * wide}">{top}{"".join(parts)}</div>'


def note(words: str) -> str:
    return f'<div class="knn-note">{words}</div>'


def legend(classes: Iterable[object], *others: str) -> str:
    """Class names, as text, each with its marker; then any other entries."""
    entries = [class_key(number, name) for number, name in enumerate(classes)] + list(others)
    return f'<div class="knn-legend">{"".join(f"<span>{entry}</span>" for entry in entries if entry)}</div>'


def table(headings: Sequence[str], rows: Iterable[str], style: str = "") -> str:
    head = "".join(f'<th scope="col">{heading}</th>' for heading in headings)
    return f'<table class="{style}"><thead><tr>{head}</tr></thead><tbody>{"".join(rows)}</tbody></table>'


def row(*cells: object, style: str = "") -> str:
    return f'<tr class="{style}">{"".join(f"<td>{cell}</td>" for cell in cells)}</tr>'


def figures(values: dict[str, str]) -> str:
    """A few large numbers, each over its caption."""
    tiles = "".join(f"<div><b>{value}</b>{caption}</div>" for caption, value in values.items())
    return f'<div class="knn-figures">{tiles}</div>'


def vote_bars(names: Sequence[str], votes: np.ndarray, k: int) -> str:
    counts = votes.tolist()
    tied = counts.count(max(counts)) > 1 and max(counts) > 0
    bars = "".join(
        f'<span>{class_key(number, name)}</span><span class="knn-track">'
        f'<span style="width:{count / k:.0%};background:{colour(number)}"></span></span>'
        f"<b>{count}{' tie' if tied and count == max(counts) else ''}</b>"
        for number, (name, count) in enumerate(zip(names, counts, strict=True))
    )
    return f'<div class="knn-votes">{bars}</div>'


def tally(names: Sequence[str], votes: np.ndarray) -> str:
    """'2 virginica and 1 versicolor', as text."""
    order = np.argsort(-votes.astype(int), kind="stable")
    return listed([f"{votes[number]} {names[number]}" for number in order if votes[number]])


def vote_tie(winner: str) -> str:
    return f" The vote is tied, and a tied vote goes to the smaller class (first in sorted order): {winner}."
