"""Find the table on a sheet: its row of names, and the rows and columns that hold data."""

import re
from collections.abc import Container, Iterable
from itertools import islice, zip_longest
from statistics import median_high

import pandas as pd

from ..words import counted
from .column_types import Cell, as_text, is_number
from .delimited import SAMPLE_ROWS
from .messages import TableProblem, name_key, quoted, rows
from .sheets import Sheet

_TOTAL = re.compile(r"(grand )?(totals?|sum|mean|average):?", re.IGNORECASE)
_DASHES = re.compile("[-–—]+")


def header_row(sheet: Sheet, target: str = "") -> int | None:
    """Return the number of the row that most likely holds the column names, or None.

    That is the first row that holds `target`, if one is given, and is about as full as the other rows.
    If no row with `target` is full enough, it is the first row with `target`.

    >>> header_row({1: ["Our survey"], 3: ["mass", "kind"], 4: ["5", "a"]})
    3
    """
    names = {number: names_in(sheet, number) for number in islice(sheet, SAMPLE_ROWS)}
    usual = median_high(len(sheet[number]) - sheet[number].count("") for number in names)
    # One name may be missing: pandas writes none above its row numbers.
    full = [n for n in names if sum(map(bool, names[n])) >= max(usual - 1, min(usual, 2))]
    likely = [n for n in names if not target or name_key(target) in map(name_key, names[n])]
    if target and is_number(target):  # further down, a number is someone's ID or a measurement
        likely = [n for n in likely if n in full[:1]]
    likely = [n for n in likely if n in full] or likely
    return likely[0] if likely else None


def names_in(sheet: Sheet, number: int) -> list[str]:
    """Return a row as column names. The next row fills its blanks, if it is blank below two of the names.

    >>> names_in({1: ["ID", "Date", "Hobbies", ""], 2: ["", "", "Sport", "Music"]}, 1)
    ['ID', 'Date', 'Hobbies', 'Music']
    """
    pairs = list(zip_longest(map(as_text, sheet[number]), sheet.get(number + 1, []), fillvalue=""))
    if sum(name != "" and below == "" for name, below in pairs) < 2:
        return [name for name, _ in pairs]
    return [name or as_text(below) for name, below in pairs]


def table_on(sheet: Sheet, target: str, is_csv: bool, notes: list[str]) -> pd.DataFrame:
    """Return the sheet's cells of data under their column names, and add to `notes` what was skipped."""
    width = max(map(len, sheet.values()))
    cells = pd.DataFrame(
        [row + [""] * (width - len(row)) for row in sheet.values()], list(sheet), dtype=object
    )
    top, name_rows = _find_top(sheet, cells, target)
    if name_rows:
        headings = _more_headings(cells.loc[top:].drop(name_rows), notes)
        names = [_column_name(column) for column in cells.loc[[top, *headings]].to_numpy().T]
    else:
        headings = []
        names = [f"column {at + 1}" for at in range(width)]
        notes.append(
            f"There is no row of column names: the table starts with {quoted(map(as_text, sheet[top]), 12)}. "
            "So I numbered the columns from the left."
        )
    if titles := [number for number in sheet if number < top]:
        notes.append(f"The table starts in row {top}, so I skipped {rows(titles)} above it.")
    if repeats := name_rows[1:]:
        notes.append(f"I skipped {rows(repeats)}, where the column names appear again.")
    body = _data_rows(cells.drop([*titles, *name_rows, *headings]), sum(map(bool, names)), notes)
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


def _find_top(sheet: Sheet, cells: pd.DataFrame, target: str) -> tuple[int, list[int]]:
    """Return the table's first row, and every row that holds the column names: none, if it has no names."""
    first_full = header_row(sheet) or min(sheet)
    # The target may be found in a row of data, if it is the name of a class. Then try the first full row.
    for top in (header_row(sheet, target) or first_full, first_full):
        copies = [number for number, row in sheet.items() if number >= top and row == sheet[top]]
        if not _is_data(cells.loc[top], cells.loc[top:].drop(copies).head(5 * SAMPLE_ROWS), target):
            return top, copies
    return first_full, []


