"""Find the table on a sheet: its row of names, and the rows and columns that hold data."""

import re
from itertools import count, islice
from statistics import median_high

import pandas as pd

from ..words import counted
from .column_types import as_text, is_number
from .delimited import SAMPLE_ROWS
from .messages import TableProblem, quoted, rows
from .names import name_key
from .sheets import Sheet

_TOTAL = re.compile(r"(grand )?(totals?|sum|mean|average):?", re.IGNORECASE)
_DASHES = re.compile("[-–—]+")


def header_row(sheet: Sheet, target: str = "") -> int | None:
    """The first row that holds `target`, if one is given, and is about as full as the other rows.

    >>> header_row({1: ["Our survey"], 3: ["mass", "kind"], 4: ["5", "a"]})
    3
    """
    filled = {number: len(row) - row.count("") for number, row in islice(sheet.items(), SAMPLE_ROWS)}
    usual, key = median_high(filled.values()), name_key(target)
    likely = [n for n in filled if not key or key in (name_key(as_text(cell)) for cell in sheet[n])]
    # One name may be missing: pandas writes none above its row numbers.
    return next(iter([n for n in likely if filled[n] >= max(usual - 1, min(usual, 2))] or likely), None)


def table_on(sheet: Sheet, target: str, is_csv: bool, notes: list[str]) -> pd.DataFrame:
    """The cells of data, under their column names."""
    top = header_row(sheet, target) or header_row(sheet) or min(sheet)
    width = max(map(len, sheet.values()))
    cells = pd.DataFrame(
        [row + [""] * (width - len(row)) for row in sheet.values()], list(sheet), dtype=object
    )
    names = [" ".join(as_text(cell).split()) for cell in cells.loc[top]]
    skipped = [number for number, row in sheet.items() if number >= top and row == sheet[top]]
    if _is_data(cells.loc[top], cells.loc[top:].drop(skipped).head(5 * SAMPLE_ROWS), target):
        top, skipped = header_row(sheet) or top, []
        notes.append(
            f"There is no row of column names: the table starts with {quoted(map(as_text, sheet[top]), 12)}. "
            "So I numbered the columns from the left."
        )
        names = [f"column {at + 1}" for at in range(width)]
    if titles := [number for number in sheet if number < top]:
        notes.append(f"The table starts in row {top}, so I skipped {rows(titles)} above it.")
    if repeats := skipped[1:]:
        notes.append(f"I skipped {rows(repeats)}, where the column names appear again.")
    body = _data_rows(cells.drop([*titles, *skipped]), sum(map(bool, names)), notes)
    if body.empty:
        raise TableProblem(f"There are no rows of data below the column names in row {top}.")
    if empty := sum(number not in sheet for number in range(top, body.index[-1])):
        notes.append(f"I skipped {counted(empty, 'empty row')}.")
    if is_csv and (long := [number for number in body.index if any(sheet[number][len(sheet[top]) :])]):
        raise TableProblem(
            f"There are more cells than column names in {rows(long)}. Is a name missing, or is there a "
            "comma inside a value, as in 1,5? Mend that in a spreadsheet program and save the file again."
        )
    return _data_columns(body, names, target, notes)


def _is_data(first: pd.Series, below: pd.DataFrame, target: str) -> bool:
    """Whether half of the row's cells are numbers, or appear again below, as `40-49,yes,3` would.

    Names can be numbers too: `0,1,2` from pandas, or `2019,2020,kind` if the target is `kind`.
    """
    texts = [as_text(cell) for cell in first if cell != ""]
    if len(texts) > 2 and texts == list(map(str, range(len(texts)))):
        return False
    recurs = below.eq(first).any()
    if target and name_key(target) in (name_key(as_text(cell)) for cell in first[~recurs]):
        return False
    return (recurs | first.map(is_number))[first != ""].mean() >= 0.5


def _data_rows(body: pd.DataFrame, columns: int, notes: list[str]) -> pd.DataFrame:
    """Without a first row such as `cm,g,` or `-,-,`, or last rows such as `Total,2130,` or `Source: us,,`."""
    if len(body) > 1 and _starts_with_units(body.head(20)):
        units = quoted(filter(None, body.iloc[0]))
        notes.append(f"I skipped row {body.index[0]}, which looks like units: {units}.")
        body = body.iloc[1:]
    for number in body.index[:-6:-1]:
        first, *others = (cell for cell in body.loc[number] if cell != "")
        is_note = not others and not is_number(first) and columns > 2
        is_total = _TOTAL.fullmatch(str(first)) and body.eq(first).any(axis=1).sum() == 1
        if not (is_note or is_total):
            break
        notes.append(f"I skipped row {number}, which looks like a note or a total: {quoted([first])}.")
        body = body.iloc[:-1]
    return body


def _starts_with_units(top: pd.DataFrame) -> bool:
    """Whether the first row has words or dashes above numbers, and no number or class."""
    columns = [(first, set(below) - {""}) for first, *below in top.to_numpy().T if first != ""]
    above_numbers = [first for first, below in columns if below and all(map(is_number, below))]
    repeated = [first in below for first, below in columns if not all(map(is_number, below))]
    units = [first for first, _ in columns if not _DASHES.fullmatch(str(first))]
    return (
        any(first in units or not units for first in above_numbers)
        and not any(repeated)
        and not any(map(is_number, units))
    )


def _data_columns(body: pd.DataFrame, names: list[str], target: str, notes: list[str]) -> pd.DataFrame:
    """Without the nameless empty ones. The names `x,,x` become `x`, `column 2` and `x (2)`."""
    columns, empty = {}, []
    for at, given in enumerate(names):
        name = given or f"column {at + 1}"
        is_target = given and name_key(given) == name_key(target)
        if body[at].eq("").all() and given in ("", f"column {at + 1}"):
            empty.append(name)
            continue
        if is_target and name in columns:
            raise TableProblem(f'Two columns are called "{name}". Rename the one that is not the target.')
        name = next(free for n in count(1) if (free := f"{name} ({n})" if n > 1 else name) not in columns)
        if name != given:
            notes.append(f'Column {at + 1} has no name of its own, so I called it "{name}".')
        columns[name] = body[at]
    if empty:
        notes.append(f"I skipped {counted(len(empty), 'empty column')}: {quoted(empty)}.")
    return pd.DataFrame(columns, dtype=object)
