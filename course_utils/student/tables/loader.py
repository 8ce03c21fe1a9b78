"""From a team's CSV or Excel file to a DataFrame, with a note of all that was done on the way."""

import difflib
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import pandas as pd

from .cells import is_number, read_columns
from .delimited import SAMPLE_ROWS, find_header, name_key
from .files import Cell, Rows, locate, read_sheets
from .words import TableProblem, count, quoted, rows

_SUMMARY = re.compile(r"(grand )?(totals?|sum|mean|average):?", re.IGNORECASE)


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
        path = locate(address, notes)
        sheets, separator = read_sheets(path, notes)
    except (OSError, RuntimeError) as error:
        reason = getattr(error, "strerror", None) or error
        raise TableProblem(
            f'"{address}" cannot be opened: {reason}. If it is open in Excel, close it.'
        ) from None
    sheet = _choose_sheet(sheets, target, sheet, notes)
    columns, numbers = _columns(sheets[sheet], target, bool(separator), notes)
    target = column_named(target, columns, "target")
    table = pd.DataFrame(read_columns(columns, target, decimal, separator == ";", notes), index=numbers)
    return Loaded(table, target, path.name, notes)


def column_named(name: object, columns: Iterable[str], setting: str) -> str:
    """The column that the student means by `name` in the named setting."""
    names = list(columns)
    wanted = str(name)
    alike = [column for column in names if column == wanted] or [
        column for column in names if name_key(column) == name_key(wanted)
    ]
    if len(alike) == 1:
        return alike[0]
    if alike:
        raise TableProblem(f'{setting}: "{wanted}" could be any of {quoted(alike)}. Spell it exactly.')
    close = difflib.get_close_matches(wanted, names, 1)
    raise TableProblem(
        (f'{setting}: there is no column "{wanted}". ' if wanted else f"Set {setting} to a column's name. ")
        + (f'Did you mean "{close[0]}"? ' if close else "")
        + f"The columns are {quoted(names, 40)}."
    )


def _header_row(sheet: Rows, target: str) -> int | None:
    """The number of the row of names that holds `target`, or of any row of names if it is ""."""
    numbers = list(sheet)[:SAMPLE_ROWS]
    texts = [[_name(cell) for cell in sheet[number]] for number in numbers]
    key = name_key(target)
    at = find_header(texts, (lambda row: key in map(name_key, row)) if key else None)
    return None if at is None else numbers[at]


def _choose_sheet(sheets: dict[str, Rows], target: str, wanted: str, notes: list[str]) -> str:
    names = [name for name, sheet in sheets.items() if sheet]
    if not names:
        raise TableProblem("The file is empty. Save it and upload it again.")
    if names == [""]:
        return ""
    if wanted:
        chosen = [name for name in names if name_key(name) == name_key(wanted)][:1]
    else:
        chosen = [name for name in names if len(names) == 1 or _header_row(sheets[name], target)]
    if len(chosen) != 1:
        cause = f'{"More than one" if chosen else "No"} sheet has a column "{target}".' if target else ""
        raise TableProblem(
            (f'There is no sheet "{wanted}" with data in it.' if wanted else cause)
            + f' The sheets are {quoted(names, 20)}. Add sheet="{(chosen or names)[0]}" '
            "to open_project, or whichever holds your table."
        )
    if len(names) > 1:
        others = [name for name in names if name != chosen[0]]
        notes.append(f'I read the sheet "{chosen[0]}", and not {quoted(others)}.')
    return chosen[0]


