"""Load a team's CSV or Excel file as a DataFrame, with a note of all that was done on the way."""

import re
from dataclasses import dataclass

import pandas as pd

from .column_types import as_text, is_number, typed
from .layout import header_row, names_in, table_on
from .messages import TableProblem, column_named, file_named, literal, literals, name_key, quoted
from .sheets import Sheet, read_sheets


@dataclass(frozen=True)
class Loaded:
    """A table, indexed by the row numbers that a spreadsheet shows. `target` is spelt as in the file."""

    table: pd.DataFrame
    target: str
    file_name: str
    notes: list[str]


def load_table(address: str, target: str, sheet: str = "", decimal: str = "") -> Loaded:
    """Read the table in the file at `address`, or raise a TableProblem that says what to do."""
    if decimal not in ("", ".", ","):
        raise TableProblem('decimal must be "." or ",".')
    notes: list[str] = []
    try:
        path = file_named(address, notes)
        sheets, separator = read_sheets(path, notes)
    except (OSError, RuntimeError) as error:
        reason = getattr(error, "strerror", None) or error
        raise TableProblem(
            f'"{address}" cannot be opened: {reason}. If it is open in Excel, close it.'
        ) from None
    sheet = _choose_sheet(sheets, target, sheet, notes)
    try:
        cells = table_on(sheets[sheet], target, bool(separator), notes)
        target = _target_column(target, cells)
    except TableProblem as problem:
        message = str(problem)
        if others := [name for name in sheets if sheets[name] and name != sheet]:
            message += f' That is on the sheet "{sheet}". For another, add sheet={literal(others[0])}.'
        raise TableProblem(message) from None
    return Loaded(typed(cells, target, decimal, separator == ";", notes), target, path.name, notes)


def _target_column(target: str, cells: pd.DataFrame) -> str:
    """Return the target's column. In a file with no names, the word at the top of a column names it too."""
    if not all(re.fullmatch(r"column \d+", name) for name in cells):
        return column_named(target, cells, "target")
    first = {name: as_text(cell) for name, cell in cells.iloc[0].items()}
    key = name_key(target)
    meant = [name for name in cells if name_key(name) == key]
    if not meant and not is_number(target):
        meant = [name for name in cells if name_key(first[name]) == key]
    if len(meant) != 1:
        raise TableProblem(
            f"The file has no row of column names: it starts with {quoted(first.values(), 12)}. Count the "
            'columns from the left, from 1, and write "column" before the target\'s number: '
            f'target="{cells.columns[-1]}" is the last.'
        )
    return meant[0]


def _choose_sheet(sheets: dict[str, Sheet], target: str, wanted: str, notes: list[str]) -> str:
    """Return the name of the sheet that is wanted, else of the one with the target, else of the biggest."""
    names = sorted(filter(sheets.get, sheets), key=lambda name: -sum(map(len, sheets[name].values())))
    if not names:
        raise TableProblem("The file is empty. Save it and upload it again.")
    if names == [""]:
        return ""
    if wanted:
        chosen = [name for name in names if name_key(name) == name_key(wanted)][:1]
    else:
        holding = [name for name in names if target and header_row(sheets[name], target)]
        chosen = [name for name in holding if _repeats_below(target, sheets[name])] or holding or names[:1]
    if len(chosen) != 1:
        if wanted:
            cause = f'There is no sheet "{wanted}" with data in it.'
        else:
            cause = f'More than one sheet has a column "{target}".'
        raise TableProblem(
            f"{cause} The sheets are {literals(names)}. Add sheet={literal((chosen or names)[0])} "
            "to the settings in this cell, or whichever holds your table."
        )
    if len(names) > 1:
        others = [name for name in names if name != chosen[0]]
        notes.append(f'I read the sheet "{chosen[0]}", and not {quoted(others)}.')
    return chosen[0]


def _repeats_below(target: str, sheet: Sheet) -> bool:
    """Whether a value repeats in the target's column, as classes do.

    A sheet of notes may name the target too, but in a list of different names.
    """
    top = header_row(sheet, target) or min(sheet)
    at = list(map(name_key, names_in(sheet, top))).index(name_key(target))
    below = [row[at] for number, row in sheet.items() if number > top and at < len(row) and row[at] != ""]
    return len(set(below)) < len(below)