def _column_name(headings: Iterable[Cell]) -> str:
    """Return the first of a column's headings that is not blank, with single spaces."""
    name = next(filter(None, map(as_text, headings)), "")
    return " ".join(name.split())


def _is_data(first: pd.Series, below: pd.DataFrame, target: str) -> bool:
    """Whether half of the row's cells are numbers, or appear again below, as `40-49,yes,3` would.

    Names can be numbers too: `0,1,2` from pandas, or `2019,2020,kind` if the target is `kind`.
    """
    first = first[first != ""]
    texts = list(map(as_text, first))
    if len(texts) > 2 and texts == list(map(str, range(len(texts)))):
        return False
    recurs = below[first.index].eq(first).any()
    numbers = first.map(is_number)
    if target and name_key(target) in (name_key(as_text(cell)) for cell in first[~recurs]):
        # A number may be in a row of data by chance. Such a row has a class too, which appears again.
        has_class = recurs.any() if numbers.all() else recurs[~numbers].any()
        return is_number(target) and has_class
    return (recurs | numbers).mean() >= 0.5


def _data_rows(body: pd.DataFrame, columns: int, notes: list[str]) -> pd.DataFrame:
    """Return the body without last rows such as `Total,2130,` or `Source: us,,`, five at most."""
    for number in reversed(body.index[-5:]):
        first, *others = (cell for cell in body.loc[number] if cell != "")
        is_note = not others and not is_number(first) and columns > 2
        is_total = _TOTAL.fullmatch(str(first)) and body.eq(first).any(axis=1).sum() == 1
        if not (is_note or is_total):
            break
        notes.append(f"I skipped row {number}, which looks like a note or a total: {quoted([first])}.")
        body = body.iloc[:-1]
    return body


def _more_headings(body: pd.DataFrame, notes: list[str]) -> list[int]:
    """Return the rows at the top, two at most, that hold units such as `cm,g,` or a survey's questions."""
    headings = []
    for number in body.index[:2]:
        first, *below = body.loc[number:].head(5 * SAMPLE_ROWS).to_numpy()
        if not below or not _is_heading(list(first), list(zip(*below, strict=True))):
            break
        texts = quoted(filter(None, first), 3)
        notes.append(f"I skipped row {number}, which looks like more headings or units: {texts}.")
        headings.append(number)
    return headings


def _is_heading(row: list[Cell], columns: list[tuple[Cell, ...]]) -> bool:
    """Whether the row has a word above numbers or categories, and no number or category itself."""
    has_word = False
    for first, column in zip(row, columns, strict=True):
        below = [cell for cell in column if cell != ""]
        if first == "" or set(below) <= {first}:  # a tick box may be headed by its own word
            continue
        if is_number(first) and not _DASHES.fullmatch(str(first)):
            return False
        is_above_numbers = all(map(is_number, below))
        if first in below and not is_above_numbers:
            return False
        has_word |= is_above_numbers or len(set(below)) < len(below)
    return has_word


def _data_columns(body: pd.DataFrame, names: list[str], target: str, notes: list[str]) -> pd.DataFrame:
    """Return the columns under unique names, without those that are both nameless and empty.

    The names `x,,x` become `x`, `column 2` and `x (2)`.
    """
    columns: dict[str, pd.Series] = {}
    empty = []
    for at, given in enumerate(names):
        name = given or f"column {at + 1}"
        is_target = given and name_key(given) == name_key(target)
        if body[at].eq("").all() and given in ("", f"column {at + 1}"):
            empty.append(name)
            continue
        if is_target and name in columns:
            raise TableProblem(f'Two columns are called "{name}". Rename the one that is not the target.')
        name = _unused_name(name, columns)
        if name != given:
            notes.append(f'Column {at + 1} has no name of its own, so I called it "{name}".')
        columns[name] = body[at]
    if empty:
        notes.append(f"I skipped {counted(len(empty), 'empty column')}: {quoted(empty)}.")
    return pd.DataFrame(columns, dtype=object)


def _unused_name(name: str, taken: Container[str]) -> str:
    """Return the first of `name`, `name (2)`, `name (3)` and so on that is not taken."""
    unused, number = name, 1
    while unused in taken:
        number += 1
        unused = f"{name} ({number})"
    return unused
