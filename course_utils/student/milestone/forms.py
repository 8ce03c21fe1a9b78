"""The forms of the milestone's answers: pieces of a table, which may hold text as well as numbers."""

from dataclasses import dataclass
from typing import Any

from ..forms import Form, Several, WrongForm
from ..plain import unpack_input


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
class Split(Several):
    """The four pieces of a split.

    An unseeded split has no fixed result. So on the public example, which alone has `example_rows` rows,
    all splits read alike except those whose test rows are `listed`.
    """

    example_rows: int
    listed: tuple[list[list[float]], ...]

    def read(self, value: Any, arguments: list[Any]) -> Any:
        pieces = super().read(value, arguments)
        rows = unpack_input(arguments[0])
        if len(rows) != self.example_rows:
            return pieces
        training, test = pieces[:2]
        is_split = sorted(map(str, training + test)) == sorted(
            map(str, rows.astype(float).to_numpy().tolist())
        )
        return "another split" if is_split and test not in self.listed else pieces


def _cell(cell: Any) -> str | float:
    if isinstance(cell, str):
        return cell.lower()
    if not isinstance(cell, (int, float)):
        raise WrongForm(cell)
    return float(cell)
