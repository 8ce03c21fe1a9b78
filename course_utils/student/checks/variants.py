"""Pick and show each student's own numbers for a question, from their ID. No answer is here."""

import hashlib
from dataclasses import dataclass
from html import escape
from typing import Any

import pandas as pd

from ..words import plain_id
from .verdict import Card

NEEDS_ID = Card(
    "Your numbers need your student ID",
    ["Type it after `student_id`, near the top, and run that cell. Then run the one for your numbers."],
    "#E69F00",
)
ID_CHANGED = Card(
    "Your student ID has changed",
    ["Your numbers follow from it. Run the cell that gives them again, and answer on the new ones."],
    "#E69F00",
)
OLD_ANSWERS = Card(
    "Are these answers for your new numbers?",
    ["They are the same as before your student ID changed. Work them out again on the numbers above."],
    "#E69F00",
)
NOT_SHOWN = Card(
    "You have not seen your numbers yet", ["Run the cell that gives them, just above."], "#E69F00"
)
HEADING = "Your numbers, for the ID "
_CELL = 'style="padding:.15em .9em;text-align:right;border-bottom:1px solid #8886"'


@dataclass(frozen=True)
class Variants:
    """Every set of numbers that a question may be asked on."""

    names: list[str]
    # For a name that holds rows: the names of its rows, and of its columns.
    tables: dict[str, list[list[str]]]
    salt: str  # each question has its own, so that two students who share one variant do not share the next
    drawn: list[list[Any]]  # for each variant, a value for each name

    def place_of(self, student_id: str) -> int:
        """Return the position in `drawn` of this student's numbers."""
        digest = hashlib.sha256(f"{self.salt} {plain_id(student_id)}".encode(errors="replace")).digest()
        return int.from_bytes(digest) % len(self.drawn)

    def values(self, numbers: list[Any]) -> Any:
        """Return what `own_numbers` hands to the notebook: one value, or several to unpack."""
        values = list(map(self._value, self.names, numbers))
        return values[0] if len(values) == 1 else tuple(values)

    def card(self, student_id: str) -> "NumbersCard":
        """Return the card that shows this student's numbers."""
        numbers = self.drawn[self.place_of(student_id)]
        named = dict(zip(self.names, map(self._value, self.names, numbers), strict=True))
        tables = {name: named.pop(name) for name in self.tables}
        lines = [f"`{name}` is {value}" for name, value in named.items()]
        return NumbersCard(HEADING + plain_id(student_id), lines, tables=tables)

    def _value(self, name: str, value: Any) -> Any:
        """Return a table as a DataFrame, and a list as a copy that the student may change."""
        if name in self.tables and value is not ...:
            return pd.DataFrame(value, *self.tables[name])
        return list(value) if isinstance(value, list) else value


@dataclass(frozen=True, kw_only=True, repr=False)
class NumbersCard(Card):
    """A card that shows tables between its heading and its lines."""

    tables: dict[str, pd.DataFrame]

    def __repr__(self) -> str:
        return "\n".join([self.heading, *self.in_words()])

    def in_words(self) -> list[str]:
        """Return the tables and the lines as plain text."""
        tables = [f"`{name}` is\n{_table_text(table)}" for name, table in self.tables.items()]
        return [*tables, *self.lines]

    def _repr_html_(self) -> str:
        start, strong, rest = super()._repr_html_().partition("</strong>")
        return start + strong + "".join(map(_table_html, self.tables, self.tables.values())) + rest


def _table_text(table: pd.DataFrame) -> str:
    """Return the table as text. Headings of two words take two lines, so that a matrix fits a phone."""
    if all(" " in heading for heading in table.columns):
        table = table.set_axis(table.columns.str.split(n=1, expand=True), axis=1)
    return table.to_string(sparsify=False)


def _table_html(name: str, table: pd.DataFrame) -> str:
    head = "".join(f'<th scope="col" {_CELL}>{escape(column)}</th>' for column in table.columns)
    rows = ""
    for row, *values in table.itertuples():
        cells = "".join(f"<td {_CELL}>{escape(str(value))}</td>" for value in values)
        rows += f'<tr><th scope="row" {_CELL}>{escape(row)}</th>{cells}</tr>'
    corner = f"<td {_CELL}><code>{escape(name)}</code></td>"
    return f'<table style="border-collapse:collapse;margin:.4em 0"><tr>{corner}{head}</tr>{rows}</table>'
