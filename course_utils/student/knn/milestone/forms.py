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
        return f"`{self.name}`"

    def read(self, value: Any, arguments: list[Any]) -> Any:
        if not isinstance(value, list):
            raise WrongForm(value)
        rows = [[_cell(cell) for cell in (row if isinstance(row, list) else [row])] for row in value]
        return [row[0] if len(row) == 1 else row for row in rows]


@dataclass(frozen=True)
class Pieces(Several):
    """The four pieces of a split.

    An unseeded split has no fixed result. So on the public example, and only there, all
    splits read alike except the `listed` ones. A split is known by its labels: training, then test.
    """

    listed: tuple[list[list[str]], ...]

    def read(self, value: Any, arguments: list[Any]) -> Any:
        pieces = super().read(value, arguments)
        labels, example = pieces[2:], sorted(sum(self.listed[0], []))
        is_example = sorted(map(str, unpack_input(arguments[1]))) == example
        is_split = sorted(map(str, sum(labels, []))) == example
        return "another split" if is_example and is_split and labels not in self.listed else pieces


def _cell(cell: Any) -> str | float:
    if isinstance(cell, str):
        return cell.lower()
    if not isinstance(cell, (int, float)):
        raise WrongForm(cell)
    return float(cell)
