"""The forms of the milestone's answers: pieces of a table, which may hold text as well as numbers."""

from dataclasses import dataclass
from typing import Any

from ...checks.forms import Form, Several, WrongForm
from ...checks.json_values import unpack_input


@dataclass(frozen=True)
class Piece(Form):
    """A table or a column. Either is read, so that one in the other's place can be named as a mistake."""

    name: str

    @property
    def expects(self) -> str:
        """The piece's name, as a message shows it."""
        return f"`{self.name}`"

    def read(self, value: Any, arguments: list[Any]) -> Any:
        """Return the rows, with a row of one cell as that cell alone."""
        if not isinstance(value, list):
            raise WrongForm(value)
        rows = [[_cell(cell) for cell in (row if isinstance(row, list) else [row])] for row in value]
        return [row[0] if len(row) == 1 else row for row in rows]


@dataclass(frozen=True)
class Pieces(Several):
    """The four pieces of a split.

    An unseeded split has no fixed result. So on the public examples, and only there, all
    splits read alike except the `listed` ones. A split is known by its labels: training, then test.
    """

    listed: tuple[list[list[Any]], ...]

    def read(self, value: Any, arguments: list[Any]) -> Any:
        """Return the pieces, or "another split" for a split of a public example that is not listed."""
        pieces = super().read(value, arguments)
        labels, given = pieces[2:], _pooled([list(map(_cell, unpack_input(arguments[1])))])
        listed = [[list(map(_cell, part)) for part in split] for split in self.listed]
        is_example = any(_pooled(split) == given for split in listed)
        return "another split" if is_example and _pooled(labels) == given and labels not in listed else pieces


def _pooled(parts: list[list[Any]]) -> list[str]:
    return sorted(str(label) for part in parts for label in part)


def _cell(cell: Any) -> str | float:
    if isinstance(cell, str):
        return cell.lower()
    if not isinstance(cell, (int, float)):
        raise WrongForm(cell)
    return float(cell)