def _columns(
    sheet: Rows, target: str, is_csv: bool, notes: list[str]
) -> tuple[dict[str, list[Cell]], list[int]]:
    top = _header_row(sheet, target) or _header_row(sheet, "") or min(sheet)
    header = [_name(cell) for cell in sheet[top]]
    named = [name for name in header if name]
    if sum(map(is_number, named)) * 2 >= len(named) and name_key(target) not in map(name_key, named):
        raise TableProblem(
            f"I found no row of column names{f' with {target!r} in it' if target else ''}: "
            "the table starts with "
            f"{quoted(named)}. It needs a row at the top that names each column."
        )
    if titles := [number for number in sheet if number < top]:
        notes.append(f"The column names are in row {top}, so I skipped {rows(titles)} above them.")
    body = _data_rows({number: row for number, row in sheet.items() if number > top}, header, notes)
    if not body:
        raise TableProblem(f"There are no rows of data below the column names in row {top}.")
    if empty := sum(number not in sheet for number in range(top, max(body))):
        notes.append(f"I skipped {count(empty, 'empty row')}.")
    if is_csv and (long := [n for n, row in body.items() if any(row[len(header) :])]):
        raise TableProblem(
            f"There are more cells than column names in {rows(long)}. Is a name missing, or is there a "
            "comma inside a value, as in 1,5? Mend that in a spreadsheet program and save the file again."
        )

    width = max(len(header), *map(len, body.values()))
    columns: dict[str, list[Cell]] = {}
    seen: Counter[str] = Counter()
    unused = []
    for at, name in enumerate(header + [""] * (width - len(header))):
        cells = [row[at] if at < len(row) else "" for row in body.values()]
        if cells.count("") == len(cells) and not (name and name_key(name) == name_key(target)):
            unused.append(name or f"column {at + 1}")
            continue
        if not name:
            name = f"column {at + 1}"
            notes.append(f'Column {at + 1} has no name, so I called it "{name}".')
        if name in columns and name_key(name) == name_key(target):
            raise TableProblem(f'Two columns are called "{name}". Rename the one that is not the target.')
        first_name = name
        while name in columns:
            seen[first_name] += 1
            name = f"{first_name} ({seen[first_name] + 1})"
        if name != first_name:
            notes.append(
                f'The name "{first_name}" is used again in column {at + 1}, so I called that "{name}".'
            )
        columns[name] = cells
    if unused:
        notes.append(f"I skipped {count(len(unused), 'empty column')}: {quoted(unused)}.")
    return columns, list(body)


def _data_rows(body: Rows, header: list[str], notes: list[str]) -> Rows:
    """Without a row of units, the names repeated further down, or notes and totals at the bottom."""
    if repeats := [number for number, row in body.items() if row == header]:
        notes.append(f"I skipped {rows(repeats)}, where the column names appear again.")
        for number in repeats:
            del body[number]
    first, *rest = list(body.values())[:20] or [[]]
    if rest and _holds_units(first, rest):
        number = min(body)
        notes.append(
            f"I skipped row {number}, which looks like units: {quoted(filter(None, body.pop(number)))}."
        )
    for number in reversed(list(body)[-5:]):
        filled = [cell for cell in body[number] if cell != ""]
        is_note = len(filled) == 1 and not is_number(filled[0]) and sum(map(bool, header)) > 2
        is_summary = (
            _SUMMARY.fullmatch(str(filled[0])) and sum(filled[0] in row for row in body.values()) == 1
        )
        if not (is_note or is_summary):
            break
        notes.append(f"I skipped row {number}, which looks like a note or a total: {quoted(filled[:1])}.")
        del body[number]
    return body


def _holds_units(row: list[Cell], below: list[list[Cell]]) -> bool:
    """Whether `row` has words above numbers, and nothing that could be a number or a class."""
    columns = [
        [other[at] for other in below if at < len(other) and other[at] != ""] for at in range(len(row))
    ]
    filled = [
        (cell, column) for cell, column in zip(row, columns, strict=True) if cell not in ("", "-") and column
    ]
    return any(all(map(is_number, column)) for _, column in filled) and not any(
        is_number(cell) or cell in column for cell, column in filled
    )


def _name(cell: Cell) -> str:
    return f"{cell:.15g}" if isinstance(cell, float) else " ".join(cell.split())
