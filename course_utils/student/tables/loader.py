"""From a team's CSV or Excel file to a DataFrame, with a note of all that was done on the way."""

from dataclasses import dataclass

import pandas as pd

from .column_types import typed
from .layout import header_row, table_on
from .messages import TableProblem, quoted
from .names import column_named, file_named, name_key
from .sheets import Sheet, read_sheets


@dataclass(frozen=True)
class Loaded:
    """The index holds the row numbers that a spreadsheet shows. `target` is spelt as in the file."""

    table: pd.DataFrame
    target: str
    file_name: str
    notes: list[str]


def load_table(address: str, target: str, sheet: str = "", decimal: str = "") -> Loaded:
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
    cells = table_on(sheets[sheet], target, bool(separator), notes)
    target = column_named(target, cells, "target")
    return Loaded(typed(cells, target, decimal, separator == ";", notes), target, path.name, notes)


def _choose_sheet(sheets: dict[str, Sheet], target: str, wanted: str, notes: list[str]) -> str:
    """The one that is asked for, else the only one with data, else the only one with the target's column."""
    names = [name for name, sheet in sheets.items() if sheet]
    if not names:
        raise TableProblem("The file is empty. Save it and upload it again.")
    if names == [""]:
        return ""
    if wanted:
        chosen = [name for name in names if name_key(name) == name_key(wanted)][:1]
    else:
        chosen = [name for name in names if len(names) == 1 or header_row(sheets[name], target)]
    if len(chosen) != 1:
        cause = f'{"More than one" if chosen else "No"} sheet has a column "{target}".' if target else ""
        raise TableProblem(
            (f'There is no sheet "{wanted}" with data in it.' if wanted else cause)
            + f' The sheets are {quoted(names, 20)}. Add sheet="{(chosen or names)[0]}" '
            "to the settings in this cell, or whichever holds your table."
        )
    if len(names) > 1:
        others = [name for name in names if name != chosen[0]]
        notes.append(f'I read the sheet "{chosen[0]}", and not {quoted(others)}.')
    return chosen[0]
